"""The words that a disguise may hide."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from unslang import rules
from unslang.casing import LOWER, TITLE, UPPER, carry
from unslang.engine.guesses import Guess
from unslang.pack.index import is_candidate
from unslang.pack.lexicon import ZIPF_STEPS, Standing, Stat, finished
from unslang.pack.pack import Pack
from unslang.pack.spelling import squeeze

_SOMETIMES, _MOSTLY = 15, 40
"""How often posts capitalize a word within a sentence, in percent."""
_LEAST_FOR_STARS = 2.5 * ZIPF_STEPS


class KnownWords:
    """A pack's common words, slang and sure short forms."""

    def __init__(self, pack: Pack) -> None:
        self.pack, self.table, self.conventions = pack, pack.table, pack.manifest.conventions

    def frequency(self, key: str) -> int:
        row = self.table.row(key)
        return max(self.table.frequency[row], self.table.post_frequency[row])

    def frequency_anywhere(self, key: str) -> int:
        """Prose has many rare words and names that the table lacks."""
        return max(self.frequency(key), *(self.pack.prose[key] if self.pack.prose else (0,)))

    def is_common(self, key: str) -> bool:
        return self.table.standing[self.table.row(key)] >= Standing.COMMON

    def meaning(self, key: str) -> str | None:
        """What to write for a known word: itself, or what it is surely short for."""
        form = self.pack.forms.get(key)
        if form and form.sure_reading:
            return form.sure_reading
        return key if self.is_common(key) or (form and form.label == "slang") else None

    def outspokenness(self, word: str) -> float:
        """How much commoner it is in posts than in edited prose, from -1 to 1. People disguise such words."""
        edited = self.pack.prose[word].edited if self.pack.prose else 0
        return max(-1, min(1, (self.table.post_frequency[self.table.row(word)] - edited) / ZIPF_STEPS))

    def is_often_a_name(self, word: str) -> bool:
        row = self.table.row(word)
        return self.table.title_share[row] > _SOMETIMES or self.table.upper_share[row] > _MOSTLY

    def is_a_slur(self, key: str) -> bool:
        """However drawn out."""
        return not self.conventions.allows(key) or (squeeze(key) in self._slurs and not self.is_common(key))

    def guess(self, to: str, rule: str, bar: float, written: str) -> Iterator[Guess]:
        """Nothing for a slur. `bar` is the Zipf frequency at which `to` is as likely as not to be meant."""
        to = to if rule == rules.SPACED else finished(to, self.pack.forms)
        if self.conventions.allows(to):
            odds = min(map(self.frequency, to.split(" "))) - int(bar * ZIPF_STEPS)
            cased = carry(case_of(written), to, self.pack.manifest.alphabet, amid_capitals=False)
            yield Guess(cased, rule, odds)

    def with_other_repeats(self, key: str) -> list[str]:
        """The common words that differ only in how often letters are repeated."""
        squeezed = squeeze(key)
        words = self.pack.index.get("=" + squeezed, squeezed).split(" ")
        return [
            word for word in words if self.is_common(word) and is_candidate(self.table, self.table.row(word))
        ]

    def fitting(self, starred: str) -> list[str]:
        """The common words and slurs that have a letter for each star."""
        pattern = starred.replace("*", "[a-z]")
        return re.findall(
            f"(?<= ){pattern}(?= )", self._by_start_and_length.get((starred[0], len(starred)), "")
        )

    @cached_property
    def squeezed_slang(self) -> frozenset[str]:
        return frozenset(squeeze(key) for key, form in self.pack.forms.items() if form.label == "slang")

    @cached_property
    def _slurs(self) -> frozenset[str]:
        return frozenset(map(squeeze, self.conventions.never_write))

    @cached_property
    def _by_start_and_length(self) -> dict[tuple[str, int], str]:
        stats = self.table.stats
        common = (stats[:, Stat.STANDING] >= Standing.COMMON) & (stats[:, Stat.FREQUENCY] >= _LEAST_FOR_STARS)
        words = {self.table.words[row] for row in common.nonzero()[0].tolist()}
        groups = defaultdict(list)
        for word in sorted(words | self.conventions.swear_words | self.conventions.never_write):
            groups[word[0], len(word)].append(word)
        return {group: f" {' '.join(members)} " for group, members in groups.items()}


def case_of(written: str) -> int:
    """Of a word with signs or spaces among its letters. Stray capitals are part of the disguise."""
    if written.isupper() and sum(map(str.isalpha, written)) > 1:
        return UPPER
    return TITLE if written[0].isupper() else LOWER
