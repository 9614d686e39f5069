"""Step 5: gives each candidate the probability that it is right, in its context."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unslang.engine.context_features import feature_rows
from unslang.engine.drafts import INFORMAL, Neighbour, Use
from unslang.engine.features import LABEL_CODES
from unslang.pack.columns import COLUMNS
from unslang.pack.context import REACH
from unslang.pack.lexicon import ZIPF_STEPS, Standing
from unslang.pack.pack import Pack

_LIKELY = 0.2
_USES_AT_ONCE = 500
"""Scoring a word takes ten kilobytes, and one post may have 100,000 to decide."""
_EVERYDAY = 4.5 * ZIPF_STEPS
_HALF, _A_SIXTH = 128 - 8, 128 - 20
"""As values of a feature that measures fit."""


class End(NamedTuple):
    """The first or last word of a reading, as the pair counts and the context model know it."""

    row: int
    context_id: int


def rank(pack: Pack, uses: Sequence[Use]) -> None:
    """Set the confidences of a batch's uses, which are in the order of the text."""
    uses = [use for use in uses if use.candidates]
    _score(pack, uses)
    # Where short forms adjoin (`y r u`), each was judged beside a guess at the other, which may be off.
    again: dict[int, Use] = {}
    for before, after in pairwise(uses):
        if after.start == before.end + 1 and after.post is before.post:
            left, right = _likely_ends(before)[1], _likely_ends(after)[0]
            if left.row != after.left.row and before.is_word:
                after.left, again[id(after)] = Neighbour(left.row, after.left.shape), after
                _show(after, 0, left)
            if right.row != before.right.row and after.is_word:
                before.right, again[id(before)] = Neighbour(right.row, before.right.shape), before
                _show(before, REACH, right)
    _score(pack, list(again.values()))


def _score(pack: Pack, all_uses: Sequence[Use]) -> None:
    for first in range(0, len(all_uses), _USES_AT_ONCE):
        uses = all_uses[first : first + _USES_AT_ONCE]
        rows = feature_rows(pack, uses)
        confidences = pack.ranker.confidences(rows)
        for row in () if pack.context else np.flatnonzero(_must_stay(rows)):
            confidences[row] = 0.0
        start = 0
        for use in uses:
            use.confidences = own = confidences[start : start + len(use.candidates)]
            start += len(own)
            # Each candidate is scored alone, but only one can be right.
            if len(own) > 1 and (total := sum(own)) > 1 and not pack.manifest.recases:
                use.confidences = [round(confidence / total, 3) for confidence in own]


def _must_stay(rows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For a pack without a context model: where the neighbours speak for what is written."""

    def feature(name: str) -> NDArray[np.uint8]:
        return rows[:, COLUMNS[name]]

    length, to_right_fit = feature("length"), feature("to_right_fit")
    # A digit stays wherever the next word suits a number better, however well `have to` suits the last.
    number = (feature("digits") == length) & (feature("right_fit") > to_right_fit)
    real_word = (
        (feature("standing") >= Standing.COMMON) & (feature("label") == LABEL_CODES["maybe"]) & (length > 2)
    )
    # A real word stays if its replacement hardly fits (`a bout of`), or far worse than it does (`can cause`).
    # Only an everyday word's own fit tells: a rare one's pairs in posts are those of the short form.
    misfit = np.minimum(feature("to_left_fit"), to_right_fit) <= _A_SIXTH
    worse = (feature("fit_gain") <= _HALF) & (feature("frequency") >= _EVERYDAY)
    stays: NDArray[np.bool_] = number | (real_word & (misfit | worse))
    return stays


def _likely_ends(use: Use) -> tuple[End, End]:
    """The first and last words that a use probably stands for."""
    confidence = max(use.confidences)
    best = use.candidates[use.confidences.index(confidence)]
    (word, first, last), (own_first, own_last, to_first, to_last) = (
        best.rows,
        best.context_ids or (0, 0, 0, 0),
    )
    if confidence > _LIKELY:
        return End(first, to_first), End(last, to_last)
    return End(word, own_first), End(word, own_last)


def _show(use: Use, place: int, neighbour: End) -> None:
    if use.window:
        use.window[place] = neighbour.context_id + (use.window[place] & INFORMAL)
