"""Groups posts around anchors: terms that are unusually common here, and whose posts share other terms.

Posts are too short to be compared with each other, so a topic is defined by its terms. A post with none of
them belongs to no topic: a wrong place is worse than none.
"""

import heapq
from typing import NamedTuple

import numpy as np

from unslang.digest.terms import Floats, Integers, Table

_CANDIDATES = 1500
_CONTEXT = 4000
_PAIRS_AT_ONCE = 2_000_000
_LEAST_SURPRISE = 3.0
_FULL_SURPRISE = 100.0
_LEAST_COHESION = 0.25
_FULL_COHESION = 3.0
_EVERYWHERE = 0.75
_LEADING_SHARE, _LEADING_SURPRISE = 0.1, 20.0
_JOINING_SHARE = 0.5


class Group(NamedTuple):
    anchors: list[int]
    posts: Integers


def group_posts(table: Table, expected: Floats, least: int, most: int) -> list[Group]:
    """Up to `most` groups of `least` posts or more, no post in two.

    `expected` is the share of posts that would have each term if they were about nothing in particular.
    """
    counts = np.bincount(table.terms, minlength=len(expected))
    surprise = counts / (expected * max(table.size, 1))
    # A term in nearly every post is what they were collected by, and tells none apart.
    usable = np.flatnonzero((counts > 1) & (surprise > 1.5) & (counts <= _EVERYWHERE * table.size))
    usable = usable[np.argsort(-counts[usable], kind="stable")][:_CONTEXT]
    numbers = np.full(len(counts), -1)
    numbers[usable] = np.arange(len(usable))
    table = Table(table.posts, numbers[table.terms], table.size).where(numbers[table.terms] >= 0)
    counts, surprise = counts[usable], surprise[usable]

    candidates = min(int((counts >= least).sum()), _CANDIDATES)
    if not candidates:
        return []
    cohesion = _cohesion(table, counts, candidates)
    surprise = surprise[:candidates]
    # The posts of a leading subject can't differ much from the whole, since they are so much of it.
    leading = (surprise >= _LEADING_SURPRISE) & (counts[:candidates] >= _LEADING_SHARE * table.size)
    cohesion = np.maximum(cohesion, leading)
    worth = np.log(np.minimum(surprise, _FULL_SURPRISE)) * np.minimum(cohesion, _FULL_COHESION)
    worth[(surprise < _LEAST_SURPRISE) | (cohesion < _LEAST_COHESION)] = 0
    posts_of = np.split(table.posts[np.argsort(table.terms, kind="stable")], np.cumsum(counts)[:-1])
    anchors, owners = _choose_anchors(posts_of, worth, table.size, least, most)
    owners = _settle(table, counts, posts_of, anchors, owners)
    groups = [Group(usable[terms].tolist(), np.flatnonzero(owners == n)) for n, terms in enumerate(anchors)]
    return [group for group in groups if len(group.posts) >= least]


def _cohesion(table: Table, counts: Integers, candidates: int) -> Floats:
    """For each candidate, how far the other terms of its posts depart from chance: nats for a post."""
    width = len(counts)
    lengths = np.bincount(table.posts, minlength=table.size)
    starts = np.cumsum(lengths) - lengths
    entries = table.where(table.terms < candidates)
    parts = int(lengths[entries.posts].sum()) // _PAIRS_AT_ONCE + 1
    together = np.zeros(candidates * width, np.int32)
    for posts, terms in zip(*(np.array_split(column, parts) for column in entries[:2]), strict=True):
        spans = lengths[posts]
        others = np.repeat(starts[posts] - np.cumsum(spans) + spans, spans) + np.arange(spans.sum())
        pairs, times = np.unique(np.repeat(terms * width, spans) + table.terms[others], return_counts=True)
        together[pairs] += times
    seen = np.flatnonzero(together > 1)
    term, other = np.divmod(seen, width)
    chance = counts[term] * counts[other] / table.size
    # Taking off about two standard deviations leaves out what chance would give.
    sure = np.maximum(together[seen] - 1.5 * np.sqrt(together[seen]), chance)
    gains = sure * np.log(sure / chance) * (term != other)
    cohesion: Floats = np.bincount(term, gains, candidates) / counts[:candidates]
    return cohesion


def _choose_anchors(
    posts_of: list[Integers], worth: Floats, size: int, least: int, most: int
) -> tuple[list[list[int]], Integers]:
    """Take terms by the worth of the posts that they add. Each joins a topic, starts one, or is dropped."""
    anchors: list[list[int]] = []
    owners = np.full(size, -1)
    sizes = np.zeros(most)
    queue = [(-worth[term] * len(posts_of[term]), term) for term in np.flatnonzero(worth).tolist()]
    heapq.heapify(queue)
    while queue:
        _, term = heapq.heappop(queue)
        posts = posts_of[term]
        free = posts[owners[posts] < 0]
        if queue and -worth[term] * len(free) > queue[0][0]:
            heapq.heappush(queue, (-worth[term] * len(free), term))
            continue
        shared = np.bincount(owners[posts] + 1, minlength=most + 1)[1:]
        topic = int(shared.argmax())
        beyond_chance = (shared[topic] / len(posts) - sizes[topic] / size) / max(
            1 - sizes[topic] / size, 1e-9
        )
        if beyond_chance >= _JOINING_SHARE and shared[topic] >= 0.8 * shared.sum() and len(free) > 1:
            anchors[topic].append(term)
        elif len(free) >= max(least, 0.5 * len(posts)) and len(anchors) < most:
            topic = len(anchors)
            anchors.append([term])
        else:
            continue
        owners[free] = topic
        sizes[topic] += len(free)
    return anchors, owners


def _settle(
    table: Table, counts: Integers, posts_of: list[Integers], anchors: list[list[int]], owners: Integers
) -> Integers:
    """Give a post that has anchors of several topics to the one whose other terms it shares most."""
    best = np.full(table.size, -1.0)
    settled = owners.copy()
    for topic, terms in enumerate(anchors):
        inside = np.bincount(table.terms[owners[table.posts] == topic], minlength=len(counts))
        scores = np.bincount(table.posts, (inside / (counts + 2))[table.terms] ** 2, table.size)
        posts = np.concatenate([posts_of[term] for term in terms])
        posts = posts[scores[posts] > best[posts]]
        best[posts], settled[posts] = scores[posts], topic
    return settled
