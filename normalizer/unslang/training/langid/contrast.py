"""Learns what each word says for Malay against Indonesian, by logistic regression on whole posts.

Frequencies alone overrate words that differ only by the topics of two corpora. The regression learns how far
to trust each size of difference, and the packs' vocabularies; a word's own weight only corrects that.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from unslang.language import TWINS
from unslang.pack.lexicon import Standing
from unslang.pack.storage import shipped_pack
from unslang.training.langid.corpora import latin_words

Doubles = NDArray[np.float64]

_UNSEEN, _COMMON = 5e-7, 1e-4
_BENDS, _MOST_NATS = (0, 0.7, 1.5), 4
"""A word's say is a broken line over its log-odds, which bends at these."""
_POSTS_A_CORPUS = 3000
"""Each counts as so many, whatever its size."""
_PULL_ON_A_WORD = 3.0
_ROUNDS = 60


def malay_odds(
    corpora: Sequence[Sequence[Sequence[str]]],
    listed: Sequence[Mapping[str, float]],
    english: Mapping[str, float],
) -> dict[str, float]:
    """In nats. Each corpus has Malay and Indonesian texts of one kind; `listed` has their frequencies."""
    sides = [side for pair in corpora for side in pair]
    posts = [
        {word.lower() for chunk in text.split() for word in latin_words(chunk)} for s in sides for text in s
    ]
    words = sorted(set().union(*posts, *listed))
    columns = {word: column for column, word in enumerate(words)}
    cells = [(row, columns[word]) for row, post in enumerate(posts) for word in sorted(post)]
    uses = sparse.csr_array((np.ones(len(cells)), np.array(cells).T), shape=(len(posts), len(words)))
    sizes = np.array([*map(len, sides)])
    signs, importance = np.repeat([1, -1] * len(corpora), sizes), np.repeat(_POSTS_A_CORPUS / sizes, sizes)
    described = sparse.hstack([_features(words, listed, english), sparse.eye_array(len(words))], "csr")
    pull = np.where(np.arange(described.shape[1])[::-1] < len(words), _PULL_ON_A_WORD, 1)

    def loss(weights: Doubles) -> tuple[float, Doubles]:
        margins = signs * (uses @ (described @ weights))
        errors = importance * signs * special.expit(-margins)
        total = importance @ np.logaddexp(0, -margins) + pull @ weights**2 / 2
        return total, pull * weights - described.T @ (uses.T @ errors)

    fitted = optimize.minimize(loss, 0 * pull, jac=True, method="L-BFGS-B", options={"maxiter": _ROUNDS})
    # The Malay corpus was tidied of its commonest short forms, so posts mislead about those.
    short = {word for tag in TWINS for word, form in shipped_pack(tag).forms.items() if form.readings}
    odds = zip(words, (described @ fitted.x).tolist(), strict=True)
    return {word: nats for word, nats in odds if word not in short}


def _features(
    words: Sequence[str], listed: Sequence[Mapping[str, float]], english: Mapping[str, float]
) -> sparse.csr_array:
    malay, indonesian, loans = (np.array([each.get(w, 0) for w in words]) for each in (*listed, english))
    highest = np.maximum(malay, indonesian)
    odds = np.log((malay + _UNSEEN) / (indonesian + _UNSEEN)) * (loans < highest)
    features = [
        (sign * odds - bend).clip(0, _MOST_NATS) * band
        for sign in (1, -1)
        for bend in _BENDS
        for band in (highest >= _COMMON, highest < _COMMON)
    ]
    tables = [shipped_pack(tag).table for tag in TWINS]
    first, second = (np.array([t.standing[t.row(w)] >= Standing.COMMON for w in words]) for t in tables)
    return sparse.csr_array(np.array([*features, first & ~second, second & ~first], float).T)
