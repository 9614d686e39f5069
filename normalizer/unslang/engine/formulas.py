"""Lets one set of formulas serve both a single post and a large batch."""

from collections.abc import Callable, Sequence
from itertools import chain, starmap
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.int64]
"""A row for each quantity, and a column for each candidate."""
Numbers = Any
"""A `Table`, or one of its columns as a list."""

_FEW = 12
"""For so few candidates, Python's own arithmetic is faster than calling NumPy."""


class Formulas:
    def __init__(self, compute: Callable[..., dict[str, Any]], names: Sequence[str]) -> None:
        """`compute` may use only what works on an integer and on an array alike."""
        self._compute, self._in_order = compute, itemgetter(*names)

    def apply(self, *tables: NDArray[Any]) -> Table:
        """A row for each of the names."""
        if tables[0].shape[1] > _FEW:
            wide = [table.astype(np.int64, copy=False) for table in tables]
            return np.array(self._in_order(self._compute(*wide)))
        columns = zip(*[table.T.tolist() for table in tables], strict=True)
        return table_of([*map(self._in_order, starmap(self._compute, columns))])


def table_of(columns: Sequence[Sequence[int]]) -> Table:
    return np.fromiter(chain.from_iterable(columns), np.int64).reshape(len(columns), -1).T


def least(one: Any, other: Any) -> Any:
    return one + (other < one) * (other - one)


def most(one: Any, other: Any) -> Any:
    return one + (other > one) * (other - one)
