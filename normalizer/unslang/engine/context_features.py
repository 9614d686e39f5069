"""Describes how well each candidate suits its post, for a whole batch at once. Training shares this code."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from unslang.casing import LOWER, UPPER
from unslang.engine.drafts import Use
from unslang.engine.model_features import model_features
from unslang.pack.columns import COLUMNS, CONTEXT_FEATURES, MODEL_FEATURES, SIGNED_FEATURES, ZERO
from unslang.pack.ngrams import MARKERS
from unslang.pack.pack import Pack

_POST_CASES: dict[int | None, int] = {LOWER: 0, UPPER: 2}
_context_columns, _model_columns = itemgetter(*CONTEXT_FEATURES), itemgetter(*MODEL_FEATURES)
_FIRST_COLUMN = COLUMNS[CONTEXT_FEATURES[0]]
_ZEROS = np.array([ZERO * (name in SIGNED_FEATURES) for name in CONTEXT_FEATURES])


def feature_rows(pack: Pack, uses: Sequence[Use]) -> NDArray[np.uint8]:
    """A row of `FEATURES` for each candidate of each use. Every use must have a candidate."""
    sizes = np.array([len(use.candidates) for use in uses])
    candidates = [candidate for use in uses for candidate in use.candidates]
    fixed = np.frombuffer(b"".join([each.features for each in candidates]), np.uint8)
    fixed = fixed.reshape(len(candidates), -1)
    word, first, last = _columns([candidate.rows for candidate in candidates])
    contexts = _columns([*map(_context, uses)]).repeat(sizes, axis=1)
    shape, post_case, post_oov, left, left_shape, right, right_shape, closes = contexts

    # Five pairs: the word with each neighbour, the candidate with each, and the candidate's own two ends.
    # They share one look-up, since on a single post the number of calls is the whole cost.
    never = closes * 0
    measures = pack.bigrams.fit(
        np.concatenate((left, word, left, last, first)),
        np.concatenate((word, right, first, right, last)),
        np.concatenate((never, closes, never, closes, never)),
    )
    pairs, cluster_fits, fits = (measure.reshape(5, -1) for measure in measures)
    left_pairs, right_pairs, to_left_pairs, to_right_pairs, inner_pairs = pairs
    left_fit, right_fit, to_left_fit, to_right_fit, inner_fit = fits
    own_cluster_fit, to_cluster_fit = cluster_fits[0] + cluster_fits[1], cluster_fits[2] + cluster_fits[3]
    to_fit = to_left_fit + to_right_fit
    fit_gain = to_fit - left_fit - right_fit
    several = first != last
    features = {
        "shape": shape,
        "post_case": post_case,
        "post_oov": post_oov,
        "left_shape": left_shape,
        "right_shape": right_shape,
        "left_marker": np.minimum(left, len(MARKERS)),
        "right_marker": np.minimum(right, len(MARKERS)),
        "left_pairs": left_pairs,
        "right_pairs": right_pairs,
        "to_left_pairs": to_left_pairs,
        "to_right_pairs": to_right_pairs,
        "inner_pairs": inner_pairs * several,
        "inner_fit": inner_fit * several,
        "left_fit": left_fit,
        "right_fit": right_fit,
        "to_left_fit": to_left_fit,
        "to_right_fit": to_right_fit,
        "to_cluster_fit": to_cluster_fit,
        "to_fit": to_fit,
        "cluster_gain": to_cluster_fit - own_cluster_fit,
        "fit_gain": fit_gain,
        "pairs_gain": to_left_pairs + to_right_pairs - left_pairs - right_pairs,
        "fit_lag": to_fit - np.maximum.reduceat(to_fit, sizes.cumsum() - sizes).repeat(sizes),
        "odds_here": fit_gain // 2 + fixed[:, COLUMNS["odds"]] - ZERO,
        "least_gain": np.minimum(to_left_fit - left_fit, to_right_fit - right_fit),
        "keeps_case": fixed[:, COLUMNS["to_case"]] == shape + 1,
    }
    columns = np.array(_context_columns(features)).T + _ZEROS
    basic, of_prose = fixed[:, :_FIRST_COLUMN], fixed[:, _FIRST_COLUMN:]
    rows = np.concatenate((basic, _bytes(columns), of_prose), axis=1)
    if pack.context is None:
        return rows
    of_model = _model_columns(model_features(pack, pack.context, uses, sizes, rows))
    return np.concatenate((rows, _bytes(np.array(of_model).T)), axis=1)


def _bytes(values: NDArray[np.int64]) -> NDArray[np.uint8]:
    return values.clip(0, 255).astype(np.uint8)


def _context(use: Use) -> tuple[int, ...]:
    post, left, right = use.post, use.left, use.right
    post_case, post_oov = _POST_CASES.get(post.shape, 1), 100 * post.nonstandard // (post.words + 2)
    return use.shape, post_case, post_oov, left.row, left.shape, right.row, right.shape, use.closes


def _columns(rows: Sequence[tuple[int, ...]]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(len(rows), -1).T
