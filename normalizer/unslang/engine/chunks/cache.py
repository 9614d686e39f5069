"""Caches that fill themselves, and share one bound on their size."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

CAPACITY = 34_000_000
"""Roughly in bytes, so that a few huge chunks fill the caches as many small ones do."""
ENTRY_SIZE = 160
_LEAST_SHED = 6000


class Meter:
    """The size of all the caches of one normalizer."""

    size = 0


class Cache(dict[str, Value], Generic[Value]):
    """A subclass works out a missing value in `__missing__`, and adds its size to the meter.

    Values are added whole, and any look-up may find one missing, so threads may share a cache and empty it.
    """

    __slots__ = ("meter",)
    # Unlike a dict, a cache is itself whatever it holds, and so can be a key.
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]

    def __init__(self, meter: Meter) -> None:
        self.meter = meter


def shed(meter: Meter, caches: Sequence[Cache[Any]]) -> None:
    """Take one step in emptying full caches: freeing them at once would hold a stream up for 45 ms.

    The oldest entries, which are the commonest, go last. The steps grow with what is added meanwhile.
    """
    most = _LEAST_SHED + (meter.size - CAPACITY) // ENTRY_SIZE
    total = sum(map(len, caches))
    for cache in caches:
        with suppress(KeyError):
            for _ in range(len(cache) * most // max(total, most)):
                cache.popitem()
    if total <= most:
        meter.size = 0
