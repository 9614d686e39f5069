"""Caches that fill themselves, and share one bound on their size."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import filterfalse
from typing import Any, Generic, Self, TypeVar

Value = TypeVar("Value")

CAPACITY = 14_000_000
"""Roughly in bytes, so that a few huge chunks fill the caches as many small ones do."""
ENTRY_SIZE = 160
_LEAST_SHED = 6000


class Cache(dict[str, Value], Generic[Value]):
    """A subclass works out a missing value in `__missing__`, and adds to `size`.

    Values are added whole, and any look-up may find one missing, so threads may share a cache and empty it.
    """

    __slots__ = ("__weakref__", "size")
    # Unlike a dict, a cache is itself whatever it holds, and so can be a key.
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self) -> None:
        self.size = 0

    def take_over(self, other: Self, unless_it_has: Collection[str]) -> None:
        """Copy each entry whose key is ASCII and, in lower case, has none of those texts in it."""
        self.update(other)
        unwanted = [*filterfalse(str.isascii, self)]
        for key in unwanted:
            del self[key]
        # One search through all the keys is ten times as fast as one in each.
        keys = "\n".join(["", *self, ""])
        lowered = keys.lower()
        for text in unless_it_has:
            for found in re.finditer(f"{re.escape(text)}.*", lowered):
                self.pop(keys[keys.rfind("\n", 0, found.start()) + 1 : found.end()], None)
        self.size = other.size * len(self) // max(len(other), 1)


class Bound:
    """Halves the caches when they are full. The oldest entries, which are the commonest, stay."""

    def __init__(self) -> None:
        self.is_shedding = False

    def keep(self, caches: Sequence[Cache[Any]]) -> None:
        """Take one step, since freeing so much at once would hold a stream up. It grows with the excess."""
        size, total = sum(cache.size for cache in caches), sum(map(len, caches))
        self.is_shedding = size > (CAPACITY // 2 if self.is_shedding else CAPACITY)
        if not self.is_shedding:
            return
        most = _LEAST_SHED + max(size - CAPACITY, 0) // ENTRY_SIZE
        for cache in caches:
            cache.size -= cache.size * most // max(total, most)
            with suppress(KeyError):
                for _ in range(len(cache) * most // max(total, most)):
                    cache.popitem()
