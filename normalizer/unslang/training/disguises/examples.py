"""Runs text through the engine, and keeps the traits of each guess that it would weigh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unslang.dictionary import Dictionary
from unslang.engine.batch import Engine
from unslang.engine.disguises.weights import CRY
from unslang.engine.guesses import Traits
from unslang.engine.unmasking import doubts, in_context
from unslang.options import Options
from unslang.pack.lexicon import ZIPF_STEPS, Stat, WordTable, finished
from unslang.pack.pack import Pack
from unslang.pack.prose import ProseCounts, ProseUses
from unslang.training.disguises.making import Made
from unslang_filters.blocks import code_spans

_BATCH = 2000


class Example(NamedTuple):
    written: str
    guesses: list[tuple[str, str, Traits]]
    """Each as its text, its kind and its traits."""
    meant: str | None
    """None for a word of real text."""


def as_if_unseen(pack: Pack, *, edited: bool) -> Pack:
    """The pack has counted the words of its training text. This one has forgotten the rarest of them."""
    if not pack.prose:
        return pack
    frequencies, stats = pack.prose.frequencies.copy(), pack.table.stats.copy()
    names = [name for name in ProseUses._fields if name.startswith("edited" if edited else "unedited")]
    columns = [frequencies[:, ProseUses._fields.index(name)] for name in names]
    for column in columns if edited else (*columns, stats[:, Stat.POST_FREQUENCY]):
        column[column == np.min(column[column > ZIPF_STEPS])] = 0
    table, prose = WordTable(pack.table.words, stats), ProseCounts(pack.prose.checksums, frequencies)
    return replace(pack, table=table, prose=prose)


def examples(pack: Pack, texts: Sequence[str | Made]) -> Iterator[Example]:
    """Of a made text, only its disguise counts."""
    engine, lang = Engine(Options(), Dictionary(), [pack]), pack.manifest.lang
    planner = engine.planners[lang]
    if planner.suspicions.known:
        planner.suspicions.known.weights = {}  # So that no guess is dropped as hopeless.
    for first in range(0, len(texts), _BATCH):
        batch = texts[first : first + _BATCH]
        drafts, uses = engine.prepare(
            [each.text if isinstance(each, Made) else each for each in batch], [None] * len(batch)
        )
        choices = engine.choose(uses)
        found = [
            doubt
            for draft in drafts
            if draft.lang == lang and (draft.suspects or draft.searches)
            for doubt in doubts(planner, draft, [*code_spans(draft.text)], choices.get(draft.place, ()))
        ]
        for doubt, in_post in in_context(planner, found):
            guesses = [
                (guess.to.lower(), guess.kind, guess.traits | traits)
                for guess, traits in zip(doubt.disguise.guesses, in_post, strict=True)
                if guess.kind != CRY
            ]
            source, written = batch[doubt.draft.place], doubt.draft.text[doubt.start : doubt.end]
            if guesses and not isinstance(source, Made):
                yield Example(written, guesses, None)
            elif guesses and isinstance(source, Made) and doubt.start <= source.start < doubt.end:
                # A run of spaced letters takes in an `a` before it.
                before, after = source.text[doubt.start : source.start], source.start + len(source.written)
                plain = (before + source.meant + source.text[after : doubt.end]).lower()
                is_as_it_was = any(to == plain for to, _, _ in guesses)
                yield Example(written, guesses, plain if is_as_it_was else finished(plain, pack.forms))
