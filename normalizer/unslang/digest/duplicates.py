"""Finds the posts that say the same thing: retweets, whole or cut off, and copies with small changes."""

from collections.abc import Sequence

import numpy as np

from unslang.digest.terms import Integers, Table

_LEAST_OVERLAP = 0.7
_BANDS, _HASHES_IN_BAND = 12, 3
_LEAST_SHARED_HASHES = 10
"""Of the 36. Two posts that overlap enough share fewer less than once in a million times."""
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
    """By MinHash: posts in order, each with the first like post to share each band of its signature."""
    if not posts:
        return []
    signatures = _signatures(Table.of(posts))
    own = np.arange(len(posts))
    firsts = np.empty((len(posts), _BANDS), np.intp)
    for number, band in enumerate(np.split(signatures, _BANDS)):
        _, first, inverse = np.unique(np.bitwise_xor.reduce(band), return_index=True, return_inverse=True)
        earlier = first[inverse]
        # Common words alone put most posts in a band with some other.
        shared = sum(hashes[earlier] == hashes for hashes in signatures)
        firsts[:, number] = np.where(shared >= _LEAST_SHARED_HASHES, earlier, own)
    later = np.flatnonzero(firsts.min(axis=1) < own)
    return list(zip(later.tolist(), firsts[later].tolist(), strict=True))


def _signatures(table: Table) -> Integers:
    """A row for each hash function, with its least value among each post's terms."""
    starts = np.searchsorted(table.posts, np.arange(table.size))
    random, width = np.random.default_rng(0), table.terms.max() + 1
    functions = (random.integers(2**60, size=width) for _ in range(_BANDS * _HASHES_IN_BAND))
    return np.stack([np.minimum.reduceat(hashes[table.terms], starts) for hashes in functions])
