"""Estimates, without labels, how often posts mean each reading by a listed form.

Of a hundred uses of `dam`, some stand where `damn` fits and some where a dam does. The mixture that best
explains all their contexts is found by expectation-maximization.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from unslang.casing import LOWER
from unslang.engine.context_features import feature_rows
from unslang.engine.drafts import Use
from unslang.pack.columns import COLUMNS, ZERO
from unslang.pack.lexicon import ZIPF_STEPS, Form
from unslang.pack.pack import Pack
from unslang.pack.prose import ProseUses
from unslang.training.context.network import QUARTER_BITS
from unslang.training.examples import uses_in

_MOST_USES, _ROUNDS = 1500, 30
_LONGEST_INITIALISM = 3


def estimate_usage(pack: Pack, posts: Sequence[str]) -> dict[str, dict[str, float]]:
    """Each form's `in_posts`."""
    by_word: dict[str, list[Use]] = defaultdict(list)
    for use in uses_in(pack, posts):
        if use.shape == LOWER:
            by_word[use.word.key].append(use)
    return {
        word: _estimate(pack, word, form, by_word[word])
        for word, form in pack.forms.items()
        if form.readings or form.changes
    }


def _prior(pack: Pack, word: str, form: Form) -> dict[str, float]:
    """What the label says, as a few uses. A reading that only the corpus has starts from little."""
    kept, meant = (0.05, 2.0) if form.label == "fix" else (3.0, 0.2) if word in pack.table else (1.0, 1.0)
    if len(word) <= _LONGEST_INITIALISM and pack.prose and pack.prose[word].edited_capitalized:
        kept = max(kept, 1.0)  # `hrt` is `heart`, or `HRT` typed in lower case.
    listed = {to: meant / place**2 for place, to in enumerate(form.readings, 1)}
    return {word: kept} | dict.fromkeys(form.changes, 0.1) | listed


def _most_kept(pack: Pack, word: str) -> float:
    """Edited text quotes `gonna`, so only its rarity there shows that posts don't mean it as it is."""
    in_prose = pack.prose[word] if pack.prose else ProseUses()
    edited = max(in_prose.edited, in_prose.edited_capitalized, 2 * ZIPF_STEPS)
    return float(3 * 10 ** ((edited - pack.table.post_frequency[pack.table.row(word)]) / ZIPF_STEPS))


def _estimate(pack: Pack, word: str, form: Form, uses: Sequence[Use]) -> dict[str, float]:
    prior = _prior(pack, word, form)
    if not uses:
        return prior if form.label == "maybe" or form.label == "fix" else {}
    sample, offered = uses[:: len(uses) // _MOST_USES + 1], [each.to for each in uses[0].candidates]
    readings = [word, *(to for to in prior if to in offered and to != word)]
    gains = feature_rows(pack, sample)[:, COLUMNS["lift_gain"]].reshape(len(sample), -1).astype(float) - ZERO
    odds = np.ones((len(sample), len(readings)))
    odds[:, 1:] = np.exp(gains[:, [offered.index(to) for to in readings[1:]]] / QUARTER_BITS)
    counts = start = np.array([prior[to] for to in readings])
    most_kept = _most_kept(pack, word) if form.label == "fix" else 1
    for _ in range(_ROUNDS):
        shares = odds * counts
        counts = start + (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0) * len(uses)
        counts[0] = min(counts[0], start[0] + most_kept * len(uses))
    return dict(zip(readings, counts.round(2).tolist(), strict=True))
