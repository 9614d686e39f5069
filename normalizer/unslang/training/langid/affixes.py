"""Guesses a new word's language from its affixes."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from unslang.language.model import affixes_of

Floats = NDArray[np.float32]


class AffixModel:
    """Multinomial logistic regression from a word's affixes to its language."""

    def __init__(self, samples: list[dict[str, float]]) -> None:
        """Takes weighted words for each language. The languages count equally, whatever their size."""
        words = [word for sample in samples for word in sample]
        seen = Counter(feature for word in words for feature in enumerate(affixes_of(word)))
        self.features = sorted(feature for feature, count in seen.items() if count >= 15 and feature[1])
        self._rows = {feature: row for row, feature in enumerate(self.features)}
        # The last row serves features that are too rare to keep, and stays zero.
        self.weights = np.zeros((len(self.features) + 1, len(samples)), np.float32)
        labels = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
        shares = [np.array(list(sample.values()), np.float32) for sample in samples]
        importance = np.concatenate([20_000 * share / share.sum() for share in shares])
        self._fit(self._encode(words), labels, importance)

    def _encode(self, words: list[str]) -> NDArray[np.int64]:
        return np.array([[self._rows.get(f, -1) for f in enumerate(affixes_of(word))] for word in words])

    def _predict(self, rows: NDArray[np.int64]) -> Floats:
        odds = np.exp(sum(self.weights[column] for column in rows.T))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)

    def _fit(self, rows: NDArray[np.int64], labels: NDArray[np.int64], importance: Floats) -> None:
        """Adagrad, with a pull towards zero."""
        squares = np.ones_like(self.weights)
        order = np.random.default_rng(0).permutation(len(rows))
        batches = np.array_split(order, 20)
        for batch in batches * 8:
            errors = self._predict(rows[batch])
            errors[np.arange(len(batch)), labels[batch]] -= 1
            errors *= importance[batch, None]
            gradient = self.weights * np.float32(2 / len(batches))
            for column in rows[batch].T:
                np.add.at(gradient, column, errors)
            squares += gradient**2
            self.weights -= 0.5 * gradient / np.sqrt(squares)
            self.weights[-1] = 0

    def probabilities(self, words: list[str]) -> Floats:
        return self._predict(self._encode(words))
