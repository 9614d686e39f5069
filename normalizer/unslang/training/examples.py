"""Turns labelled posts into rows for the ranker, by reading them just as the normalizer will."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from unslang.casing import CAPITAL, TITLE, lower, shape_of
from unslang.dictionary import Dictionary
from unslang.engine.batch import Engine
from unslang.engine.context_features import feature_rows
from unslang.engine.drafts import Use
from unslang.engine.features import LABEL_CODES
from unslang.options import MAX_TEXT_LENGTH, Options
from unslang.pack.columns import BASIC_FEATURES, COLUMNS, FEATURES, ZERO
from unslang.pack.lexicon import finished
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.evaluation import is_left_out

_USES_AT_ONCE = 5000
_HEAVIEST = 2.0
_FAR_BETTER = 16
"""In quarter bits: sixteen times as likely in its context."""
_PLAINLY_MEANT = 24
"""Odds of 64 to 1, by what raw posts mean by a form and by its context."""


@dataclass(frozen=True)
class Examples:
    rows: NDArray[np.uint8]
    right: NDArray[np.bool_]
    weights: NDArray[np.float64]
    uses: NDArray[np.int64]
    """For each row, the number of the use whose candidate it describes."""

    def without(self, unwanted: NDArray[np.bool_]) -> "Examples":
        kept = ~unwanted
        return Examples(self.rows[kept], self.right[kept], self.weights[kept], self.uses[kept])


def in_lower_case(post: LabelledPost) -> LabelledPost:
    return [(lower(raw), to and lower(to)) for raw, to in post]


def alone(posts: Sequence[LabelledPost]) -> list[LabelledPost]:
    """Each labelled word as a post of its own, which is how `suggest` shows it to the ranker."""
    return [[(raw.rstrip(".,!?"), to.rstrip(".,!?"))] for post in posts for raw, to in post if to]


def uses_in(pack: Pack, texts: Sequence[str]) -> list[Use]:
    """Those that the ranker would be asked about."""
    engine = Engine(Options(lang=pack.manifest.lang), Dictionary(), [pack])
    _, found = engine.prepare([text[:MAX_TEXT_LENGTH] for text in texts], [None] * len(texts))
    return [use for use in chain.from_iterable(found.values()) if use.candidates]


def examples(
    pack: Pack, posts: Sequence[LabelledPost], masses: Mapping[tuple[str, str], float] | None = None
) -> Examples:
    """`pack` must not have learned from `posts`, or its counts give the answers away.

    `masses` gives the weight that all examples of a word and its right reading share. Otherwise each has 1.
    """
    posts = [post for post in posts if any(to is not None for _, to in post)]
    uses, right, pairs = [], [], []
    for use in uses_in(pack, [" ".join(raw for raw, _ in post) for post in posts]):
        if (answers := _answers(pack, posts[use.post.place], use)) is not None:
            uses.append(use)
            right += answers
            pairs.append(
                (use.word.key, use.candidates[answers.index(True)].to if any(answers) else use.word.key)
            )
    times = Counter(pairs)
    weights = [1 if masses is None else min(masses.get(pair, 0) / times[pair], _HEAVIEST) for pair in pairs]
    numbers = np.arange(len(uses)).repeat([len(use.candidates) for use in uses])
    blocks = [feature_rows(pack, uses[at : at + _USES_AT_ONCE]) for at in range(0, len(uses), _USES_AT_ONCE)]
    empty = np.zeros((0, len(FEATURES if pack.context else BASIC_FEATURES)), np.uint8)
    return Examples(
        np.concatenate([empty, *blocks]), np.array(right, bool), np.array(weights, float)[numbers], numbers
    )


def without_unmarked_typos(pack: Pack, found: Examples) -> Examples:
    """A corpus leaves many typing errors and short forms as they are, which must not teach the ranker to."""
    if pack.context is None:
        return found

    def column(name: str) -> NDArray[np.uint8]:
        return found.rows[:, COLUMNS[name]]

    is_no_word = (column("length") > 3) & (column("edited") == 0) & (column("standing") == 0)
    is_usually_short = (column("length") > 2) & (column("usage") > ZERO)
    is_a_slip = (column("slip") > 0) & (is_no_word | is_usually_short)
    is_listed_as_wrong = is_usually_short & (column("label") == LABEL_CODES["fix"])
    is_kept = ~np.isin(found.uses, found.uses[found.right])
    fits_far_better = column("lift_gain") > ZERO + _FAR_BETTER
    is_plainly_meant = column("usage_here") > ZERO + _PLAINLY_MEANT
    plain = is_kept & (is_a_slip | is_listed_as_wrong | is_plainly_meant) & fits_far_better
    return found.without(np.isin(found.uses, found.uses[plain]))


def _answers(pack: Pack, post: LabelledPost, use: Use) -> list[bool] | None:
    """Whether each candidate is right, if the post's labels tell."""
    text, starts = use.post.text, [0, *accumulate(len(raw) + 1 for raw, _ in post)]
    first, last = (bisect_right(starts, position) - 1 for position in (use.start, use.end - 1))
    tokens = post[first : last + 1]
    if any(to is None or is_left_out(pack, raw, to) for raw, to in tokens):
        return None
    wanted = " ".join(to if to == lower(raw) else finished(to, pack.forms) for raw, to in tokens if to)
    before, after = text[starts[first] : use.start], text[use.end : starts[last + 1] - 1]
    shape = shape_of(wanted[len(before) :].split(" ")[0])
    return [
        lower(before + candidate.to + after).strip("'") == lower(wanted).strip("'")
        if candidate.shape is None
        else candidate.shape == (TITLE if shape == CAPITAL else shape)
        for candidate in use.candidates
    ]
