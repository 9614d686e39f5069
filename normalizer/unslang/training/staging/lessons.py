"""What users send, and a corpus of tweets lacks: text that must stay, and typing errors."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unslang.casing import lower
from unslang.engine.features import LABEL_CODES
from unslang.engine.prose_features import are_neighbours
from unslang.pack.columns import COLUMNS, ZERO
from unslang.pack.lexicon import Standing
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, alone, examples, in_lower_case
from unslang.training.staging.forms import DAMPING
from unslang.training.staging.stage import Stage, Stages

_SLIPS = 10_000

Lessons = Iterator[tuple[str, Examples]]


def edited_examples(pack: Pack, lines: Sequence[str]) -> Lessons:
    posts: list[LabelledPost] = [[(chunk, chunk) for chunk in line.split()] for line in lines]
    lowered = [*map(in_lower_case, posts)]
    yield "edited", _in_proportion(examples(pack, posts))
    yield "lower-case edited", _in_proportion(examples(pack, lowered))
    yield "look-ups", examples(pack, [post for post in alone(lowered[::8]) if post[0][0] not in pack.forms])


def _in_proportion(kept: Examples) -> Examples:
    """A common form's short uses count for less than their number, so `u` in a formula must too."""
    bits = (kept.rows[:, COLUMNS["usage_count"]].astype(int) - ZERO).clip(0) / 4
    is_short = kept.rows[:, COLUMNS["label"]] == LABEL_CODES["fix"]
    return replace(kept, weights=kept.weights * 2 ** (bits * is_short * (DAMPING - 1)))


def typo_examples(
    pack: Pack, stages: Stages, corrections: Sequence[LabelledPost], misspellings: Sequence[tuple[str, str]]
) -> Lessons:
    # Corrections leave most short forms unmarked, so a word that they keep may still be wrong.
    changes = [[(raw, None if to == lower(raw) else to) for raw, to in post] for post in corrections]
    misspelt, mistyped = (
        [post for written, to in pairs for post in stages.informal(to, written, 1)]
        for pairs in (misspellings, _slips(pack, stages.posts))
    )
    yield "corrections", examples(pack, changes)
    yield "misspellings", examples(pack, misspelt)
    yield "look-ups", examples(pack, alone(misspelt))
    yield "slips", examples(pack, mistyped)


def _slips(pack: Pack, posts: Stage) -> list[tuple[str, str]]:
    """Words as hurried fingers type them. A longer word has more places to slip."""
    choose, keyboard, table = random.Random(0), pack.manifest.conventions.keyboard, pack.table
    chances = {
        word: uses**0.6 * len(word)
        for word, uses in posts.words.items()
        if len(word) > 2 and word.isalpha() and table.standing[table.row(word)] >= Standing.COMMON
    }
    words = choose.choices([*chances], [*chances.values()], k=_SLIPS) if chances else []
    pairs = [(slip(word, keyboard, choose), word) for word in words]
    return [
        (written, word) for written, word in pairs if written not in pack.table and written not in pack.forms
    ]


def slip(word: str, keyboard: Sequence[str], choose: random.Random) -> str:
    spares_the_first = len(word) > 3 and choose.random() < 0.9
    at = choose.randrange(spares_the_first, len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    near = choose.choice([key for key in "".join(keyboard) if are_neighbours(key, letter, keyboard)] or [""])
    swapped = tail[:1] + letter + tail[1:]
    return head + choose.choice(
        (tail, near + tail, swapped, swapped, letter * 2 + tail, letter + near + tail)
    )
