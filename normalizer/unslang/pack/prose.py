"""How often prose has each of half a million words, which tells a rare word or name from a typing error."""

from collections.abc import Mapping
from typing import NamedTuple, Self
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


def _checksum(word: str) -> int:
    return crc32(word.encode(errors="surrogatepass"))


class ProseCounts:
    """Sorted checksums stand for the words, which as strings would take ten times the memory."""

    def __init__(self, checksums: NDArray[np.uint32], frequencies: NDArray[np.uint8]) -> None:
        self.checksums, self.frequencies = checksums, frequencies

    @classmethod
    def of(cls, words: Mapping[str, ProseUses]) -> Self:
        checksums, first = np.unique(np.array([*map(_checksum, words)], np.uint32), return_index=True)
        return cls(checksums, np.array(list(words.values()), np.uint8)[first])

    def __getitem__(self, word: str) -> ProseUses:
        checksum = np.uint32(_checksum(word))
        place = self.checksums.searchsorted(checksum)
        found = place < len(self.checksums) and self.checksums[place] == checksum
        return ProseUses(*self.frequencies[place].tolist()) if found else _NEVER
