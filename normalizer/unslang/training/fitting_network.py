"""Fits the ranker's small network.

Trees are sharp where examples are many, and erratic between them. A network weighs the context model's
evidence smoothly, and the mean of the two is better than either.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from unslang.pack.context import Floats
from unslang.pack.ranker import SCALE
from unslang.threads import one_thread
from unslang.training.context.network import Layer

_HIDDEN = (128, 64)
_PASSES, _BATCH, _RATE = 15, 512, 0.003
_JITTER, _DECAY = 0.12, 0.8
"""Noise on the features, and a pull on the weights, so that it can't single out one word."""


def fit_network(
    rows: NDArray[np.uint8], right: NDArray[np.bool_], weights: NDArray[np.float64]
) -> list[NDArray[np.int32]]:
    """The layers, times `SCALE`, each with its biases as a last row. The last gives log-odds."""
    random = np.random.default_rng(0)
    mean, spread = rows.mean(axis=0, dtype=np.float32), rows.std(axis=0, dtype=np.float32) + 1
    sizes = pairwise((rows.shape[1], *_HIDDEN, 1))
    layers = [Layer(random.standard_normal((ins + 1, outs), np.float32) / ins**0.5) for ins, outs in sizes]
    chances, steps = np.cumsum(weights), _PASSES * len(rows) // _BATCH + 100
    with one_thread():
        for step in range(1, steps + 1):
            batch = chances.searchsorted(random.random(_BATCH) * chances[-1])
            noise = random.standard_normal((_BATCH, len(mean)), np.float32) * _JITTER
            _learn(
                layers,
                (rows[batch] - mean) / spread + noise,
                right[batch],
                _RATE * min(step / 100, 1 - step / steps),
            )
    # The first layer takes over the scaling, so that it can read the features as they are.
    first = layers[0].values
    first[:-1] /= spread[:, None]
    first[:-1] = np.rint(first[:-1] * SCALE) / SCALE
    first[-1] -= mean @ first[:-1]
    return [np.rint(layer.values * SCALE).astype(np.int32) for layer in layers]


def _learn(layers: list[Layer], values: Floats, right: NDArray[np.bool_], rate: float) -> None:
    inputs: list[Floats] = []
    for layer in layers:
        inputs.append(np.maximum(values, 0) if inputs else values)
        values = inputs[-1] @ layer.values[:-1] + layer.values[-1]
    errors = (1 / (1 + np.exp(-values.clip(-30, 30))) - right[:, None]) / len(right)
    for layer, seen in zip(layers[::-1], inputs[::-1], strict=True):
        gradients = np.vstack((seen.T @ errors, errors.sum(axis=0)))
        errors = errors @ layer.values[:-1].T * (seen > 0)
        layer.values *= 1 - rate * _DECAY
        layer.update(gradients, rate)
