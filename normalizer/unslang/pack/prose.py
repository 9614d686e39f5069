"""How often prose has each of half a million words, which tells a rare word or name from a typing error."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray


class ProseUses(NamedTuple):
    """Frequencies, on the word table's scale; 0 is never."""

    edited: int = 0
    edited_capitalized: int = 0
    unedited: int = 0
    unedited_capitalized: int = 0
    general: int = 0


_NEVER = ProseUses()
_BITS = 14


def _checksum(word: str) -> int:
    return crc32(word.encode(errors="surrogatepass"))


class ProseCounts:
    """Sorted checksums stand for the words, which as strings would take ten times the memory."""

    def __init__(self, checksums: NDArray[np.uint32], frequencies: NDArray[np.uint8]) -> None:
        self.checksums, self.frequencies = checksums, frequencies
        self._checksums, self._frequencies = checksums.data, frequencies.ravel().data
        firsts = np.arange(1 << _BITS, dtype=np.uint32) << 32 - _BITS
        self._starts = np.append(checksums.searchsorted(firsts), len(checksums)).data
        """By a checksum's first bits, which leave a few dozen to search."""

    def __reduce__(self) -> tuple[Any, ...]:
        return ProseCounts, (self.checksums, self.frequencies)

    @classmethod
    def of(cls, words: Mapping[str, ProseUses]) -> Self:
        checksums, first = np.unique(np.array([*map(_checksum, words)], np.uint32), return_index=True)
        return cls(checksums, np.array(list(words.values()), np.uint8)[first])

    def __getitem__(self, word: str) -> ProseUses:
        checksum = _checksum(word)
        group = checksum >> 32 - _BITS
        end = self._starts[group + 1]
        place = bisect_left(self._checksums, checksum, self._starts[group], end)
        if place == end or self._checksums[place] != checksum:
            return _NEVER
        return ProseUses._make(self._frequencies[place * len(_NEVER) : (place + 1) * len(_NEVER)])
