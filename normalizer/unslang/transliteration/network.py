"""The network that says which sounds each Latin letter stands for.

Two LSTMs read the word, one from each end. A third goes through it once more, sees the sound chosen for the
letter before, and chooses this letter's piece: no sound, one or two. Arrays are (letter, word, feature).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unslang.transliteration.scripts import LANGUAGES

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Weights = dict[str, Floats]
Trace = list[tuple[Floats, Floats, Floats]]

LETTERS = 26
INPUTS = LETTERS + len(LANGUAGES)
GRID = 256
"""In use, weights and outputs are multiples of 1/GRID. Their products then add up exactly in float32, in
whichever order the matrix library takes them, so a word's spelling never depends on its batch."""


def letter_codes(words: Sequence[str]) -> Integers:
    """Number the letters of words of one length, all in a-z."""
    codes = np.frombuffer("".join(words).encode("ascii"), np.uint8).reshape(len(words), -1)
    return codes.T.astype(np.intp) - ord("a")


def inputs(letters: Integers, languages: Integers | int) -> Floats:
    """One feature for the letter and one for the language. The latter also serves as each layer's bias."""
    identity = np.eye(INPUTS, dtype=np.float32)
    features: Floats = identity[letters] + identity[LETTERS + languages]
    return features


def times(values: Floats, matrix: Floats) -> Floats:
    """`values @ matrix` as one matrix product, which numpy would otherwise do letter by letter."""
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


def on_grid(values: Floats) -> Floats:
    rounded: Floats = np.rint(values * GRID) / GRID
    return rounded


def step(gates: Floats, cell: Floats) -> tuple[Floats, Floats]:
    """One LSTM step, giving the new output and cell. `gates` is overwritten with its activations."""
    size = cell.shape[1]
    # (1 + tanh) / 2 is a sigmoid, so one pass of tanh activates all four gates.
    np.tanh(gates, out=gates)
    sigmoids = gates[:, size:]
    sigmoids += 1
    sigmoids *= 0.5
    new, write, keep, read = (gates[:, n * size : (n + 1) * size] for n in range(4))
    cell = keep * cell + write * new
    return read * np.tanh(cell), cell


def run(weights: Weights, layer: str, values: Floats, trace: Trace | None = None) -> Floats:
    """An LSTM's output at each letter. Training passes `trace` to keep what the gradient needs."""
    recurrent = weights[f"{layer}_state"]
    output = cell = np.zeros((values.shape[1], len(recurrent)), values.dtype)
    outputs = []
    for gates in times(values, weights[f"{layer}_input"]):
        gates += output @ recurrent
        before = cell
        output, cell = step(gates, cell)
        if trace is None:
            output = on_grid(output)
        else:
            trace.append((gates, before, cell))
        outputs.append(output)
    return np.stack(outputs)


def encode(weights: Weights, values: Floats, traces: Sequence[Trace | None] = (None, None)) -> Floats:
    """Each letter with what stands to its left and to its right."""
    left = run(weights, "left", values, traces[0])
    right = run(weights, "right", values[::-1], traces[1])[::-1]
    return np.concatenate([left, right, values], axis=2)


def log_probabilities(weights: Weights, outputs: Floats) -> Floats:
    """How likely each piece is, given the third LSTM's outputs."""
    scores: Floats = times(outputs, weights["piece"]) + weights["piece_bias"]
    scores -= scores.max(axis=-1, keepdims=True)
    scores -= np.log(np.exp(scores).sum(axis=-1, keepdims=True))
    return scores
