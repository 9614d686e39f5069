"""Asks the context model how well each word, as written and in each reading, suits its post."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unslang.engine.drafts import INFORMAL, Use
from unslang.engine.formulas import Formulas, Numbers, Table, least, most, table_of
from unslang.engine.words import Candidate
from unslang.pack.columns import COLUMNS, CONTEXT_FEATURES, MODEL_FEATURES, ZERO
from unslang.pack.context import NAME, REACH, ContextModel
from unslang.pack.lexicon import Stat
from unslang.pack.pack import Pack

_NO_WINDOW = [0] * 2 * REACH
_FIXED = np.array([COLUMNS["odds"], COLUMNS["channel"], COLUMNS["usage"] - len(CONTEXT_FEATURES)])
"""Places in `Candidate.features`, which lacks those of the context."""
# From the left, from the right and from both sides: for the word, the candidate and any name.
_OWN_FIRST, _OWN_LAST, _FIRST, _LAST, _NAME = range(5)
_ASKED = np.array([[_OWN_FIRST, _OWN_LAST, _OWN_FIRST], [_FIRST, _LAST, _FIRST], [_NAME, _NAME, _NAME]])


def model_features(
    pack: Pack,
    model: ContextModel,
    uses: Sequence[Use],
    owners: NDArray[np.intp],
    candidates: Sequence[Candidate],
    fixed: NDArray[np.uint8],
    sides: Table,
) -> Table:
    """For each candidate, `owners` has the place of its use, `fixed` its features, `sides` its neighbours."""
    marked = [use.window or _NO_WINDOW for use in uses]
    windows = table_of(marked).T % INFORMAL
    counts = table_of([(own is not _NO_WINDOW, own.count(0), sum(own) // INFORMAL) for own in marked])
    informality = np.add.reduce(model.arrays["informality"].take(windows), 1, np.int64)
    name = model.ids[NAME]
    ids = table_of([(*candidate.context_ids, name) for candidate in candidates])
    expected = model.expectations(windows.reshape(-1, 2, REACH)).take(owners, 1)
    return _FORMULAS.apply(
        ids,
        model.lifts(expected, ids.take(_ASKED, 0)).reshape(_ASKED.size, -1),
        np.concatenate((counts, informality[None])).take(owners, 1),
        fixed.take(_FIXED, 1).T,
        pack.table.stats[sides, Stat.TITLE_SHARE],
    )


def _formulas(
    ids: Numbers, lifts: Numbers, window: Numbers, fixed: Numbers, title_shares: Numbers
) -> dict[str, Any]:
    own_first, own_last, first, last, _ = ids
    in_context, edges, informal_words, informality = window
    own_left, own_right, own, to_left, to_right, to, _, _, name = [lift * in_context for lift in lifts]
    odds, channel, usage = fixed
    # Several words are judged by their ends.
    own += (own_first != own_last) * (own_left + own_right - own)
    to += (first != last) * (to_left + to_right - to)
    usage_here = (usage > 0) * (usage + to - own)
    return {
        "in_context": in_context,
        "own_lift": ZERO + own,
        "name_lift": ZERO + name,
        "to_lift": ZERO + to,
        "to_least_lift": ZERO + least(to_left, to_right),
        "lift_gain": ZERO + to - own,
        "left_lift_gain": ZERO + to_left - own_left,
        "right_lift_gain": ZERO + to_right - own_right,
        "least_lift_gain": ZERO + least(to_left - own_left, to_right - own_right),
        "name_gain": ZERO + to - name,
        "odds_in_context": odds + to - most(own, name),
        "channel_in_context": channel + to,
        "context_lag": channel + to,
        "usage_here": usage_here,
        "usage_lag": usage_here,
        "informality": ZERO + informality * 4 // (2 * REACH - edges + 1),
        "informal_words": informal_words,
        "left_title_share": title_shares[0],
        "right_title_share": title_shares[1],
    }


_FORMULAS = Formulas(_formulas, MODEL_FEATURES)
