"""How well two words go together: pair counts from posts, backed off to word clusters."""

import numpy as np
from numpy.typing import NDArray

MARKERS = ("<unknown>", "<edge>", "<stop>", "<pause>", "<mention>", "<number>", "<other>")
"""The first rows of a word table: what stands for a neighbour that is not a word of the table."""
UNKNOWN, EDGE, STOP, PAUSE, MENTION, NUMBER, OTHER = range(len(MARKERS))

OPENERS = (EDGE, STOP, MENTION)
"""What comes before a sentence."""
CLOSERS = (EDGE, STOP, PAUSE)
"""What comes after a clause."""

CONTEXT_WORDS = 1 << 16
"""Only the words commonest in posts have pairs, so that a pair fits 32 bits."""

_ONE, _PRIOR_PAIRS = np.float32(1), np.float32(3)

Ids = NDArray[np.int64]


def pair_row(row: int) -> int:
    """The row under which a word's pairs are counted."""
    return row if row < CONTEXT_WORDS else UNKNOWN


def marker(kind: str, clean: str) -> int:
    """The row that stands for a token that is not a word."""
    if kind == "special":
        return STOP if clean[-1] in ".!?\N{HORIZONTAL ELLIPSIS}" else PAUSE
    if kind in ("number", "unit", "date"):
        return NUMBER
    return MENTION if kind == "mention" else OTHER


def octaves(values: NDArray[np.float32]) -> Ids:
    """About 8 * log2(value), read from the float's bits: `np.log` differs between machines."""
    logarithms: Ids = np.subtract(values.view(np.int32) >> 20, 127 * 8, dtype=np.int64)
    return logarithms


class Bigrams:
    """`pairs` are sorted `left << 16 | right`; `affinity` is how far above chance two clusters meet.

    `closing` is, in `octaves`, how much the first of two clusters adds to the odds that a clause ends
    after the second: `you're late` ends one, and `your late` doesn't.
    """

    def __init__(
        self,
        pairs: NDArray[np.uint32],
        counts: NDArray[np.uint16],
        totals: NDArray[np.uint32],
        clusters: NDArray[np.uint8],
        affinity: NDArray[np.float32],
        closing: NDArray[np.int8],
    ) -> None:
        self.pairs, self.counts, self.totals = pairs, counts, totals
        self.clusters, self.affinity, self.closing = clusters, affinity, closing
        self._shares = totals.astype(np.float32) / np.float32(max(int(totals.sum()), 1))

    def fit(self, left: Ids, right: Ids, closes: Ids) -> Ids:
        """Three arrays in `octaves`: each pair's count, its clusters' affinity, and its own.

        A pair too rare to judge gets the affinity of its clusters.
        `closes` is 1 where a clause ends after the pair.
        """
        keys = (left << 16 | right).astype(np.uint32)
        places = self.pairs.searchsorted(keys)
        # The last pair is a sentinel, so that every place is in range.
        counts = self.counts.take(places) * (self.pairs.take(places) == keys)
        clusters = self.clusters.take(left), self.clusters.take(right)
        prior = self.affinity[clusters]
        expected = self.totals.take(left).astype(np.float32) * self._shares.take(right)
        affinity = (counts + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS / prior)
        measures = octaves(np.array((counts + _ONE, prior, affinity)))
        measures[1:] += self.closing[clusters] * closes
        return measures
