"""A large mapping with a few changes, which is made and compared without copying or reading the rest."""

from collections.abc import Iterator, Mapping
from itertools import chain, filterfalse
from typing import Any, TypeVar

_V = TypeVar("_V")

_MOST_CHANGES = 1_000
"""Past this many, they are merged into a copy. A mapping that is no larger is always copied."""


class Amended(Mapping[str, _V]):
    """`base`, but for `changes`, in which None removes a key. Neither may change afterwards."""

    def __init__(self, base: Mapping[str, _V], changes: Mapping[str, _V | None], size: int) -> None:
        self.base, self.changes, self._size = base, changes, size

    def __contains__(self, key: Any) -> bool:
        return self.changes[key] is not None if key in self.changes else key in self.base

    def __getitem__(self, key: str) -> _V:
        if (value := self.changes[key] if key in self.changes else self.base[key]) is None:
            raise KeyError(key)
        return value

    def __iter__(self) -> Iterator[str]:
        changed = (key for key, value in self.changes.items() if value is not None)
        return chain(filterfalse(self.changes.__contains__, self.base), changed)

    def __len__(self) -> int:
        return self._size


def amend(mapping: Mapping[str, _V], changes: Mapping[str, _V | None]) -> Mapping[str, _V]:
    """`mapping` with `changes`, in which None removes a key. Without any, it is the same object."""
    if not changes:
        return mapping
    base, earlier = _parts(mapping)
    every = {**earlier, **changes}
    if len(every) <= _MOST_CHANGES < len(base):
        growth = sum((value is not None) - (key in mapping) for key, value in changes.items())
        return Amended(base, every, len(mapping) + growth)
    return _merged(base, every)


def changed_keys(before: Mapping[str, _V], after: Mapping[str, _V]) -> set[str]:
    """Those that only one of the two has, or whose values differ."""
    (old_base, old), (new_base, new) = _parts(before), _parts(after)
    pairs = old.items() ^ new.items()
    if old_base is not new_base:
        pairs |= old_base.items() ^ new_base.items()
    return {key for key, _ in pairs if before.get(key) != after.get(key)}


def _parts(mapping: Mapping[str, _V]) -> tuple[Mapping[str, _V], Mapping[str, _V | None]]:
    return (mapping.base, mapping.changes) if isinstance(mapping, Amended) else (mapping, {})


def _merged(base: Mapping[str, _V], changes: Mapping[str, _V | None]) -> dict[str, _V]:
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = value
    return merged
