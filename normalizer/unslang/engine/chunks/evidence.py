"""What a chunk says of its post's length and language.

Evidence is one integer, so that a post's is a plain `sum` of its chunks'. The low bits count the words, and
the rest hold the identifier's scores.
"""

from collections.abc import Sequence

from unslang.casing import lower
from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.language import LanguageIdentifier
from unslang_filters import WORD_KINDS, Token, tokenize

SCORES_SHIFT = 17
WORDS_MASK = (1 << SCORES_SHIFT) - 1


class EvidenceCache(Cache[int]):
    __slots__ = ("_identifier", "tokenized")

    def __init__(self, identifier: LanguageIdentifier | None) -> None:
        super().__init__()
        self._identifier = identifier
        self.tokenized: dict[str, Sequence[Token]] = {}
        """The tokens of the batch's new chunks, which are about to be planned."""

    def of_word(self, key: str) -> int:
        return self._identifier.evidence(key) << SCORES_SHIFT | 1 if self._identifier else 1

    def __missing__(self, chunk: str) -> int:
        tokens = self.tokenized[chunk] = tokenize(chunk)
        evidence = 0
        for kind, _, _, clean in tokens:
            if kind in WORD_KINDS:
                evidence += self.of_word(lower(clean))
        self[chunk] = evidence
        self.size += ENTRY_SIZE + 2 * len(chunk)
        return evidence
