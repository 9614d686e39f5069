"""Finds the posts that say the same thing: retweets, whole or cut off, and copies with small changes."""

from collections.abc import Sequence

import numpy as np

from unslang.digest.terms import Table

_LEAST_OVERLAP = 0.7
_BANDS, _HASHES_IN_BAND = 12, 3
_OPENING = 8


def find_originals(posts: Sequence[tuple[int, ...]], cut_off: Sequence[bool]) -> list[int]:
    """For each post, given as its terms, the index of the post that stands for it, which may be itself."""
    openings: dict[tuple[int, ...], int] = {}
    for index in sorted(range(len(posts)), key=cut_off.__getitem__):
        if len(posts[index]) > _OPENING:
            openings.setdefault(posts[index][:_OPENING], index)
    firsts: dict[tuple[int, ...], int] = {}
    originals = []
    for index, terms in enumerate(posts):
        whole = openings.get(terms[:_OPENING], index) if cut_off[index] else index
        originals.append(firsts.setdefault(posts[whole], whole) if terms else index)

    distinct = list(firsts.values())
    merged: dict[int, int] = {}
    for number, earlier in _lookalikes([posts[index] for index in distinct]):
        index = distinct[number]
        own = set(posts[index])
        # Each is compared with the post that stands for a group, so that small changes can't add up.
        for other in dict.fromkeys(merged.get(distinct[n], distinct[n]) for n in earlier if n < number):
            shared = len(own.intersection(posts[other]))
            if shared >= _LEAST_OVERLAP * (len(own) + len(posts[other]) - shared):
                merged[index] = other
                break
    return [merged.get(index, index) for index in originals]


def _lookalikes(posts: Sequence[tuple[int, ...]]) -> list[tuple[int, list[int]]]:
    """By MinHash: posts in order, each with the first post to share each band of its signature."""
    if not posts:
        return []
    table = Table.of(posts)
    starts = np.searchsorted(table.posts, np.arange(table.size))
    random = np.random.default_rng(0)
    firsts = np.empty((table.size, _BANDS), np.intp)
    for band in range(_BANDS):
        keys = np.zeros(table.size, np.int64)
        for hashes in random.integers(2**60, size=(_HASHES_IN_BAND, table.terms.max() + 1)):
            keys ^= np.minimum.reduceat(hashes[table.terms], starts)
        _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        firsts[:, band] = first[inverse]
    later = np.flatnonzero(firsts.min(axis=1) < np.arange(table.size))
    return list(zip(later.tolist(), firsts[later].tolist(), strict=True))
