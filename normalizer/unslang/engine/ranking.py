"""Step 5: gives each candidate the probability that it is right, in its context."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unslang.casing import LOWER
from unslang.engine.context_features import feature_rows
from unslang.engine.drafts import INFORMAL, Neighbour, Use
from unslang.engine.features import LABEL_CODES
from unslang.pack.columns import COLUMNS
from unslang.pack.context import REACH
from unslang.pack.lexicon import ZIPF_STEPS, Standing
from unslang.pack.pack import Pack

_LIKELY, _SURE_OF_A_DIGIT = 0.2, 0.6
_PROOF, _NEARLY_ALL = 20, 0.95
_USES_AT_ONCE = 200
"""Scoring a word takes ten kilobytes, and one post may have 100,000 to decide."""
_EVERYDAY = 4.5 * ZIPF_STEPS
_HALF, _A_SIXTH = 128 - 8, 128 - 20
"""As values of a feature that measures fit."""


def rank(pack: Pack, uses: Sequence[Use]) -> None:
    """Set the confidences of a batch's uses, which are in the order of the text."""
    uses = [use for use in uses if use.candidates]
    _score(pack, uses)
    # Where short forms adjoin (`y r u`), each was judged beside a guess at the other, which may be off.
    for _ in range(2 if pack.context else 1):
        again: dict[int, Use] = {}
        for before, after in pairwise(uses):
            if after.start != before.end + 1 or after.post is not before.post:
                continue
            if _show(before, after):
                again[id(after)] = after
            if _show(after, before):
                again[id(before)] = before
        if not again:
            break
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
            elif len(own) > 1 and 0 < total < _NEARLY_ALL and _is_surely_short(pack, use):
                use.confidences = [round(confidence * _NEARLY_ALL / total, 3) for confidence in own]


def _is_surely_short(pack: Pack, use: Use) -> bool:
    """The corpus never keeps `ur`. Among other short forms, only its reading is in doubt."""
    form = pack.forms.get(use.word.key)
    is_proven = form and form.label == "fix" and not form.kept and sum(form.changes.values()) >= _PROOF
    return bool(is_proven and use.window and max(use.window) >= INFORMAL)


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


def _show(neighbour: Use, use: Use) -> bool:
    """Let a use see the word that its neighbour probably stands for. Returns whether that is news to it."""
    confidence = max(neighbour.confidences)
    is_a_short_digit = neighbour.window and neighbour.word.key.isdigit() and confidence > _SURE_OF_A_DIGIT
    if not (neighbour.is_word or is_a_short_digit):
        return False
    best = neighbour.candidates[neighbour.confidences.index(confidence)]
    is_left, is_replaced = neighbour.start < use.start, confidence > _LIKELY
    own_row, first_row, last_row = best.rows
    row, seen = (last_row, use.left) if is_left else (first_row, use.right)
    shown = Neighbour(row if is_replaced else own_row, seen.shape if neighbour.is_word else LOWER)
    if shown == seen:
        return False
    use.left, use.right = (shown, use.right) if is_left else (use.left, shown)
    if use.window:
        own_first, own_last, first, last = best.context_ids
        first, last = (first, last) if is_replaced else (own_first, own_last)
        place, token = (0, last) if is_left else (REACH, first)
        use.window[place] = token + (use.window[place] & INFORMAL)
    return True
