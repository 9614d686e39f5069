"""How much a sequence of sounds looks like a word of the language: an n-gram model."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from unslang.transliteration.network import Floats, Integers
from unslang.transliteration.scripts import SOUNDS

ORDER = 7
STEPS = 8
"""Log-probabilities are stored as whole numbers of 1/STEPS."""
_START, _END = bytes([SOUNDS - 2]), bytes([SOUNDS - 1])
FEATURES = ("network", "ngrams", "length")


class SpellingModel(NamedTuple):
    """A back-off model. An n-gram's key is its sounds as digits to the base `SOUNDS`, and keys are sorted."""

    keys: Integers
    scores: Integers
    backoffs: Integers

    def log_probabilities(self, keys: Integers) -> Floats:
        """Of each n-gram's last sound, given those before it."""
        keys = keys.copy()
        scores = np.zeros(len(keys))
        pending = np.arange(len(keys))
        for order in range(ORDER, 0, -1):
            # Near a word's start there is no n-gram this long.
            due = keys[pending] >= SOUNDS ** (order - 1)
            rows = pending[due]
            places, seen = find(self.keys, keys[rows])
            scores[rows[seen]] += self.scores[places[seen]]
            rows = rows[~seen]
            places, seen = find(self.keys, keys[rows] // SOUNDS)
            scores[rows[seen]] += self.backoffs[places[seen]]
            keys[rows] %= SOUNDS ** (order - 1)
            pending = np.concatenate([pending[~due], rows])
        scores[pending] += self.scores.min() if len(pending) else 0
        return scores / STEPS


def features(models: Iterable[SpellingModel], candidates: Sequence[dict[bytes, float]]) -> Floats:
    """A row of `FEATURES` for each candidate of each word, in order.

    A candidate may look like a word of any of the languages: names and loan words are spelled alike in all.
    """
    words = [sounds for found in candidates for sounds in found]
    network = [score for found in candidates for score in found.values()]
    grams, depths = ngrams(words)
    # A word's candidates share most of their n-grams, and sorted keys are found faster.
    keys, inverse = np.unique(grams[depths > 1], return_inverse=True)
    starts = np.flatnonzero(depths[depths > 1] == 2)
    totals = [np.add.reduceat(model.log_probabilities(keys)[inverse], starts) for model in models]
    return np.column_stack([network, np.logaddexp.reduce(totals), list(map(len, words))])


def ngrams(words: Iterable[bytes]) -> tuple[Integers, Integers]:
    """The key of the longest n-gram that ends at each sound and word edge, and its depth in the word."""
    sounds = np.frombuffer(b"".join([_START + word + _END for word in words]), np.uint8).astype(np.int64)
    places = np.arange(len(sounds))
    depths = places + 1 - np.maximum.accumulate(places * (sounds == _START[0]))
    keys = sounds.copy()
    for back in range(1, ORDER):
        keys += np.roll(sounds, back) * (depths > back) * SOUNDS**back
    return keys, depths


def find(ordered: Integers, keys: Integers) -> tuple[Integers, np.typing.NDArray[np.bool_]]:
    """Where each key is in a sorted array, and whether it is there at all."""
    places = np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)
    return places, ordered[places] == keys
