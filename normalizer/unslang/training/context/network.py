"""Trains the context model's network to tell a gap's word from the words of other gaps."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from unslang.pack.context import MOST_EXPECTED, MOST_HIDDEN, NEAR, REACH, Floats, Ids

WIDTH, HIDDEN = 64, 384
RIVALS, GROUPS = 512, 2
"""A batch is some groups of gaps, each from one kind of text. A gap's rivals are its group's other words."""
QUARTER_BITS = 4 / np.log(2)
"""In a nat."""

_ONE_SIDED = 0.08
"""How often each side is hidden, so that the other can be asked alone."""
_STEADY = 0.1
"""Pulls the rivals' mean odds towards 1, so that a lift means the same in every gap."""
_TOKEN_RATE, _LAYER_RATE = 0.2, 0.0025

Batch = tuple[Ids, Ids]
"""Windows, and the words in their gaps."""


def _summing(places: Ids, size: int) -> sparse.csc_array:
    """A matrix that adds each row of what it multiplies into its place."""
    return sparse.csc_array(
        (np.ones(len(places), np.float32), places, np.arange(len(places) + 1)), shape=(size, len(places))
    )


class _Embedding:
    """A token's vector is its own plus its class's, which is nearly all that a rare word has."""

    def __init__(self, classes: Ids, width: int, spread: float, random: np.random.Generator) -> None:
        self._classes = classes
        self._own = random.standard_normal((len(classes), width), np.float32) * np.float32(spread)
        self._squares = np.full(len(classes), 0.03, np.float32)

    def vectors(self, ids: Ids) -> Floats:
        vectors: Floats = self._own[ids] + self._own[self._classes[ids]]
        return vectors

    def update(self, ids: Ids, gradients: Floats, rate: float) -> None:
        """Adagrad, with one step size a row. `ids` are distinct."""
        classes, places = np.unique(self._classes[ids], return_inverse=True)
        for rows, change in ((ids, gradients), (classes, _summing(places, len(classes)) @ gradients)):
            self._squares[rows] += np.einsum("ij,ij->i", change, change) / change.shape[1]
            self._own[rows] -= change * (np.float32(rate) / np.sqrt(self._squares[rows]))[:, None]


class Layer:
    def __init__(self, values: Floats) -> None:
        self.values, self._mean, self._squares = values, np.zeros_like(values), np.zeros_like(values)

    def update(self, gradients: Floats, rate: float) -> None:
        """Adam. The caller's slow start stands in for its bias correction."""
        self._mean += 0.1 * (gradients - self._mean)
        self._squares += 0.01 * (gradients * gradients - self._squares)
        self.values -= rate * self._mean / (np.sqrt(self._squares) + 1e-6)


class Network:
    def __init__(self, classes: Ids) -> None:
        """`classes` has, for each token, the token of its class."""
        self._random = random = np.random.default_rng(0)
        self._size = len(classes)
        self._inputs = _Embedding(classes, WIDTH, 0.05, random)
        self._outputs = _Embedding(classes, WIDTH + 1, 0.02, random)  # The last number is the token's bias.
        side = (NEAR + 1) * WIDTH
        self._first = Layer(random.standard_normal((2, side, HIDDEN), np.float32) / side**0.5)
        self._first_bias = Layer(np.zeros(HIDDEN, np.float32))
        self._second = Layer(random.standard_normal((HIDDEN, WIDTH), np.float32) / HIDDEN**0.5)

    def learn(self, windows: Ids, words: Ids, pace: float) -> float:
        """Take one step, at `pace` times the full rate. Returns the words' mean lift, in nats."""
        size = len(words)
        ids, reading = self._reading(windows, self._random.random(size))
        sides = (reading @ self._inputs.vectors(ids)).reshape(size, -1)
        first = self._first.values.reshape(-1, HIDDEN)
        hidden = np.maximum(sides @ first + self._first_bias.values, 0)
        expected = np.ones((GROUPS, RIVALS, WIDTH + 1), np.float32)
        expected[..., :WIDTH] = (hidden @ self._second.values).reshape(GROUPS, RIVALS, -1)
        outputs = self._outputs.vectors(words).reshape(GROUPS, RIVALS, -1)

        # Each gap's lift for each word of its group becomes, in place, the gradient of a softmax's loss.
        errors = expected @ outputs.mT
        own = np.einsum("gii->gi", errors)
        lifts = own.copy()
        np.exp(errors.clip(None, 30, out=errors), out=errors)
        totals = errors.sum(axis=2)
        excess = np.log(totals / RIVALS)
        errors *= ((1 + 2 * _STEADY * excess) / totals)[..., None]
        own -= 1

        by_expected = (errors @ outputs).reshape(size, -1)[:, :WIDTH]
        by_hidden = by_expected @ self._second.values.T
        by_hidden *= hidden > 0
        by_sides = (by_hidden @ first.T).reshape(-1, WIDTH)
        distinct, places = np.unique(words, return_inverse=True)
        by_outputs = _summing(places, len(distinct)) @ (errors.mT @ expected).reshape(size, -1)
        self._outputs.update(distinct, by_outputs, pace * _TOKEN_RATE)
        self._inputs.update(ids, reading.T @ by_sides, pace * _TOKEN_RATE)
        self._second.update(hidden.T @ by_expected, pace * _LAYER_RATE)
        self._first_bias.update(by_hidden.sum(axis=0), pace * _LAYER_RATE)
        self._first.update((sides.T @ by_hidden).reshape(2, -1, HIDDEN), pace * _LAYER_RATE)
        return float((lifts - excess).mean())

    def _reading(self, windows: Ids, chances: NDArray[np.float64]) -> tuple[Ids, sparse.csr_array]:
        """The distinct tokens, and a matrix that makes their vectors into each side's near ones and mean."""
        tokens = np.concatenate((windows[..., :NEAR], windows), axis=2)
        shown = np.stack((chances > _ONE_SIDED, chances < 1 - _ONE_SIDED), axis=1)
        weights = shown[..., None] * np.array([1] * NEAR + [1 / 4] * REACH, np.float32)
        used = np.zeros(self._size, bool)
        used[windows] = True
        ids = np.flatnonzero(used)
        starts = np.cumsum([0, *([1] * NEAR + [REACH]) * 2 * len(windows)])
        columns = (used.cumsum() - 1)[tokens.ravel()]
        return ids, sparse.csr_array((weights.ravel(), columns, starts), shape=(len(starts) - 1, len(ids)))

    def quantized(self, samples: Iterable[Ids]) -> dict[str, NDArray[np.generic]]:
        """The arrays of a `ContextModel`. The sample windows show how large each layer's outputs get."""
        every = np.arange(self._size)
        inputs, outputs = self._inputs.vectors(every), self._outputs.vectors(every)
        windows = np.concatenate(list(samples))
        ids, reading = self._reading(windows, np.full(len(windows), 0.5))
        sides = (reading @ inputs[ids]).reshape(len(windows), -1)
        hidden = np.maximum(sides @ self._first.values.reshape(-1, HIDDEN) + self._first_bias.values, 0)
        hidden_unit, expected_unit = (
            _unit(hidden, MOST_HIDDEN),
            _unit(hidden @ self._second.values, MOST_EXPECTED),
        )
        exact = {"inputs": inputs, "outputs": outputs[:, :WIDTH], "first": self._first.values}
        exact["second"] = self._second.values
        unit = {name: _unit(values, 127) for name, values in exact.items()}
        sum_unit = unit["inputs"] * unit["first"]
        scales = (
            sum_unit / hidden_unit,
            hidden_unit * unit["second"] / expected_unit,
            expected_unit * unit["outputs"] * QUARTER_BITS,
        )
        return {
            **{name: np.rint(exact[name] / unit[name]).clip(-127, 127).astype(np.int8) for name in exact},
            # With half a unit more, rounding the hidden layer down rounds it to the nearest.
            "first_bias": np.rint((self._first_bias.values + hidden_unit / 2) / sum_unit).astype(np.int32),
            "biases": np.rint(outputs[:, WIDTH] * QUARTER_BITS).clip(-127, 127).astype(np.int8),
            "scales": np.array(scales, np.float32),
        }


def _unit(values: Floats, most: int) -> float:
    """What 1 stands for, if all but the wildest values are to fit within `most`."""
    return float(np.quantile(np.abs(values), 0.99999)) / most
