"""Scores rows of features in integers, so that no batch or machine changes a score."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.threads import one_thread

LEAVES = 16
SCALE = 1 << 16
"""Leaves, weights and scores are stored times this."""

_ONE = np.uint16(1)
_ROWS_AT_ONCE = 16
"""Their masks take under 1 MB. A worker gets each larger block anew from the system, which is slow."""
_STEPS = 1000
_STEP_STARTS = np.array([math.ceil(SCALE * math.log(k / (2 * _STEPS - k))) for k in range(1, 2 * _STEPS, 2)])
"""The least total whose probability rounds to each thousandth."""


class Ranker:
    """The trees in the form of the QuickScorer algorithm (Lucchese et al., 2015), which needs no branches.

    `masks[bins[feature, value]]` has, for each tree, a bit for every leaf that the value leaves possible.
    The leaf that a row reaches is the lowest bit that all its features leave.
    """

    def __init__(
        self,
        bins: NDArray[np.uint16],
        masks: NDArray[np.uint16],
        leaves: NDArray[np.int32],
        layers: Sequence[NDArray[np.int32]] = (),
    ) -> None:
        """With the `layers` of a network, a score is the mean of its log-odds and the trees'."""
        self.bins, self.masks, self.leaves, self.layers = bins, masks, leaves, layers
        # Dividing by a power of two is exact, so it may be done once, to the weights.
        self._layers = [
            (layer[:-1] / (SCALE if place else 1), layer[-1].astype(np.float64))
            for place, layer in enumerate(layers)
        ]
        self._feature_starts = np.arange(len(bins)) * 256
        self._tree_starts = np.arange(len(leaves), dtype=np.uint16) * LEAVES - _ONE

    def confidences(self, rows: NDArray[np.uint8]) -> list[float]:
        """For each row, the probability that its candidate is the right replacement."""
        mask_rows = self.bins.take(rows + self._feature_starts).T
        totals = np.empty(len(rows), np.int64)
        # In blocks that fit the processor's cache.
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            masks = self.masks.take(mask_rows[:, start : start + _ROWS_AT_ONCE], axis=0)
            possible = np.bitwise_and.reduce(masks, axis=0)
            reached = np.bitwise_count(possible ^ (possible - _ONE)) + self._tree_starts
            np.add.reduce(self.leaves.take(reached), 1, out=totals[start : start + _ROWS_AT_ONCE])
        if self._layers:
            totals = (totals + self._by_network(rows)) // 2
        confidences: list[float] = (_STEP_STARTS.searchsorted(totals, "right") / _STEPS).tolist()
        return confidences

    def _by_network(self, rows: NDArray[np.uint8]) -> NDArray[np.int64]:
        """All values are whole and their sums far below 2**53, so floats hold them exactly."""
        (weights, biases), *rest = self._layers
        with one_thread():
            values = rows @ weights + biases
            for weights, biases in rest:
                values = np.floor(np.maximum(values, 0.0) @ weights) + biases
        totals: NDArray[np.int64] = values[:, 0].astype(np.int64)
        return totals
