"""Trains a transliteration model from pairs, or teaches the shipped one a user's own."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from zlib import crc32

import numpy as np

from unslang.errors import CorpusError
from unslang.training.transliteration.alignment import PIECES, Aligned, Pair, align, learn_table
from unslang.training.transliteration.fitting import fit, initial_weights
from unslang.training.transliteration.spelling import build_spelling, tune_ranking
from unslang.transliteration.model import Language, Model
from unslang.transliteration.network import LETTERS, Integers, Weights, on_grid
from unslang.transliteration.scripts import to_script
from unslang.transliteration.search import search

logger = logging.getLogger(__name__)

EPOCHS = 9
LEAST_PAIRS = 200
_WORST_FIT = -3.4
"""A pair that aligns worse than this is a translation or a slip."""
_RAREST_PIECE = 5
_TUNING_ONE_IN = 50


def train(pairs: Sequence[Pair], words: Collection[tuple[str, bytes]] = (), epochs: int = EPOCHS) -> Model:
    """A new model for the languages of `pairs`. `words` add to what it knows of native spelling."""
    pairs = list(dict.fromkeys(pairs))
    table = learn_table(pairs)
    aligned = [example for example in align(pairs, table) if example.fit > _WORST_FIT]
    counts = Counter(piece for example in aligned for piece in example.pieces)
    pieces = np.array(sorted(piece for piece, count in counts.items() if count >= _RAREST_PIECE))
    aligned = _expressible(aligned, pieces)
    if len(aligned) < LEAST_PAIRS:
        raise CorpusError(
            f"a new model needs {LEAST_PAIRS} usable pairs or more, and there are {len(aligned)};"
            " with so few, adapt the shipped model instead"
        )
    # The ranking is tuned on words that the network has not seen, or it would trust the network too far.
    tuning = [example.pair for example in aligned if crc32(example.pair.sounds) % _TUNING_ONE_IN == 0]
    examples = [example for example in aligned if crc32(example.pair.sounds) % _TUNING_ONE_IN]
    weights = _fit(initial_weights(len(pieces)), pieces, examples, epochs, rate=0.005)

    known = {*words, *((example.pair.lang, example.pair.sounds) for example in examples)}
    spellings = {
        lang: build_spelling([sounds for code, sounds in known if code == lang])
        for lang in sorted({example.pair.lang for example in examples})
    }
    languages = {}
    for lang in spellings:
        cases = [pair for pair in tuning if pair.lang == lang]
        candidates = search(weights, pieces, [pair.latin for pair in cases], lang)
        languages[lang] = Language(
            tune_ranking(spellings.values(), candidates, [pair.sounds for pair in cases])
        )
    return Model(weights, pieces, table[:, pieces].astype(np.float32), languages, spellings)


def adapt(model: Model, pairs: Sequence[Pair], epochs: int = 3) -> Model:
    """`model`, giving each of `pairs` as it stands, and nudged towards their habits for other words."""
    if strange := {pair.lang for pair in pairs} - model.languages.keys():
        raise CorpusError(f"the pairs have {', '.join(sorted(strange))}, which the model was not trained for")
    table = np.full((LETTERS, PIECES), 1e-12)
    table[:, model.pieces] += model.alignment
    aligned = [example for example in align(list(dict.fromkeys(pairs)), table) if example.fit > _WORST_FIT]
    examples = _expressible(aligned, model.pieces)
    weights = {name: values.copy() for name, values in model.weights.items()}
    if examples:
        # A few pairs say little about habits, and large steps on them would undo what the network knows.
        weights = _fit(weights, model.pieces, examples, epochs, rate=min(0.001, 1e-6 * len(examples)))

    languages = {}
    for lang, language in model.languages.items():
        own: dict[str, list[str]] = {}
        for pair, _ in Counter(pair for pair in pairs if pair.lang == lang).most_common():
            own.setdefault(pair.latin, []).append(to_script(pair.sounds, lang))
        languages[lang] = Language(language.ranking, language.remembered | own)
    return Model(weights, model.pieces, model.alignment, languages, model.spellings)


def _expressible(aligned: Sequence[Aligned], pieces: Integers) -> list[Aligned]:
    available = set(pieces.tolist())
    return [example for example in aligned if available.issuperset(example.pieces)]


def _fit(
    weights: Weights, pieces: Integers, examples: Sequence[Aligned], epochs: int, rate: float
) -> Weights:
    logger.info("learning from %s pairs", f"{len(examples):,}")
    for epoch, loss in enumerate(fit(weights, pieces, examples, epochs, rate), 1):
        logger.info("epoch %d of %d: loss %.3f", epoch, epochs, loss)
    return {name: on_grid(values) for name, values in weights.items()}
