"""Learns how people misspell, from pairs, and what standard words look like."""

import math
from collections import Counter
from collections.abc import Iterable

from unslang.pack.lexicon import WordTable
from unslang.pack.spelling import COST_STEPS, UNSEEN_COST, Spelling, edit_keys, edits, shorten_runs, trigrams

_MOST_REWRITES = 60
_LEAST_SHARE = 1 / 2000


def count_edits(pairs: Iterable[tuple[str, str]]) -> Counter[tuple[str, str, str, str]]:
    """Pairs are (written, standard)."""
    return Counter(edit for written, standard in pairs for edit in edits(standard, shorten_runs(written)))


def letter_costs(words: Iterable[str]) -> dict[str, int]:
    triples = Counter(letters for word in words for letters in trigrams(word))
    pairs: Counter[str] = Counter()
    for letters, times in triples.items():
        pairs[letters[:2]] += times
    return {
        letters: _cost(times / (pairs[letters[:2]] + 1))
        for letters, times in sorted(triples.items())
        if times > 1
    }


def capitalized_endings(table: WordTable) -> dict[str, int]:
    shares: dict[str, list[int]] = {}
    for word, share in zip(table.words, table.title_share, strict=True):
        if share and len(word) > 4:
            shares.setdefault(word[-3:], []).append(share)
    return {ending: (sum(each) + 30) // (len(each) + 1) for ending, each in sorted(shares.items())}


def learn_spelling(
    edit_counts: Counter[tuple[str, str, str, str]],
    letters: dict[str, int],
    capitalized_endings: dict[str, int],
) -> Spelling:
    total = edit_counts.total()
    exact: Counter[str] = Counter()
    general: Counter[str] = Counter()
    endings: Counter[tuple[str, str]] = Counter()
    beginnings: Counter[tuple[str, str]] = Counter()
    for (before, standard, written, after), times in sorted(edit_counts.items()):
        with_letter, with_place = edit_keys(before, standard, written, after)
        exact[with_letter] += times
        general[with_place] += times
        if after == "$" and before != "^":
            endings[before + written, before + standard] += times
        elif before == "^" and after != "$":
            beginnings[written + after, standard + after] += times
    # An edit that was never seen after this letter is taken to be rarer there than after the average letter.
    costs = {key: _cost(times / total / 40) for key, times in general.items() if times > 1}
    costs |= {key: _cost(times / total) for key, times in exact.items() if times > 1}
    least = max(2, total * _LEAST_SHARE)
    return Spelling(
        {key: cost for key, cost in costs.items() if cost < UNSEEN_COST},
        _rewrites(endings, least),
        _rewrites(beginnings, least),
        letters,
        capitalized_endings,
    )


def _cost(share: float) -> int:
    return max(round(-math.log2(share) * COST_STEPS), 1)


def _rewrites(counts: Counter[tuple[str, str]], least: float) -> dict[str, list[str]]:
    rewrites: dict[str, list[str]] = {}
    for (written, standard), times in counts.most_common(_MOST_REWRITES):
        if times >= least and " " not in standard:
            rewrites.setdefault(written, []).append(standard)
    return rewrites
