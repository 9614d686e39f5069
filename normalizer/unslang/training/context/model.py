"""Builds a context model from text."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.pack.context import DIGIT, ContextModel
from unslang.pack.lexicon import WordTable
from unslang.threads import one_thread
from unslang.training.context.gaps import Encoder, Forms, Register, batches, choose_tokens
from unslang.training.context.network import GROUPS, QUARTER_BITS, RIVALS, Network
from unslang.training.context.text import Text

_MOST_GAPS, _MOST_PASSES = 30_000_000, 3
_SLOW_START = 100
_REPORTS = 10


def learn_context(
    texts: Sequence[tuple[Register, Text]],
    table: WordTable,
    forms: Forms,
    progress: Callable[[str], None],
) -> ContextModel:
    tokens, classes = choose_tokens(texts, table, forms.ambiguous)
    encoder = Encoder(ContextModel(tokens, {}), table, forms)
    kinds = [gaps for register, text in texts for gaps in encoder.gaps(register, text)]
    one_pass = sum(float(gaps.chances[gaps.words].sum()) for gaps in kinds)
    steps = int(min(_MOST_GAPS, _MOST_PASSES * one_pass)) // (GROUPS * RIVALS) + _SLOW_START
    network, lifts = Network(classes), []
    with one_thread():
        for step, batch in enumerate(batches(kinds, steps), 1):
            lifts.append(network.learn(*batch, pace=min(step / _SLOW_START, 1.01 - step / steps)))
            if step % (steps // _REPORTS) == 0:
                progress(f"learning contexts, {step / steps:.0%}: mean lift {np.mean(lifts):.2f} nats")
                lifts.clear()
        arrays = network.quantized(windows for windows, _ in batches(kinds, 10))
    for name in ("outputs", "biases"):
        arrays[name][encoder.numbers] = arrays[name][tokens.index(DIGIT)]
    return ContextModel(tokens, arrays | {"informality": _informality(texts, encoder, len(tokens))})


def _informality(texts: Sequence[tuple[Register, Text]], encoder: Encoder, size: int) -> NDArray[np.int8]:
    """In quarter bits, how much commoner each token is in posts than in the other text."""
    uses = np.zeros((2, size))
    for register, text in texts:
        uses[int(register == "posts")] += np.bincount(encoder.encode(register, text)[0], minlength=size)
    if not uses.any(axis=1).all():
        return np.zeros(size, np.int8)
    elsewhere, in_posts = uses / uses.sum(axis=1, keepdims=True) + 1e-6
    informality: NDArray[np.int8] = np.rint(np.log(in_posts / elsewhere) * QUARTER_BITS).astype(np.int8)
    informality[0] = 0
    return informality
