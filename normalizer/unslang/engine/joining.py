"""Joins what was written apart: `rupa nya`, `jejak kan`, `di uji`, `anak anak`."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from unslang import rules
from unslang.edits import Edit
from unslang.engine.drafts import Choice, Draft
from unslang.engine.loose_words import LooseWords
from unslang.engine.mixing import Mixer
from unslang.pack.manifest import Affixes
from unslang.pack.pack import Pack

_CONFIDENCE = 0.9
_LONGEST_WORD = 40
_PAIRS_REMEMBERED = 5000
_WORD = r"[A-Za-z]+(?:2[A-Za-z]*|-[A-Za-z]+)?"
_two_words = re.compile(rf"(?<!\S)({_WORD}) ({_WORD})(?=[.,!?)]*(?:\s|$))( [A-Za-z])?").match


class Joiner:
    """It runs after the words are mended, so that `di blg` is joined as `di bilang`.

    A gap is the offset of a space that may have to go. Most posts have none, and cost one search.
    """

    def __init__(self, pack: Pack, affixes: Affixes, decided: Container[str], threshold: float) -> None:
        """The operator's `decided` words are left alone."""
        self._affixes, self._decided, words = affixes, decided, LooseWords(pack, affixes)
        self._is_on = threshold <= _CONFIDENCE
        endings = (*affixes.loose_clitics, *affixes.loose_suffixes)
        self._loose = words.loose
        beside = [rf"{re.escape(ending)}\b" for ending in endings]
        beside += [rf"(?<=\b{re.escape(prefix)} )" for prefix in affixes.loose_prefixes]
        self._gaps = re.compile(f" (?i:{'|'.join(beside) or '(?!)'})").finditer
        mixing = pack.manifest.conventions.mixing
        self._mixer = Mixer(mixing, decided, threshold) if mixing else None
        self._joined = lru_cache(_PAIRS_REMEMBERED)(words.as_one_word)

    def join(self, draft: Draft, choices: list[Choice]) -> None:
        """Add the edits, each of which covers those of its two words."""
        text, loose = draft.text, self._loose
        is_mixed = self._mixer is not None and self._mixer.reword(draft, choices)
        edits = draft.edits + [each for _, each in choices if type(each) is Edit] if choices else draft.edits
        gaps = [found.start() for found in self._gaps(text)]
        for edit in edits:
            if edit.to in loose:
                gaps.append(edit.end if edit.to in self._affixes.loose_prefixes else edit.start - 1)
        if is_mixed:
            gaps += _between_repeats(text)
        if gaps and self._is_on:
            draft.edits += [*self._joins(draft, choices, edits, sorted(gaps), is_mixed)]

    def _joins(
        self, draft: Draft, choices: Sequence[Choice], edits: list[Edit], gaps: list[int], is_mixed: bool
    ) -> Iterator[Edit]:
        text, done = draft.text, 0
        readings = {(edit.start, edit.end): edit.to for edit in edits}
        taken: set[int] | None = None
        for gap in gaps:
            before = text[max(gap - _LONGEST_WORD, done) : max(gap, 0)].rsplit(None, 1)
            if not (before and (found := _two_words(text, start := gap - len(before[-1])))):
                continue
            first, second = readings.get(found.span(1), found[1]), readings.get(found.span(2), found[2])
            joined = self._joined(first, second, bool(found[3]), is_mixed)
            if not joined or found[1].lower() in self._decided or found[2].lower() in self._decided:
                continue
            taken = _taken(draft, choices) if taken is None else taken
            if start not in taken and found.start(2) not in taken:
                done = found.end(2)
                yield Edit(start, done, joined, rules.MERGE, _CONFIDENCE)


def _between_repeats(text: str) -> list[int]:
    """The gaps after each chunk that the next one begins with."""
    chunks = text.lower().split(" ") if text.isascii() else text.split(" ")
    if not any(map(str.startswith, chunks[1:], chunks)):
        return []
    ends = accumulate(len(chunk) + 1 for chunk in chunks)
    return [end - 1 for end, (a, b) in zip(ends, pairwise(chunks), strict=False) if b.startswith(a)]


def _taken(draft: Draft, choices: Sequence[Choice]) -> set[int]:
    """The offsets that no join may cover: those of entities, phrases and the operator's edits."""
    return {
        at
        for each in (*draft.edits, *draft.entities, *(outcome for _, outcome in choices if outcome))
        if type(each) is not Edit or each.rule == rules.DICTIONARY or " " in draft.text[each.start : each.end]
        for at in range(each.start, each.end)
    }
