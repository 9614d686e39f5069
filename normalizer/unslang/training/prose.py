"""What prose says of single words: how often it has them, which are names, and which are standard."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from unslang.casing import LOWER, NOT_A_WORD
from unslang.pack.lexicon import ZIPF_STEPS, Form
from unslang.pack.prose import ProseCounts, ProseUses
from unslang.training.context.gaps import Register
from unslang.training.context.text import Text
from unslang.training.vocabulary import zipf

_FEWEST_USES, _FEWEST_AS_A_NAME = 3, 8
_ONLY_LISTED = ZIPF_STEPS
"""For a word that a list has and edited text lacks: rarer than any that it has."""
_TYPO_ONE_IN = 300
"""Edited text misspells no word this often."""


class ProseWords:
    def __init__(self, texts: Sequence[tuple[Register, Text]]) -> None:
        self._uses: dict[tuple[str, bool], Counter[str]] = {
            (register, capitalized): Counter()
            for register in ("edited", "prose", "posts")
            for capitalized in (False, True)
        }
        for register, text in texts:
            for (word, shape), times in zip(text.types, np.bincount(text.tokens).tolist(), strict=True):
                if shape != NOT_A_WORD:
                    self._uses[register, shape != LOWER][word] += times
        edited, prose, posts = (self._uses[each, False].total() for each in ("edited", "prose", "posts"))
        self._informal_ratio = 3 * (prose + posts) / max(edited, 1)

    def counts(self, general: Mapping[str, int], rare_words: Sequence[str]) -> ProseCounts:
        columns: list[Mapping[str, int]] = []
        for registers, fewest in ((("edited",), 1), (("prose", "posts"), 2)):
            cases = [sum((self._uses[each, case] for each in registers), Counter()) for case in (False, True)]
            total = sum(uses.total() for uses in cases)
            columns += [{word: zipf(n / total) for word, n in uses.items() if n >= fewest} for uses in cases]
        columns.append(general)
        columns[0] = {
            **dict.fromkeys([word for word in rare_words if word.islower() and word.isalpha()], _ONLY_LISTED),
            **columns[0],
        }
        words = sorted(set().union(*columns))
        return ProseCounts.of({word: ProseUses(*[each.get(word, 0) for each in columns]) for word in words})

    def is_formal(self, word: str) -> bool:
        """Whether edited text has it nearly as often as the rest does."""
        unedited = self._uses["prose", False][word] + self._uses["posts", False][word]
        return unedited <= self._informal_ratio * self._uses["edited", False][word]

    def names(self) -> dict[str, int]:
        """Words that prose nearly always capitalizes, with their uses."""
        capitalized = self._uses["edited", True] + self._uses["prose", True]
        plain = self._uses["edited", False] + self._uses["prose", False]
        return {word: n for word, n in capitalized.items() if n >= max(_FEWEST_AS_A_NAME, 9 * plain[word])}

    def new_words(
        self, standard: Container[str], labels: Mapping[str, Form], general: Container[str]
    ) -> list[str]:
        """Those that edited text has in lower case, and are neither informal nor a common typo.

        One use is enough for a long word that is in the `general` frequency list too.
        """
        edited = self._uses["edited", False]
        by_frequency = [word for word, _ in edited.most_common()]
        descending = -np.array([edited[word] for word in by_frequency])

        def is_a_typo(word: str) -> bool:
            least = _TYPO_ONE_IN * edited[word] if edited[word] >= _FEWEST_USES else 2 * _FEWEST_USES
            commoner = by_frequency[: descending.searchsorted(-least)]
            return extractOne(word, commoner, scorer=OSA.distance, score_cutoff=1) is not None

        return [
            word
            for word, uses in edited.most_common()
            if word not in standard
            and ((len(word) > 3 and uses >= _FEWEST_USES) or (len(word) > 6 and word in general))
            and word.isalpha()
            and labels.get(word, Form()).label in ("", "maybe")
            and self.is_formal(word)
            and self._uses["edited", True][word] <= 2 * uses
            and not is_a_typo(word)
        ]
