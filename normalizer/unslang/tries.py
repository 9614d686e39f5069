"""Many texts in a few arrays, which open at once and take a twentieth of a dict's memory."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Any, Self
from zlib import crc32

import numpy as np
from marisa_trie import HUGE_CACHE, Trie
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

_CHECKSUM_BYTES = 4


class Keys:
    """A set of texts, each with an id below their number."""

    def __init__(self, stored: Bytes) -> None:
        """Raises `ValueError` if `stored` is damaged: the trie's library would crash on it."""
        content, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
        if _checksum(content.data) != checksum.tobytes():
            raise ValueError("a list of words has the wrong checksum")
        self.stored = stored
        self.trie = Trie().map(content.data)

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        content = Trie(texts, num_tries=1, cache_size=HUGE_CACHE).tobytes()
        return cls(np.frombuffer(content + _checksum(content), np.uint8))

    def __reduce__(self) -> tuple[Any, ...]:
        return Keys, (self.stored,)

    def id_of(self, text: str) -> int:
        """-1 for any other text."""
        try:
            found: int = self.trie.get(text, -1)
        except UnicodeEncodeError:  # Half an emoji.
            return -1
        return found

    def ids_of(self, texts: Iterable[str]) -> Iterator[int]:
        """Faster, for texts that are known to be whole: words as the tokenizer finds them."""
        return map(self.trie.get, texts, repeat(-1))


class Records:
    """Some bytes under each of many keys."""

    def __init__(self, keys: Keys, starts: NDArray[np.uint32], content: Bytes) -> None:
        """`starts` are by id, and end with the length of `content`."""
        if len(starts) != len(keys.trie) + 1 or starts[-1] != len(content):
            raise ValueError("some records and their keys differ in number")
        self.keys, self.starts, self.content = keys, starts, content
        # Views, because indexing them is several times faster than indexing an array.
        self._starts, self._content = starts.data, content.data

    @classmethod
    def of(cls, records: Mapping[str, bytes]) -> Self:
        keys = Keys.of(records)
        ordered = [records[key] for key in sorted(records, key=keys.id_of)]
        starts = np.cumsum([0, *map(len, ordered)]).astype(np.uint32)
        return cls(keys, starts, np.frombuffer(b"".join(ordered), np.uint8))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.keys, self.starts, self.content)

    def record(self, key: str) -> memoryview | None:
        if (found := self.keys.id_of(key)) < 0:
            return None
        return self._content[self._starts[found] : self._starts[found + 1]]

    def records(self, keys: Iterable[str]) -> list[memoryview]:
        """Those of the keys that have one."""
        content, starts = self._content, self._starts
        return [content[starts[each] : starts[each + 1]] for each in self.keys.ids_of(keys) if each >= 0]


def _checksum(content: bytes | memoryview) -> bytes:
    return crc32(content).to_bytes(_CHECKSUM_BYTES, "little")
