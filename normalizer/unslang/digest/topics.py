"""Describes the topics of distinct posts: their key terms, examples and sub-topics."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from unslang.digest.grouping import Group, group_posts
from unslang.digest.terms import Floats, Integers, Table
from unslang.digest.vocabulary import build_vocabulary

_LEAST_POSTS = 3
_SUBTOPICS = 5
_TERMS = 8
_EXAMPLES = 3
_UNKNOWN = 10
_TOPIC_ONE_IN, _SUBTOPIC_ONE_IN = 500, 50
"""The share of the posts that is enough for a topic, and of a topic's that is enough for a part of it."""
_LANGUAGE_ONE_IN = 50


class Example(Struct, frozen=True):
    """A representative post. `copies` counts it with its retweets and near-duplicates."""

    id: str
    text: str
    normalized: str
    copies: int


class Topic(Struct, frozen=True):
    """`size` counts all posts, and `distinct` those left after folding. `unknown` gives posts for a word."""

    terms: list[str]
    size: int
    distinct: int
    examples: list[Example]
    unknown: dict[str, int]
    ids: list[str]
    subtopics: list["Topic"]


class KeptPost(NamedTuple):
    """What is kept of a result. `terms` are numbered."""

    id: str
    text: str
    normalized: str
    lang: str
    terms: tuple[int, ...]
    unknown: tuple[str, ...]


class Describer:
    """Works on distinct posts, each given as itself and then its copies."""

    def __init__(self, posts: list[list[KeptPost]], terms: list[str]) -> None:
        self._posts = posts
        self._copies = np.array([len(copies) for copies in posts])
        languages = Counter(copies[0].lang for copies in posts)
        self._table, self._terms, rates = build_vocabulary(
            Table.of([copies[0].terms for copies in posts]),
            terms,
            ["en", *(lang for lang, count in languages.items() if _LANGUAGE_ONE_IN * count > len(posts))],
        )
        self._expected = np.minimum(rates * max(len(self._table.terms) / len(posts), 1), 1.0)
        self._shares = np.bincount(self._table.terms, minlength=len(rates)) / len(posts)

    def topics(self, most: int) -> list[Topic]:
        groups = group_posts(self._table, self._expected, _least(self._table.size, _TOPIC_ONE_IN), most)
        # A post that is repeated often is a topic, though nothing else is like it.
        alone = self._copies.copy()
        for group in groups:
            alone[group.posts] = 0
        repeated = np.flatnonzero(alone >= _least(int(self._copies.sum()), _TOPIC_ONE_IN))
        groups += [Group([], posts) for posts in repeated[:, None]]
        groups.sort(key=lambda group: -self._copies[group.posts].sum())
        return [self._topic(group) for group in groups[:most]]

    def _topic(self, group: Group) -> Topic:
        table = self._table.only(group.posts)
        rest = table.where(~np.isin(table.terms, group.anchors[:1]))
        parts = group_posts(rest, self._expected, _least(table.size, _SUBTOPIC_ONE_IN), _SUBTOPICS)
        shares = np.bincount(table.terms, minlength=len(self._terms)) / table.size
        subtopics = [
            self._describe(group.posts[part.posts], rest.only(part.posts), part.anchors, shares, [])
            for part in parts
        ]
        subtopics.sort(key=lambda topic: -topic.size)
        return self._describe(group.posts, table, group.anchors, self._expected, subtopics)

    def _describe(
        self, members: Integers, table: Table, anchors: Sequence[int], around: Floats, subtopics: list[Topic]
    ) -> Topic:
        """`around` is each term's share of the posts from which these are to be told apart."""
        terms, entries, counts = np.unique(table.terms, return_inverse=True, return_counts=True)
        shares = counts / table.size
        usual = np.maximum(self._expected[terms], around[terms])
        if around is self._expected and table.size < self._table.size / 2:
            usual = np.maximum(usual, self._shares[terms])
        weights = shares * np.maximum(np.log(shares / usual / 2), 0) * (counts >= min(2, table.size))
        ranked = terms[np.argsort(-weights, kind="stable")[: min(np.count_nonzero(weights), 4 * _TERMS)]]
        count_of = dict(zip(terms.tolist(), counts.tolist(), strict=True))
        names = {self._terms[term]: count_of.get(term, 0) for term in (*anchors[:1], *ranked.tolist())}
        posts = [post for member in members.tolist() for post in self._posts[member]]
        return Topic(
            terms=_without_repeats(names)[:_TERMS],
            size=len(posts),
            distinct=len(members),
            examples=self._examples(members, Table(table.posts, entries, table.size), np.sqrt(weights)),
            unknown=dict(Counter(word for post in posts for word in post.unknown).most_common(_UNKNOWN)),
            ids=[post.id for post in posts],
            subtopics=subtopics,
        )

    def _examples(self, members: Integers, table: Table, weights: Floats) -> list[Example]:
        """The posts with most of the topic's terms, favouring repeated ones, and unlike each other."""
        lengths = np.bincount(table.posts, minlength=table.size)
        standing = (1 + 0.3 * np.log(self._copies[members])) / np.sqrt(lengths + 10)
        examples = []
        for _ in range(min(_EXAMPLES, table.size)):
            scores = (np.bincount(table.posts, weights[table.terms], table.size) + 1e-9) * standing
            best = int(scores.argmax())
            copies = self._posts[members[best]]
            examples.append(Example(copies[0].id, copies[0].text, copies[0].normalized, len(copies)))
            standing[best] = 0
            weights[table.terms[table.posts == best]] *= 0.4
        return examples


def _without_repeats(counts: dict[str, int]) -> list[str]:
    """A term that is there mostly as part of a listed hashtag or phrase gives its place to that."""

    def is_part(term: str, whole: str) -> bool:
        term = term.removeprefix("#")
        return term.replace(" ", "") in whole if whole[0] == "#" else term in whole.split()

    kept: dict[str, None] = {}
    for term, count in counts.items():
        wholes = (w for w, times in counts.items() if w != term and 2 * times > count and is_part(term, w))
        kept[next(wholes, term)] = None
    return list(kept)


def _least(posts: int, one_in: int) -> int:
    """The size of the smallest group worth showing."""
    return max(_LEAST_POSTS, min(posts // one_in, round(posts**0.5 / 2)))
