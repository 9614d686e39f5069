"""Joins what was written apart: `rupa nya`, `jejak kan`, `di uji`, `anak anak`."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from unslang import rules
from unslang.casing import LOWER, UPPER, carry, shape_of
from unslang.edits import Edit
from unslang.engine.affixes import Rewrites
from unslang.engine.drafts import Choice, Draft
from unslang.engine.mixing import Mixer
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.manifest import Affixes
from unslang.pack.pack import Pack

_CONFIDENCE = 0.9
_UNCOUNTED, _EVERYDAY = 3.0, 5.2
"""On the Zipf scale. The frequency lists end at the first."""
_LONGEST_WORD = 40
_PAIRS_REMEMBERED = 5000
_WORD = r"[A-Za-z]+(?:2[A-Za-z]*|-[A-Za-z]+)?"
_two_words = re.compile(rf"(?<!\S)({_WORD}) ({_WORD})(?=[.,!?)]*(?:\s|$))( [A-Za-z])?").match
_NO_FORM = Form()


class Joiner:
    """It runs after the words are mended, so that `di blg` is joined as `di bilang`.

    A gap is the offset of a space that may have to go. Most posts have none, and cost one search.
    """

    def __init__(self, pack: Pack, affixes: Affixes, decided: Container[str], threshold: float) -> None:
        """The operator's `decided` words are left alone."""
        self._pack, self._affixes, self._decided = pack, affixes, decided
        self._active = Rewrites(affixes.active)
        self._is_on = threshold <= _CONFIDENCE
        endings = (*affixes.loose_clitics, *affixes.loose_suffixes)
        self._loose = frozenset((*endings, *affixes.loose_prefixes))
        beside = [rf"{re.escape(ending)}\b" for ending in endings]
        beside += [rf"(?<=\b{re.escape(prefix)} )" for prefix in affixes.loose_prefixes]
        self._gaps = re.compile(f" (?i:{'|'.join(beside) or '(?!)'})").finditer
        mixing = pack.manifest.conventions.mixing
        self._mixer = Mixer(mixing, decided, threshold) if mixing else None
        self._joined = lru_cache(_PAIRS_REMEMBERED)(self._as_one_word)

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

    def _as_one_word(self, first: str, second: str, goes_on: bool, is_mixed: bool) -> str | None:
        # A capital marks a name (`di Batu`), or God's pronoun, which takes a hyphen.
        shape = shape_of(first)
        if shape_of(second) != (UPPER if shape == UPPER else LOWER):
            return None
        first, second = first.lower(), second.lower()
        if first == second:
            # A word is also typed twice by mistake, so some text must have had the two as one.
            joined = f"{first}-{second}"
            is_one = is_mixed and self._is_common(first) and self._pack.table.row(joined) > 0
        else:
            joined = first + second
            stays_apart = is_mixed and second in self._affixes.loose_clitics
            is_one = not stays_apart and self._belong_together(first.rpartition(" ")[2], second, goes_on)
        return carry(shape, joined, "", amid_capitals=False) if is_one else None

    def _belong_together(self, first: str, second: str, goes_on: bool) -> bool:
        affixes, joined = self._affixes, first + second
        if self._pack.forms.get(joined, _NO_FORM).label == "fix":
            return False
        if second in affixes.loose_clitics:
            # A pair that no text has as one word may be a loan or a name, which takes a hyphen.
            is_seen = joined.rpartition("-")[2] in self._pack.table
            return is_seen and first not in self._loose and self._is_common(first.partition("-")[0])
        if first in affixes.loose_prefixes:
            return self._is_a_passive(joined, second)
        # `kan` also makes a question, at the end of a clause and after words that are seldom a verb's root.
        if second not in affixes.loose_suffixes or not goes_on or first in affixes.before_a_tag:
            return False
        return self._is_a_verb(first, joined, 1.7 if self._zipf(first) < _EVERYDAY else 0.3)

    def _is_a_passive(self, joined: str, stem: str) -> bool:
        """`di` also means "at", before a noun, whose verb is rarer than itself and seldom passive."""
        if stem.endswith(self._affixes.loose_suffixes) and self._is_a_verb(stem, stem, 0):
            return True
        least = max(self._as_a_verb(stem) - 0.8, self._zipf(stem) - 1.6, 1)
        return self._zipf(joined) >= least and self._is_a_verb(stem, stem, 1.4)

    def _is_a_verb(self, stem: str, verb: str, most_rarer: float) -> bool:
        return self._is_common(stem) and self._as_a_verb(verb) >= max(self._zipf(stem) - most_rarer, 1)

    def _as_a_verb(self, word: str) -> float:
        return max(map(self._zipf, self._active.of(word)), default=0)

    def _is_common(self, word: str) -> bool:
        table = self._pack.table
        return len(word) > 2 and table.standing[table.row(word)] >= Standing.COMMON

    def _zipf(self, word: str) -> float:
        table = self._pack.table
        return max(table.frequency[table.row(word)] / ZIPF_STEPS, _UNCOUNTED) if word in table else 0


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
