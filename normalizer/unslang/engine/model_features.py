"""Asks the context model how well each word, as written and in each reading, suits its post."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.engine.drafts import INFORMAL, Use
from unslang.pack.columns import COLUMNS, ZERO
from unslang.pack.context import NAME, REACH, ContextModel
from unslang.pack.lexicon import Stat
from unslang.pack.pack import Pack

Numbers = NDArray[np.int64]


def model_features(
    pack: Pack, model: ContextModel, uses: Sequence[Use], sizes: Numbers, rows: NDArray[np.uint8]
) -> dict[str, Numbers]:
    """By name, a value for each of `rows`, which hold the features that don't depend on the model."""
    marked = np.array([use.window or [0] * 2 * REACH for use in uses])
    windows = marked % INFORMAL
    ids = np.array([candidate.context_ids for use in uses for candidate in use.candidates]).T
    own_first, own_last, first, last = ids
    expected = model.expectations(windows.reshape(-1, 2, REACH)).repeat(sizes, axis=1)
    name = np.full_like(first, model.ids[NAME])
    # From the left, from the right and from both sides: for the word, the candidate and any name.
    asked = np.array([[own_first, own_last, own_first], [first, last, first], [name, name, name]])
    in_context = np.array([bool(use.window) for use in uses]).repeat(sizes)
    (own_left, own_right, own), (to_left, to_right, to), (_, _, name) = (
        model.lifts(expected, asked) * in_context
    )
    # Several words are judged by their ends.
    own = np.where(own_first == own_last, own, own_left + own_right)
    to = np.where(first == last, to, to_left + to_right)

    def column(feature: str) -> Numbers:
        return rows[:, COLUMNS[feature]].astype(np.int64)

    def lag(values: Numbers) -> Numbers:
        behind: Numbers = values - np.maximum.reduceat(values, sizes.cumsum() - sizes).repeat(sizes)
        return behind

    gain, usage = to - own, column("usage")
    usage_here = np.where(usage > 0, usage + gain, 0)
    informality = model.arrays["informality"][windows].sum(axis=1) * 4 // ((windows > 0).sum(axis=1) + 1)
    sides = np.array([(use.left.row, use.right.row) for use in uses]).repeat(sizes, axis=0).T
    left_title_share, right_title_share = pack.table.stats[sides, Stat.TITLE_SHARE]
    return {
        "in_context": in_context,
        "own_lift": ZERO + own,
        "name_lift": ZERO + name,
        "to_lift": ZERO + to,
        "to_least_lift": ZERO + np.minimum(to_left, to_right),
        "lift_gain": ZERO + gain,
        "left_lift_gain": ZERO + to_left - own_left,
        "right_lift_gain": ZERO + to_right - own_right,
        "least_lift_gain": ZERO + np.minimum(to_left - own_left, to_right - own_right),
        "name_gain": ZERO + to - name,
        "odds_in_context": column("odds") + to - np.maximum(own, name),
        "channel_in_context": column("channel") + to,
        "context_lag": ZERO + lag(column("channel") + to),
        "usage_here": usage_here,
        "usage_lag": ZERO + lag(usage_here),
        "informality": ZERO + informality.repeat(sizes),
        "informal_words": (marked >= INFORMAL).sum(axis=1).repeat(sizes),
        "left_title_share": left_title_share,
        "right_title_share": right_title_share,
    }
