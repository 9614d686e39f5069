"""Scores rows of features with boosted trees, in integers, so that no batch or machine changes a score."""

import math

import numpy as np
from numpy.typing import NDArray

LEAVES = 16
SCALE = 1 << 16
"""Leaf values are log-odds, times this."""

_ROWS_AT_ONCE = 32
_STEPS = 1000
_STEP_STARTS = np.array([math.ceil(SCALE * math.log(k / (2 * _STEPS - k))) for k in range(1, 2 * _STEPS, 2)])
"""The least total whose probability rounds to each thousandth."""


class Ranker:
    """The trees in the form of the QuickScorer algorithm (Lucchese et al., 2015), which needs no branches.

    `masks[bins[feature, value]]` has, for each tree, a bit for every leaf that the value leaves possible.
    The leaf that a row reaches is the lowest bit that all its features leave.
    """

    def __init__(
        self, bins: NDArray[np.uint16], masks: NDArray[np.uint16], leaves: NDArray[np.int32]
    ) -> None:
        self.bins, self.masks, self.leaves = bins, masks, leaves
        self._feature_starts = np.arange(len(bins)) * 256
        self._tree_starts = np.arange(len(leaves), dtype=np.uint16) * LEAVES - np.uint16(1)

    def confidences(self, rows: NDArray[np.uint8]) -> list[float]:
        """For each row, the probability that its candidate is the right replacement."""
        mask_rows = self.bins.take(rows + self._feature_starts).T
        totals = np.empty(len(rows), np.int64)
        # In blocks that fit the processor's cache.
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            masks = self.masks.take(mask_rows[:, start : start + _ROWS_AT_ONCE], axis=0)
            possible = np.bitwise_and.reduce(masks, axis=0)
            reached = np.bitwise_count(possible ^ (possible - np.uint16(1))) + self._tree_starts
            self.leaves.take(reached).sum(axis=1, out=totals[start : start + _ROWS_AT_ONCE])
        confidences: list[float] = (_STEP_STARTS.searchsorted(totals, "right") / _STEPS).tolist()
        return confidences
