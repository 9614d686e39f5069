"""Joins affixes that were written apart: `rupa nya`, `jejak kan`, `di uji`."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from unslang import rules
from unslang.casing import LOWER, UPPER, carry, shape_of
from unslang.edits import Edit, Entity
from unslang.engine.affixes import Rewrites
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.manifest import Affixes
from unslang.pack.pack import Pack

_CONFIDENCE = 0.9
_UNCOUNTED, _EVERYDAY = 3.0, 5.2
"""On the Zipf scale. The frequency lists end at the first."""
_WORDS = re.compile(r"(?<!\S)[A-Za-z]+(?:2[A-Za-z]*|-[A-Za-z]+)?(?=[.,!?)]*(?:\s|$))")
_A_WORD_FOLLOWS = re.compile(" [A-Za-z]")
_NO_FORM = Form()


class Joiner:
    """It runs after the words are mended, so that `di blg` is joined as `di bilang`."""

    def __init__(self, pack: Pack, affixes: Affixes, decided: Container[str], threshold: float) -> None:
        """The operator's `decided` words are left alone."""
        self._pack, self._affixes, self._decided = pack, affixes, decided
        self._active = Rewrites(affixes.active)
        loose = {*affixes.loose_clitics, *affixes.loose_suffixes, *affixes.loose_prefixes}
        self._loose = loose if threshold <= _CONFIDENCE else set()
        self._has_one = re.compile(
            rf"\b(?:{'|'.join(map(re.escape, sorted(loose)))})\b", re.IGNORECASE
        ).search

    def joins(self, text: str, found: Sequence[Edit | Entity], *, clitics: bool) -> Iterator[Edit]:
        """Each covers the edits of its two words."""
        edits = {(each.start, each.end): each.to for each in found if isinstance(each, Edit)}
        if not (self._has_one(text) or not self._loose.isdisjoint(edits.values())):
            return
        taken = {
            at for each in found if not _may_be_covered(each, text) for at in range(each.start, each.end)
        }
        words = [
            (word.start(), word.end(), edits.get(word.span(), word[0]))
            for word in _WORDS.finditer(text)
            if word.start() not in taken and word[0].lower() not in self._decided
        ]
        done = 0
        for (start, middle, first), (after, end, second) in pairwise(words):
            if (
                start < done
                or text[middle:after] != " "
                or self._loose.isdisjoint((first.lower(), second.lower()))
                or (not clitics and second.lower() in self._affixes.loose_clitics)
            ):
                continue
            # A capital marks a name (`di Batu`), or God's pronoun, which takes a hyphen.
            shape = shape_of(first)
            if shape_of(second) == (UPPER if shape == UPPER else LOWER) and self._belong_together(
                first.lower().rpartition(" ")[2], second.lower(), bool(_A_WORD_FOLLOWS.match(text, end))
            ):
                done = end
                to = carry(shape, (first + second).lower(), "", amid_capitals=False)
                yield Edit(start, end, to, rules.MERGE, _CONFIDENCE)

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


def _may_be_covered(found: Edit | Entity, text: str) -> bool:
    is_the_packs = isinstance(found, Edit) and found.rule != rules.DICTIONARY
    return is_the_packs and " " not in text[found.start : found.end]
