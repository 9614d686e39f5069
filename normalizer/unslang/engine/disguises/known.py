"""The words that a disguise may hide."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from unslang.casing import LOWER, TITLE, UPPER, carry
from unslang.engine.disguises.weights import SPACED, TENFOLD, shipped_weights, weigh
from unslang.engine.guesses import Guess, Traits
from unslang.pack.index import is_candidate
from unslang.pack.lexicon import ZIPF_STEPS, Standing, finished
from unslang.pack.pack import Pack
from unslang.pack.prose import ProseUses
from unslang.pack.spelling import has_repeats, squeeze

_SOMETIMES, _MOSTLY = 15, 40
"""How often posts capitalize a word within a sentence, in percent."""
_LEAST_FOR_STARS = 2.5 * ZIPF_STEPS
_RARE, _USUAL, _EVERYDAY = (zipf * ZIPF_STEPS for zipf in (3, 4, 5))
_HOPELESS = -3 * TENFOLD
"""Hardly any context saves a guess with worse odds, so it is not worth a call of the context model."""
UNSEEN = dict.fromkeys(("seen in print", "seen as a name", "seen unedited", "own frequency"), 0)
"""For pieces that were joined: how often texts have the whole says nothing against it."""


class KnownWords:
    """A pack's common words, slang and sure short forms."""

    def __init__(self, pack: Pack) -> None:
        self.pack, self.table, self.conventions = pack, pack.table, pack.manifest.conventions
        self.weights = shipped_weights()
        self._by_first_letter: dict[str, dict[int, str]] = {}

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

    def outspokenness(self, word: str) -> int:
        """How much commoner it is in posts than in edited prose. People disguise such words."""
        if not self.pack.prose:
            return 0
        edited = max(self.pack.prose[word][:2])
        return max(-ZIPF_STEPS, min(2 * ZIPF_STEPS, self.table.post_frequency[self.table.row(word)] - edited))

    def is_often_a_name(self, word: str) -> bool:
        row = self.table.row(word)
        return self.table.title_share[row] > _SOMETIMES or self.table.upper_share[row] > _MOSTLY

    def is_a_name_in_print(self, key: str) -> bool:
        return bool(self.pack.prose and self.pack.prose[key].edited_capitalized)

    def is_a_slur(self, key: str) -> bool:
        """However drawn out."""
        squeezed = squeeze(key) if has_repeats(key) else key
        return key in self.conventions.never_write or (squeezed in self._slurs and not self.is_common(key))

    def guess(self, to: str, kind: str, written: str, traits: Traits) -> Iterator[Guess]:
        """Adds the traits that every kind has. Nothing for a slur, or for what no context would bear out."""
        to = to if kind == SPACED else finished(to, self.pack.forms)
        if not self.conventions.allows(to):
            return
        traits = {**self._of_meant(to), **self._of_written(written), **traits}
        if written[0].isupper():  # Names are short, and near any word. Disguises are near the words of posts.
            traits["capital: short"] = max(7 - len(written), 0)
            traits["capital: frequency"], traits["capital: outspokenness"] = (
                traits["frequency"],
                traits["outspokenness"],
            )
        if (odds := weigh(self.weights, kind, traits)) > _HOPELESS:
            cased = carry(case_of(written), to, self.pack.manifest.alphabet, amid_capitals=False)
            yield Guess(cased, kind, traits, odds)

    def _of_meant(self, to: str) -> Traits:
        rarest = min(to.split(" "), key=self.frequency) if " " in to else to
        frequency = self.frequency(rarest)
        return {
            "any": 1,
            "frequency": frequency - _USUAL,
            "frequency below rare": max(_RARE - frequency, 0),
            "frequency above everyday": max(frequency - _EVERYDAY, 0),
            "outspokenness": self.outspokenness(rarest),
            "swears": self.conventions.swears(to),
            "often a name": self.is_often_a_name(rarest),
            "not standard": not self.is_common(rarest),
        }

    def _of_written(self, written: str) -> Traits:
        """A spelling that others use is a word or a name."""
        key = written.lower()
        uses = self.pack.prose[key] if self.pack.prose else ProseUses()
        return {
            f"length {min(max(len(key), 3), 9)}": 1,
            "capitalized": case_of(written) == TITLE,
            "in capitals": case_of(written) == UPPER,
            "inner capitals": not (written[1:] == key[1:] or written.isupper()),
            "seen in print": uses.edited > 0,
            "seen as a name": uses.edited_capitalized > 0 or uses.unedited_capitalized > uses.unedited,
            "seen unedited": uses.unedited > 0,
            "own frequency": max(uses.general, self.table.frequency[self.table.row(key)]),
        }

    def with_other_repeats(self, key: str, squeezed: str) -> list[str]:
        """The words that differ only in how often letters are repeated, the commonest first."""
        words = self.pack.index.words("=" + squeezed) or [squeezed]
        return [word for word in words if word != key and self.is_worth_hiding(word)]

    def is_worth_hiding(self, word: str) -> bool:
        """A common word, or a famous name."""
        table, row = self.table, self.table.row(word)
        is_known = table.standing[row] >= Standing.COMMON or table.frequency[row] >= _USUAL
        return is_known and is_candidate(table, row) and word.isalpha() and word.isascii()

    def fitting(self, starred: str) -> list[str]:
        """The common words and slurs that have a letter for each star."""
        pattern = starred.replace("*", "[a-z]")
        words = self._starting_with(starred[0]).get(len(starred), "")
        return sorted(set(re.findall(f"(?<= ){pattern}(?= )", words)))

    @cached_property
    def squeezed_slang(self) -> frozenset[str]:
        return frozenset(squeeze(key) for key, form in self.pack.forms.items() if form.label == "slang")

    @cached_property
    def _slurs(self) -> frozenset[str]:
        return frozenset(map(squeeze, self.conventions.never_write))

    def _starting_with(self, letter: str) -> dict[int, str]:
        """By length, with spaces around each."""
        if letter not in self._by_first_letter:
            table, rude = self.table, self.conventions.swear_words | self.conventions.never_write
            words = [
                word
                for word, row in table.words.beginning_with(letter)
                if table.frequency[row] >= _LEAST_FOR_STARS and table.standing[row] >= Standing.COMMON
            ]
            words = sorted([*words, *(word for word in rude if word[0] == letter)], key=len)
            self._by_first_letter[letter] = {size: f" {' '.join(own)} " for size, own in groupby(words, len)}
        return self._by_first_letter[letter]


def case_of(written: str) -> int:
    """Of a word with signs or spaces among its letters. Stray capitals are part of the disguise."""
    if written.isupper() and sum(map(str.isalpha, written)) > 1:
        return UPPER
    return TITLE if written[0].isupper() else LOWER
