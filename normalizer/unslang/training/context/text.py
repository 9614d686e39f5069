"""A large text as arrays of numbers, so that each distinct chunk is tokenized only once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from unslang.casing import NOT_A_WORD, lower, shape_of
from unslang.pack.context import EDGE, sign_token
from unslang_filters import WORD_KINDS, tokenize

Numbers = NDArray[np.int32]
Spelt = tuple[str, int]
"""A folded word and its letter case, or a `sign_token` and `NOT_A_WORD`."""

_BETWEEN_LINES = ""


def expand(numbers: Numbers, meanings: Sequence[Sequence[int]]) -> Numbers:
    """Put each number's meaning, which may be several numbers, in its place."""
    flat = np.fromiter(chain.from_iterable(meanings), np.int32)
    sizes = np.array([*map(len, meanings)], np.int32)
    starts, own_sizes = sizes.cumsum(dtype=np.int32) - sizes, sizes[numbers]
    places = (starts[numbers] - (own_sizes.cumsum(dtype=np.int32) - own_sizes)).repeat(own_sizes)
    expanded: Numbers = flat[places + np.arange(len(places), dtype=np.int32)]
    return expanded


class Text:
    """`tokens` are places in `types`. Type 0 is the edge, which stands before and after each line."""

    def __init__(self, lines: Iterable[str]) -> None:
        chunks: dict[str, int] = defaultdict(count().__next__)
        split = chain(
            [_BETWEEN_LINES], chain.from_iterable((*line.split(), _BETWEEN_LINES) for line in lines)
        )
        numbers = np.fromiter(map(chunks.__getitem__, split), np.int32)
        types: dict[Spelt, int] = defaultdict(count().__next__)
        self.tokens = expand(numbers, [[types[each] for each in _spelt(chunk)] for chunk in chunks])
        self.types = list(types)


def _spelt(chunk: str) -> list[Spelt]:
    if chunk == _BETWEEN_LINES:
        return [(EDGE, NOT_A_WORD)]
    return [
        (lower(clean), shape_of(clean)) if kind in WORD_KINDS else (sign_token(kind, clean), NOT_A_WORD)
        for kind, _, _, clean in tokenize(chunk)
        if kind != "space"
    ]
