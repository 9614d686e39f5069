"""Words that have lost the spaces between them: `someofthe`."""

from itertools import accumulate, pairwise

import numpy as np

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.weights import RUN_TOGETHER
from unslang.engine.guesses import Guess, Traits
from unslang.engine.splitting import CERTAIN, LEAST_FREQUENCY
from unslang.pack import ngrams
from unslang.pack.lexicon import ZIPF_STEPS, Standing

SHORTEST = 7
_LONGEST, _LONGEST_WORD, _MOST_WORDS, _MOST_CUTS = 32, 13, 6, 3
_EVERYDAY, _A_FUNCTION_WORD, _AN_ARTICLE = (zipf * ZIPF_STEPS for zipf in (5.6, 6.2, 7.6))
_COMMON = int(Standing.COMMON)
_OCTAVES_A_STEP = 1.66

Cut = tuple[int, tuple[str, ...]]
"""Some words, after what they cost: the rarer, the more."""


def run_together(known: KnownWords, key: str) -> list[Guess]:
    """Unlike a hashtag, this may be a name or a typo, so its words must be pairs that posts have."""
    found = _cuts(known, key) if len(key) <= _LONGEST and not known.frequency(key) else []
    cuts = [(cost, words) for cost, words in found if 1 < len(words) <= _MOST_WORDS]
    if not cuts or _could_be_a_handle(known, cuts[0][1]) or known.frequency_anywhere(key):
        return []
    row = known.table.row
    pairs = [pair for _, words in cuts for pair in pairwise(ngrams.pair_row(row(word)) for word in words)]
    left, right = np.array(pairs).T
    counts, _, affinities = (each.tolist() for each in known.pack.bigrams.fit(left, right, left * 0))
    own = [slice(*span) for span in pairwise(accumulate((len(words) - 1 for _, words in cuts), initial=0))]
    cost, words, place = min(
        (cost - int(sum(affinities[place]) / _OCTAVES_A_STEP), words, place)
        for (cost, words), place in zip(cuts, own, strict=True)
    )
    unseen = sum(
        count <= 0 or ngrams.UNKNOWN in pair for count, pair in zip(counts[place], pairs[place], strict=True)
    )
    if 2 * unseen >= len(words) or _could_be_a_handle(known, words):
        return []
    # Short words are found in any string of letters, and two often make a compound.
    traits: Traits = {
        "two words": len(words) == 2,
        "unseen pairs": unseen,
        "rarest pair": min(counts[place]),
        "cost a letter": cost // len(key),
        "cost as letters": max(-50, min(known.pack.spelling.cost_of_letters(key) - cost, 150)),
        "short last word": len(words[-1]) < 3,
        "short first word": len(words[0]) < 3,
    }
    # `over` mostly begins a compound, and a last `in` is mostly an `ing`.
    ends = {"first": words[0], "last": words[1]} if len(words) == 2 else {}
    traits |= {
        f"{end} word {word}": 1 for end, word in ends.items() if known.frequency(word) >= _A_FUNCTION_WORD
    }
    return [*known.guess(" ".join(words), RUN_TOGETHER, key, traits)]


def _cuts(known: KnownWords, letters: str) -> list[Cut]:
    """The cheapest few ways to cut it into common words. Most names soon come to a dead end."""
    table, size = known.table, len(letters)
    standing, frequency = table.standing, table.frequency
    reached: dict[int, list[Cut]] = {0: [(0, ())]}
    while reached and (start := min(reached)) < size:
        heads = sorted(reached.pop(start))[:_MOST_CUTS]
        for word, row in table.words.beginnings_of(letters[start : start + _LONGEST_WORD]):
            end = start + len(word)
            if frequency[row] > LEAST_FREQUENCY[end - start] and standing[row] >= _COMMON:
                own = CERTAIN - frequency[row]
                reached.setdefault(end, []).extend([(cost + own, (*words, word)) for cost, words in heads])
    return sorted(reached.get(size, ()))[:_MOST_CUTS]


def _could_be_a_handle(known: KnownWords, words: tuple[str, ...]) -> bool:
    """One that has lost its `@` is a string of nouns, perhaps after an article. A phrase has common words."""
    first, *others = map(known.frequency, words)
    return max(others, default=0) < _EVERYDAY and not _EVERYDAY <= first < _AN_ARTICLE
