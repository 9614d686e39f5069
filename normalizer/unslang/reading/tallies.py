"""Counts a post's words and weighs their language, before any language's pack is asked about them.

A tally is one integer, so that a post's is one `sum`: the number of words, and above it their evidence.
"""

from collections.abc import Sequence

from unslang.casing import lower
from unslang.language import LanguageIdentifier
from unslang.reading.memory import ENTRY_SIZE, Cache, Meter
from unslang_filters import WORD_KINDS, Token, tokenize

EVIDENCE_SHIFT = 17
COUNT_MASK = (1 << EVIDENCE_SHIFT) - 1


class Tallies(Cache[int]):
    """By space-separated chunk."""

    __slots__ = ("_identifier", "tokens")

    def __init__(self, meter: Meter, identifier: LanguageIdentifier | None) -> None:
        super().__init__(meter)
        self._identifier = identifier
        self.tokens: dict[str, Sequence[Token]] = {}
        """Of the batch's new chunks, which are about to be planned."""

    def of_word(self, key: str) -> int:
        return self._identifier.evidence(key) << EVIDENCE_SHIFT | 1 if self._identifier else 1

    def __missing__(self, chunk: str) -> int:
        tokens = self.tokens[chunk] = tokenize(chunk)
        tally = 0
        for kind, _, _, clean in tokens:
            if kind in WORD_KINDS:
                tally += self.of_word(lower(clean))
        self[chunk] = tally
        self.meter.size += ENTRY_SIZE + 2 * len(chunk)
        return tally
