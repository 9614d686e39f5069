"""Describes how well each candidate suits its post, for a whole batch at once. Training shares this code."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unslang.casing import LOWER, UPPER
from unslang.engine.drafts import Use
from unslang.engine.formulas import Formulas, Numbers, least, table_of
from unslang.engine.model_features import model_features
from unslang.pack.columns import COLUMNS, CONTEXT_FEATURES, MODEL_FEATURES, ZERO
from unslang.pack.ngrams import MARKERS
from unslang.pack.pack import Pack

_POST_CASES: dict[int | None, int] = {LOWER: 0, UPPER: 2}
_FIRST_COLUMN, _OWN_COLUMNS = COLUMNS[CONTEXT_FEATURES[0]], len(CONTEXT_FEATURES)
_FIXED = np.array([COLUMNS["odds"], COLUMNS["to_case"]])

# Five pairs: the word with each neighbour, the candidate with each, and the candidate's own two ends.
_LEFT, _RIGHT, _WORD, _FIRST, _LAST = range(5)
_BEFORE = np.array([_LEFT, _WORD, _LEFT, _LAST, _FIRST])
_AFTER = np.array([_WORD, _RIGHT, _FIRST, _RIGHT, _LAST])
_MAY_CLOSE = np.array([[0], [1], [0], [1], [0]])

_LAGS = np.flatnonzero([name.endswith("_lag") for name in CONTEXT_FEATURES + MODEL_FEATURES])
"""The formulas give these as they are. The ranker sees how far each is behind the best of its use."""
_BYTES = np.arange(256, dtype=np.uint8)


def feature_rows(pack: Pack, uses: Sequence[Use]) -> NDArray[np.uint8]:
    """A row of `FEATURES` for each candidate of each use. Every use must have a candidate."""
    sizes = [len(use.candidates) for use in uses]
    owners = np.arange(len(uses)).repeat(sizes)
    candidates = [candidate for use in uses for candidate in use.candidates]
    fixed = np.frombuffer(b"".join([each.features for each in candidates]), np.uint8)
    fixed = fixed.reshape(len(candidates), -1)
    of_uses = table_of([*map(_context, uses)]).take(owners, 1)
    sides, closes, around = of_uses[:2], of_uses[2], of_uses[3:]
    words = np.concatenate((sides, table_of([candidate.rows for candidate in candidates])))
    of_pairs = pack.bigrams.fit(words.take(_BEFORE, 0), words.take(_AFTER, 0), closes * _MAY_CLOSE)
    features = _FORMULAS.apply(around, words, fixed.take(_FIXED, 1).T, *of_pairs)
    if pack.context:
        of_model = model_features(pack, pack.context, uses, owners, candidates, fixed, sides)
        features = np.concatenate((features, of_model))
    lagging = _LAGS[: None if pack.context else 1]
    values = features.take(lagging, 0)
    best = np.maximum.reduceat(values, [*accumulate(sizes[:-1], initial=0)], axis=1)
    features[lagging] = values - best.take(owners, 1) + ZERO
    rows = _BYTES.take(features.T, mode="clip")
    parts = fixed[:, :_FIRST_COLUMN], rows[:, :_OWN_COLUMNS], fixed[:, _FIRST_COLUMN:], rows[:, _OWN_COLUMNS:]
    return np.concatenate(parts, 1)


def _context(use: Use) -> tuple[int, ...]:
    post, left, right = use.post, use.left, use.right
    post_case, post_oov = _POST_CASES.get(post.shape, 1), 100 * post.nonstandard // (post.words + 2)
    return left.row, right.row, use.closes, use.shape, post_case, post_oov, left.shape, right.shape


def _formulas(
    around: Numbers, words: Numbers, fixed: Numbers, pairs: Numbers, cluster_fits: Numbers, fits: Numbers
) -> dict[str, Any]:
    shape, post_case, post_oov, left_shape, right_shape = around
    left, right, _, first, last = words
    odds, to_case = fixed
    left_pairs, right_pairs, to_left_pairs, to_right_pairs, inner_pairs = pairs
    left_fit, right_fit, to_left_fit, to_right_fit, inner_fit = fits
    own_cluster_fit, to_cluster_fit = cluster_fits[0] + cluster_fits[1], cluster_fits[2] + cluster_fits[3]
    to_fit = to_left_fit + to_right_fit
    fit_gain = to_fit - left_fit - right_fit
    several = first != last
    return {
        "shape": shape,
        "post_case": post_case,
        "post_oov": post_oov,
        "left_shape": left_shape,
        "right_shape": right_shape,
        "left_marker": least(left, len(MARKERS)),
        "right_marker": least(right, len(MARKERS)),
        "left_pairs": left_pairs,
        "right_pairs": right_pairs,
        "to_left_pairs": to_left_pairs,
        "to_right_pairs": to_right_pairs,
        "inner_pairs": inner_pairs * several,
        "inner_fit": ZERO + inner_fit * several,
        "left_fit": ZERO + left_fit,
        "right_fit": ZERO + right_fit,
        "to_left_fit": ZERO + to_left_fit,
        "to_right_fit": ZERO + to_right_fit,
        "to_cluster_fit": ZERO + to_cluster_fit,
        "to_fit": ZERO + to_fit,
        "cluster_gain": ZERO + to_cluster_fit - own_cluster_fit,
        "fit_gain": ZERO + fit_gain,
        "pairs_gain": ZERO + to_left_pairs + to_right_pairs - left_pairs - right_pairs,
        "fit_lag": to_fit,
        "odds_here": odds + fit_gain // 2,
        "least_gain": ZERO + least(to_left_fit - left_fit, to_right_fit - right_fit),
        "keeps_case": to_case == shape + 1,
    }


_FORMULAS = Formulas(_formulas, CONTEXT_FEATURES)
