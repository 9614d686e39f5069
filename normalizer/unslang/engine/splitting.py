"""Cuts letters that were run together into words."""

from itertools import pairwise

from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.pack import Pack

_LONGEST_WORD = 13
_LONGEST_RUN = 60
CERTAIN = 9 * ZIPF_STEPS
"""The frequency of a word with probability 1. A word costs this less its own."""
LEAST_FREQUENCY = [int(zipf * ZIPF_STEPS) for zipf in (9, 7, 5.6, 4, *[2] * _LONGEST_RUN)]
"""By length, since any two or three letters are some rare abbreviation."""


def split_run(run: str, pack: Pack) -> tuple[str, ...]:
    """The likeliest words, by their frequencies; the whole, if it is a word or has no good split."""
    words, frequency = pack.table.words, pack.table.frequency
    letters, size = run.lower(), len(run)
    whole = words.row(letters)
    if pack.table.standing[whole] or not 4 < size <= _LONGEST_RUN or frequency[whole] >= 3 * ZIPF_STEPS:
        return (run,)
    # The cheapest cuts of each beginning that can be cut into words, shortest first.
    best: dict[int, tuple[int, tuple[int, ...]]] = {0: (0, ())}
    # A tag that was never seen as a word costs by its length, so that nearly any split beats it.
    cheapest = CERTAIN + (2 * ZIPF_STEPS - frequency[whole] if frequency[whole] else size * ZIPF_STEPS)
    cuts: tuple[int, ...] = ()
    for start in range(size - 2):
        if start not in best:
            continue
        cost, so_far = best[start]
        cost += CERTAIN
        # Going on takes two more words, and few pairs are so common as to cost less than this.
        if start and cost - 3 * ZIPF_STEPS >= cheapest:
            continue
        for word, row in words.beginnings_of(letters[start:-2][:_LONGEST_WORD]):
            count, end = frequency[row], start + len(word)
            if count > LEAST_FREQUENCY[end - start] and (end not in best or cost - count < best[end][0]):
                best[end] = (cost - count, (*so_far, end))
                # Finishing at once with one word sets a low bar early, which spares most of the search.
                last = frequency[words.row(letters[end:])]
                if last > LEAST_FREQUENCY[size - end] and (total := cost - count + CERTAIN - last) < cheapest:
                    cheapest, cuts = total, best[end][1]
    if not cuts:
        return (run,)
    parts = tuple([run[start:end] for start, end in pairwise((0, *cuts, size))])
    return parts if pack.manifest.conventions.never_write.isdisjoint(map(str.lower, parts)) else (run,)
