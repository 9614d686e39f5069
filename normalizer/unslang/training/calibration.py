"""Makes a confidence mean what it says, by Platt's method.

The ranker learns mostly from staged examples, and only the corpus has words to change and to leave in their
real proportions. A line, fitted to posts that a trial ranker has not seen, maps log-odds to those that hold.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unslang.pack.ranker import Ranker
from unslang.training.examples import Examples

Found = Sequence[tuple[str, Examples]]

_OF_THE_CORPUS = ("corpus", "without labels")
_FEWEST_CHANGES = 200
_SUREST, _ROUNDS = 0.9995, 25


class Line(NamedTuple):
    slope: float = 1
    offset: float = 0


def calibrate(found: Found, fit: Callable[[Found], Ranker]) -> Line:
    """Holds out the corpus's first fold. With few changes there, the log-odds stay as they are."""
    first = {kind: batch for kind, batch in reversed(found) if kind in _OF_THE_CORPUS}
    held = first["corpus"]
    if held.right.sum() < _FEWEST_CHANGES:
        return Line()
    trial = fit([(kind, batch) for kind, batch in found if batch is not first.get(kind)])
    return fit_line(np.array(trial.confidences(held.rows)), held.right)


def fit_line(confidences: NDArray[np.float64], right: NDArray[np.bool_]) -> Line:
    """Logistic regression, by Newton's method. One example's worth of doubt keeps the line finite."""
    chances = confidences.clip(1 - _SUREST, _SUREST)
    inputs = np.column_stack((np.log(chances / (1 - chances)), np.ones(len(chances))))
    line = np.zeros(2)
    for _ in range(_ROUNDS):
        chances = 1 / (1 + np.exp(-inputs @ line))
        gradient = inputs.T @ (chances - right) + line - np.array(Line())
        line -= np.linalg.solve(inputs.T * (chances * (1 - chances)) @ inputs + np.eye(2), gradient)
    return Line(*line.round(3).tolist())
