"""Turns labelled posts into rows for the ranker, by reading them just as the normalizer will."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from unslang.casing import CAPITAL, TITLE, lower, shape_of
from unslang.dictionary import Dictionary
from unslang.engine.batch import Engine
from unslang.engine.context_features import feature_rows
from unslang.options import Options
from unslang.pack.columns import FEATURES
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost
from unslang.training.evaluation import is_left_out


@dataclass(frozen=True)
class Examples:
    rows: NDArray[np.uint8]
    right: NDArray[np.bool_]


def in_lower_case(post: LabelledPost) -> LabelledPost:
    return [(lower(raw), to and lower(to)) for raw, to in post]


def examples(pack: Pack, posts: Sequence[LabelledPost]) -> Examples:
    """`pack` must not have learned from `posts`, or its counts give the answers away."""
    posts = [post for post in posts if any(to is not None for _, to in post)]
    engine = Engine(Options(lang=pack.manifest.lang), Dictionary(), [pack])
    _, found = engine.prepare([" ".join(raw for raw, _ in post) for post in posts], [None] * len(posts))
    uses, right = [], []
    for use in chain.from_iterable(found.values()):
        post, text = posts[use.post.place], use.post.text
        starts = [0, *accumulate(len(raw) + 1 for raw, _ in post)]
        first, last = (bisect_right(starts, position) - 1 for position in (use.start, use.end - 1))
        tokens = post[first : last + 1]
        if not use.candidates or any(to is None or is_left_out(pack, raw, to) for raw, to in tokens):
            continue
        wanted = " ".join(to for _, to in tokens if to)
        before, after = text[starts[first] : use.start], text[use.end : starts[last + 1] - 1]
        shape = shape_of(wanted[len(before) :].split(" ")[0])
        uses.append(use)
        for candidate in use.candidates:
            if candidate.shape is None:
                right.append(lower(before + candidate.to + after).strip("'") == lower(wanted).strip("'"))
            else:
                right.append(candidate.shape == (TITLE if shape == CAPITAL else shape))
    rows = feature_rows(pack, uses) if uses else np.zeros((0, len(FEATURES)), np.uint8)
    return Examples(rows, np.array(right, bool))
