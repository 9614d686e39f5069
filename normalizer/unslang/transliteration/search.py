"""Beam search: the likeliest sequences of sounds for many words at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from unslang.threads import one_thread
from unslang.transliteration import network
from unslang.transliteration.network import Integers, Weights
from unslang.transliteration.scripts import LANGUAGES, SOUNDS

BEAM = 10
# A path this far below the best, in log-probability, is given up. Most words then need few paths.
_MARGIN = 7.0
_BATCH = 128


def search(weights: Weights, pieces: Integers, words: Sequence[str], lang: str) -> list[dict[bytes, float]]:
    """For each word, all in a-z, up to `BEAM` sequences of sounds with their log-probabilities."""
    by_length = defaultdict(list)
    for word in words:
        by_length[len(word)].append(word)
    found: dict[str, dict[bytes, float]] = {}
    for same in by_length.values():
        for start in range(0, len(same), _BATCH):
            batch = same[start : start + _BATCH]
            found.update(zip(batch, _search_batch(weights, pieces, batch, lang), strict=True))
    return [found[word] for word in words]


@one_thread()
def _search_batch(
    weights: Weights, pieces: Integers, words: list[str], lang: str
) -> list[dict[bytes, float]]:
    encoded = network.encode(weights, network.inputs(network.letter_codes(words), LANGUAGES.index(lang)))
    from_letters, from_sound = np.split(weights["decoder_input"], [-SOUNDS])
    recurrent = weights["decoder_state"]

    # A row for each live path, with the paths of one word together.
    owners = np.arange(len(words))
    scores = np.zeros(len(words), np.float32)
    paths: Integers = np.zeros((len(words), 0), np.intp)
    output = cell = np.zeros((len(words), len(recurrent)), np.float32)
    for letter, context in enumerate(network.times(encoded, from_letters)):
        gates = context[owners]
        if letter:
            gates += output @ recurrent
            gates += from_sound[paths[:, -1] % SOUNDS]
        output, cell = network.step(gates, cell)
        output = network.on_grid(output)
        totals = network.log_probabilities(weights, output) + scores[:, None]
        best = np.maximum.reduceat(totals.max(axis=1), np.searchsorted(owners, np.arange(len(words))))
        rows, choices = np.nonzero(totals >= best[owners, None] - _MARGIN)
        order = np.lexsort((-totals[rows, choices], owners[rows]))
        ranked = owners[rows[order]]
        order = order[np.arange(len(order)) - np.searchsorted(ranked, ranked) < BEAM]
        rows, choices = rows[order], choices[order]
        owners, scores, output, cell = owners[rows], totals[rows, choices], output[rows], cell[rows]
        paths = np.column_stack([paths[rows], pieces[choices]])

    found: list[dict[bytes, float]] = [{} for _ in words]
    padded = np.stack(np.divmod(paths, SOUNDS), axis=2).astype(np.uint8)
    for owner, path, score in zip(owners.tolist(), padded, scores.tolist(), strict=True):
        sounds, known = path.tobytes().replace(b"\0", b""), found[owner]
        known[sounds] = float(np.logaddexp(known[sounds], score)) if sounds in known else score
    return found
