"""Fits the weights: a logistic regression in which a word's guesses compete with leaving it as it is."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.engine.disguises.weights import TENFOLD
from unslang.training.disguises.examples import Example

_STEPS, _RATE = 600, 0.08
_SHARED_PULL, _OWN_PULL = 0.05, 0.7
"""How strongly weights are drawn to zero: those that all kinds share, and each kind's departure from them."""

Floats = NDArray[np.float64]
Places = NDArray[np.intp]


def fit(
    labelled: Sequence[Example],
    shares: Sequence[float],
    unlabelled: Sequence[Example],
    rates: Mapping[str, float],
) -> dict[str, dict[str, int]]:
    """`shares` weigh the labelled examples. `rates` give, by kind, the share of disguises in the others."""
    examples = [*labelled, *unlabelled]
    guesses = [guess for example in examples for guess in example.guesses]
    kinds, kind_of = np.unique([kind for _, kind, _ in guesses], return_inverse=True)
    names = sorted({name for _, _, traits in guesses for name in traits})
    values = np.array([[traits.get(name, 0) for name in names] for _, _, traits in guesses], np.float64)
    scales = np.sqrt((values**2).sum(axis=0) / (values != 0).sum(axis=0).clip(1)).clip(1)
    rows = [(kind_of == kind).nonzero()[0] for kind in range(len(kinds))]
    blocks = [values[own] / scales for own in rows]
    owner = np.arange(len(examples)).repeat([len(each.guesses) for each in examples])
    targets = np.array([to == each.meant for each in examples for to, _, _ in each.guesses], np.float64)
    share = np.array([*shares, *[1.0] * len(unlabelled)])[owner]
    open_rows = {
        kind: own[owner[own] >= len(labelled)] for kind, own in zip(kinds, rows, strict=True) if kind in rates
    }

    weights = np.zeros((len(kinds) + 1, len(names)))  # A row for each kind, and one that they share.
    pulls = np.array([*[_OWN_PULL] * len(kinds), _SHARED_PULL])[:, None]
    mean, square, scores = np.zeros_like(weights), np.zeros_like(weights), np.zeros(len(guesses))
    for step in range(1, _STEPS + 1):
        for own, block, row in zip(rows, blocks, weights[:-1] + weights[-1], strict=True):
            scores[own] = block @ row
        odds = np.exp(scores.clip(-30, 30))
        for kind, own in open_rows.items():
            targets[own] = _chances_at_rate(odds[own], owner[own], rates[kind])
        errors = share * (_chances(odds, owner) - targets)
        slopes = [errors[own] @ block for own, block in zip(rows, blocks, strict=True)]
        slope = np.vstack((slopes, np.sum(slopes, axis=0))) + pulls * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2  # Adam
        weights -= _RATE * (1 - step / _STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)

    whole = np.rint((weights[:-1] + weights[-1]) / scales * TENFOLD / np.log(10)).astype(int).tolist()
    return {
        str(kind): {
            name: weight for name, weight, used in zip(names, row, block.any(axis=0), strict=True) if used
        }
        for kind, row, block in zip(kinds, whole, blocks, strict=True)
    }


def _chances(odds: Floats, owner: Places) -> Floats:
    """`owner` gives each guess's example."""
    return odds / (1 + np.bincount(owner, odds)[owner])


def _chances_at_rate(odds: Floats, owner: Places, rate: float) -> Floats:
    """Stands in for labels: the odds are scaled until that share of the examples is taken for disguises."""
    wanted, low, high = rate * len(np.unique(owner)), -30.0, 30.0
    while high - low > 0.01:
        middle = (low + high) / 2
        chances = _chances(odds * np.exp(middle), owner)
        low, high = (middle, high) if chances.sum() < wanted else (low, middle)
    return chances
