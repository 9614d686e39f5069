"""Words that have lost the spaces between them: `someofthe`."""

from collections.abc import Iterator
from itertools import accumulate, islice, pairwise

import numpy as np

from unslang import rules
from unslang.engine.disguises.known import KnownWords
from unslang.engine.guesses import Guess
from unslang.engine.splitting import CERTAIN, LEAST_FREQUENCY
from unslang.pack import ngrams
from unslang.pack.lexicon import ZIPF_STEPS

SHORTEST = 7
_LONGEST, _MOST_WORDS, _MOST_CUTS = 32, 6, 12
_BAR = 3.5
"""The Zipf frequency at which the rarest of the words is as likely as not to be meant."""
_EVERYDAY, _AN_ARTICLE = 5.6 * ZIPF_STEPS, 7.6 * ZIPF_STEPS
_OCTAVES_A_STEP = 1.66


def run_together(known: KnownWords, key: str) -> list[Guess]:
    """Unlike a hashtag, this may be a name or a typo, so its words must be pairs that posts have."""
    found = _cuts(known, key, _MOST_WORDS) if len(key) <= _LONGEST else ()
    cuts = [words for words in islice(found, _MOST_CUTS) if len(words) > 1]
    if not cuts or known.frequency_anywhere(key):
        return []
    pairs = [pair for words in cuts for pair in pairwise(ngrams.pair_row(known.table.ids[w]) for w in words)]
    left, right = np.array(pairs).T
    counts, _, affinities = known.pack.bigrams.fit(left, right, np.zeros_like(left))
    is_unseen = (counts <= 0) | (np.minimum(left, right) == ngrams.UNKNOWN)
    own = [slice(*span) for span in pairwise(accumulate((len(words) - 1 for words in cuts), initial=0))]
    likelihoods = [
        sum(known.frequency(word) - CERTAIN for word in words) + affinities[place].sum() / _OCTAVES_A_STEP
        for words, place in zip(cuts, own, strict=True)
    ]
    best = likelihoods.index(max(likelihoods))
    words, unseen = cuts[best], int(is_unseen[own[best]].sum())
    if 2 * unseen >= len(words) or _could_be_a_handle(known, words):
        return []
    # Short words are found in any string of letters, and two often make a compound.
    bar = _BAR + 1.5 * unseen - 1.5 * (min(len(key) / len(words), 4.5) - 3.3) + 2.0 * (len(words) == 2)
    return [*known.guess(" ".join(words), rules.SPLIT, bar, key)]


def _cuts(known: KnownWords, letters: str, most: int) -> Iterator[tuple[str, ...]]:
    """Into common words, those with a long first word first."""
    for end in range(len(letters), 0, -1) if most else ():
        word = letters[:end]
        if word in known.table.ids and known.is_common(word) and known.frequency(word) > LEAST_FREQUENCY[end]:
            if end == len(letters):
                yield (word,)
            else:
                yield from ((word, *rest) for rest in _cuts(known, letters[end:], most - 1))


def _could_be_a_handle(known: KnownWords, words: tuple[str, ...]) -> bool:
    """One that has lost its `@` is a string of nouns, perhaps after an article. A phrase has common words."""
    first, *others = map(known.frequency, words)
    return max(others, default=0) < _EVERYDAY and not _EVERYDAY <= first < _AN_ARTICLE
