"""Builds a language's spelling model, and weighs it against the network."""

from collections.abc import Collection, Sequence

import numpy as np

from unslang.transliteration.network import Floats
from unslang.transliteration.ngrams import FEATURES, ORDER, STEPS, SpellingModel, features, find, ngrams
from unslang.transliteration.scripts import SOUNDS

_DISCOUNT = 0.85
# Where there is too little to tune on, the ranking stays near these weights.
_USUAL_RANKING = (0.75, 0.45, 0.9)
_TRUST = 5.0


def build_spelling(words: Collection[bytes]) -> SpellingModel:
    """Interpolated Kneser-Ney over distinct words, stored as a back-off model."""
    grams, _ = ngrams(words)
    levels = []
    longer = grams[:0]
    for order in range(ORDER, 0, -1):
        # An n-gram counts once for each sound seen before it, unless it is as long as it can be.
        whole = grams[(grams >= SOUNDS ** (order - 1)) & (grams < SOUNDS**order)]
        longer, counts = np.unique(np.concatenate([whole, longer % SOUNDS**order]), return_counts=True)
        levels.append((longer, counts))

    shorter, counts = levels.pop()
    chances = counts / counts.sum()
    keys, scores, backoffs = [shorter], [chances], []
    for order, (longer, counts) in enumerate(reversed(levels), start=1):
        contexts, _ = find(shorter, longer // SOUNDS)
        totals = np.bincount(contexts, counts, len(shorter))
        kinds = np.bincount(contexts, minlength=len(shorter))
        spare = np.divide(_DISCOUNT * kinds, totals, out=np.ones(len(shorter)), where=totals > 0)
        lower = chances[find(shorter, longer % SOUNDS**order)[0]]
        chances = (counts - _DISCOUNT) / totals[contexts] + spare[contexts] * lower
        keys.append(longer)
        scores.append(chances)
        backoffs.append(spare)
        shorter = longer
    backoffs.append(np.ones(len(shorter)))
    return SpellingModel(np.concatenate(keys), _steps(scores), _steps(backoffs))


def tune_ranking(
    spellings: Collection[SpellingModel], candidates: Sequence[dict[bytes, float]], answers: Sequence[bytes]
) -> dict[str, float]:
    """The features' weights that make the right candidates likeliest, by Newton's method."""
    cases = [
        (features(spellings, [found]), list(found).index(answer))
        for found, answer in zip(candidates, answers, strict=True)
        if answer in found
    ]
    weights = np.array(_USUAL_RANKING)
    for _ in range(20):
        slope, curve = _TRUST * (_USUAL_RANKING - weights), _TRUST * np.eye(len(weights))
        for rows, right in cases:
            scores = rows @ weights
            shares = np.exp(scores - np.logaddexp.reduce(scores))
            centred = rows - shares @ rows
            slope += centred[right]
            curve += centred.T * shares @ centred
        weights += 0.5 * np.linalg.solve(curve, slope)
    return dict(zip(FEATURES, weights.round(3).tolist(), strict=True))


def _steps(chances: list[Floats]) -> np.typing.NDArray[np.int8]:
    steps: Floats = np.rint(np.log(np.concatenate(chances)) * STEPS)
    return steps.clip(-127, 0).astype(np.int8)
