"""A pack's words, which number the rows of its tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from unslang.tries import Keys


class WordList:
    def __init__(self, keys: Keys, rows: NDArray[np.uint32]) -> None:
        """`rows` are by id. A last 0 is the row of every other word, whose id is -1."""
        if len(rows) != len(keys.trie) + 1:
            raise ValueError("the words and their rows differ in number")
        self.keys, self.rows = keys, rows
        self._trie, self._id_of, self._rows = keys.trie, keys.id_of, rows.data

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        keys = Keys.of(words)
        rows = np.zeros(len(words) + 1, np.uint32)
        rows[[*map(keys.id_of, words)]] = np.arange(len(words))
        return cls(keys, rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return WordList, (self.keys, self.rows)

    def __len__(self) -> int:
        return len(self._trie)

    def __getitem__(self, row: int) -> str:
        word: str = self._trie.restore_key(self._ids[row])
        return word

    def __iter__(self) -> Iterator[str]:
        return map(self._trie.restore_key, self._ids)

    def row(self, word: str) -> int:
        return self._rows[self._id_of(word)]

    def rows_of(self, words: Iterable[str]) -> Iterator[int]:
        return map(self._rows.__getitem__, self.keys.ids_of(words))

    def beginnings_of(self, letters: str) -> list[tuple[str, int]]:
        """The words that `letters` begins with, shortest first, each with its row."""
        return [(word, self._rows[found]) for word, found in self._trie.iter_prefixes_with_ids(letters)]

    def beginning_with(self, letters: str) -> Iterator[tuple[str, int]]:
        """Each word that does, with its row."""
        return ((word, self._rows[found]) for word, found in self._trie.iteritems(letters))

    @cached_property
    def _ids(self) -> memoryview:
        """By row."""
        ids = np.empty(len(self), np.uint32)
        ids[self.rows[:-1]] = np.arange(len(self))
        return ids.data
