"""Fits the transliteration network. It is small enough for numpy, so training needs no further library."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from unslang.threads import one_thread
from unslang.training.transliteration.alignment import PIECES, Aligned
from unslang.transliteration import network
from unslang.transliteration.network import INPUTS, Floats, Integers, Trace, Weights
from unslang.transliteration.scripts import LANGUAGES, SOUNDS

_BATCH = 64
_DROPOUT = 0.15
_DECAY = 0.03
_WARM_UP = 0.02


def initial_weights(pieces: int, encoder: int = 128, decoder: int = 192) -> Weights:
    random = np.random.default_rng(0)
    layers = {"left": (0, INPUTS, encoder), "right": (0, INPUTS, encoder)}
    layers["decoder"] = (2 * encoder, INPUTS + SOUNDS, decoder)
    weights = {"piece": random.normal(0, decoder**-0.5, (decoder, pieces)), "piece_bias": np.zeros(pieces)}
    for layer, (dense, sparse, size) in layers.items():
        # Few of the one-hot inputs are on at a time, so their weights start larger.
        scales = np.repeat([0.06, 0.25], [dense, sparse])[:, None]
        weights[f"{layer}_input"] = random.normal(0, scales, (dense + sparse, 4 * size))
        weights[f"{layer}_state"] = random.normal(0, 0.5 * size**-0.5, (size, 4 * size))
    return {name: values.astype(np.float32) for name, values in weights.items()}


def fit(
    weights: Weights, pieces: Integers, examples: Sequence[Aligned], epochs: int, rate: float
) -> Iterator[float]:
    """Improve `weights` in place with AdamW, yielding each epoch's loss for a letter."""
    random = np.random.default_rng(0)
    classes = np.zeros(PIECES, np.intp)
    classes[pieces] = np.arange(len(pieces))
    means = {name: np.zeros_like(values) for name, values in weights.items()}
    squares = {name: np.zeros_like(values) for name, values in weights.items()}
    steps = 0
    for epoch in range(epochs):
        batches = _batches(examples, random)
        total = 0.0
        for number, batch in enumerate(batches):
            letters = network.letter_codes([example.pair.latin for example in batch])
            languages = np.array([LANGUAGES.index(example.pair.lang) for example in batch])
            chosen = np.array([example.pieces for example in batch]).T
            values = network.inputs(letters, languages)
            loss, slopes = gradients(weights, values, chosen % SOUNDS, classes[chosen], random)
            total += loss
            steps += 1
            progress = (epoch + (number + 0.5) / len(batches)) / epochs
            pace = rate * min(progress / _WARM_UP, 1, 1.5 * (1 - progress))
            correction = (1 - 0.99**steps) ** 0.5 / (1 - 0.9**steps)
            for name, slope in slopes.items():
                means[name] += 0.1 * (slope - means[name])
                # The constant keeps unused weights' averages clear of subnormal numbers, which are slow.
                squares[name] += 0.01 * (slope * slope + 1e-10 - squares[name])
                weights[name] *= 1 - pace * _DECAY
                weights[name] -= pace * correction * means[name] / np.sqrt(squares[name])
        yield total / sum(len(example.pieces) for example in examples)


@one_thread()
def gradients(
    weights: Weights, values: Floats, sounds: Integers, targets: Integers, random: np.random.Generator
) -> tuple[float, Weights]:
    """The summed cross-entropy of `targets`, and its gradient. `sounds` holds each piece's last sound."""
    left: Trace = []
    right: Trace = []
    decoder: Trace = []
    encoded = network.encode(weights, values, (left, right))
    size = len(weights["left_state"])
    previous = np.zeros((*sounds.shape, SOUNDS), values.dtype)
    previous[1:] = np.eye(SOUNDS)[sounds[:-1]]
    joined = np.concatenate([encoded, previous], axis=2)
    kept = _dropout((*sounds.shape, 2 * size), random)
    joined[..., : 2 * size] *= kept
    outputs = network.run(weights, "decoder", joined, decoder)
    kept_outputs = _dropout(outputs.shape, random)
    thinned = outputs * kept_outputs
    scores = network.log_probabilities(weights, thinned)

    right_answers = (*np.indices(targets.shape), targets)
    errors = np.exp(np.maximum(scores, -25))
    errors[right_answers] -= 1
    slopes = {"piece": _outer(thinned, errors), "piece_bias": errors.sum(axis=(0, 1))}
    errors = network.times(errors, weights["piece"].T) * kept_outputs
    errors = _back(weights, "decoder", joined, outputs, decoder, errors, slopes)
    errors = network.times(errors, weights["decoder_input"][: 2 * size].T) * kept
    _back(weights, "left", values, encoded[..., :size], left, errors[..., :size], slopes)
    mirrored = encoded[::-1, :, size : 2 * size]
    _back(weights, "right", values[::-1], mirrored, right, errors[::-1, :, size:], slopes)
    return -float(scores[right_answers].sum()), slopes


def _back(
    weights: Weights,
    layer: str,
    values: Floats,
    outputs: Floats,
    trace: Trace,
    errors: Floats,
    slopes: Weights,
) -> Floats:
    """Carry `errors` back through an LSTM: store its weights' slopes, and return those of its gates."""
    recurrent = np.ascontiguousarray(weights[f"{layer}_state"].T)
    size = outputs.shape[2]
    result = np.empty((*outputs.shape[:2], 4 * size), outputs.dtype)
    carried = of_cell = np.zeros_like(outputs[0])
    for letter in reversed(range(len(trace))):
        gates, before, cell = trace[letter]
        new, write, keep, read = (gates[:, n * size : (n + 1) * size] for n in range(4))
        error, squashed = errors[letter] + carried, np.tanh(cell)
        of_cell = of_cell + error * read * (1 - squashed * squashed)
        parts = [of_cell * write * (1 - new * new), of_cell * new, of_cell * before, error * squashed]
        np.concatenate(parts, axis=1, out=result[letter])
        result[letter, :, size:] *= 2 * gates[:, size:] * (1 - gates[:, size:])
        of_cell = of_cell * keep
        carried = result[letter] @ recurrent
    slopes[f"{layer}_input"] = _outer(values, result)
    slopes[f"{layer}_state"] = _outer(outputs[:-1], result[1:])
    return result


def _outer(values: Floats, errors: Floats) -> Floats:
    return values.reshape(-1, values.shape[2]).T @ errors.reshape(-1, errors.shape[2])


def _dropout(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    return (random.random(shape, np.float32) >= _DROPOUT) * np.float32(1 / (1 - _DROPOUT))


def _batches(examples: Sequence[Aligned], random: np.random.Generator) -> list[list[Aligned]]:
    """Shuffled batches, each of words of one length, so that nothing is padded."""
    by_length = defaultdict(list)
    for index in random.permutation(len(examples)):
        by_length[len(examples[index].pieces)].append(examples[index])
    batches = [same[n : n + _BATCH] for same in by_length.values() for n in range(0, len(same), _BATCH)]
    return [batches[index] for index in random.permutation(len(batches))]
