"""Says whether two words of Malay or Indonesian that were written apart are one."""

from unslang.casing import LOWER, UPPER, carry, shape_of
from unslang.engine.affixes import Rewrites
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.manifest import Affixes
from unslang.pack.pack import Pack

_UNCOUNTED, _EVERYDAY = 3.0, 5.2
"""On the Zipf scale. The frequency lists end at the first."""
_NO_FORM = Form()


class LooseWords:
    def __init__(self, pack: Pack, affixes: Affixes) -> None:
        self._pack, self._affixes = pack, affixes
        self._active = Rewrites(affixes.active)
        self.loose = frozenset((*affixes.loose_clitics, *affixes.loose_suffixes, *affixes.loose_prefixes))

    def as_one_word(self, first: str, second: str, goes_on: bool, is_mixed: bool) -> str | None:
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
            return is_seen and first not in self.loose and self._is_common(first.partition("-")[0])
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
