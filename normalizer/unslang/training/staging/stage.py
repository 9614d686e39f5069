"""Finds lines that hold a word, and puts another in its place."""

import random
from collections import defaultdict
from collections.abc import Iterable

from unslang.casing import lower
from unslang.training.corpora import LabelledPost
from unslang.training.staging.practice import Practice

_MARKS = ".,!?"

Place = tuple[list[str], int]
"""A line's chunks, and the place of one."""


class Stage:
    """Lines, indexed by their words."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._places: dict[str, list[Place]] = defaultdict(list)
        self._random = random.Random(0)
        for chunks in map(str.split, lines):
            for at, chunk in enumerate(chunks):
                self._places[_bare(chunk)].append((chunks, at))

    @property
    def words(self) -> dict[str, int]:
        return {word: len(places) for word, places in self._places.items()}

    def posts(self, found: str, written: str, wanted: str, most: int) -> list[LabelledPost]:
        """Lines that hold the words `found`, with `written` in their place, which is to become `wanted`."""
        words = found.split(" ")
        places = self._places.get(words[0], [])
        if len(words) > 1:
            places = [(line, at) for line, at in places if [*map(_bare, line[at : at + len(words)])] == words]
        posts = []
        for line, at in self._random.sample(places, min(most, len(places))):
            last = line[at + len(words) - 1]
            marks, case = last[len(last.rstrip(_MARKS)) :], str.capitalize if line[at][0].isupper() else str
            if at and words[0] != line[at].rstrip(_MARKS) and line[at - 1][-1] not in ".!?":
                case = str  # A short form is not capitalized just because `I` or `Monday` is.
            staged: LabelledPost = [(chunk, None) for chunk in line]
            staged[at : at + len(words)] = [(case(written) + marks, wanted + marks)]
            posts.append(staged)
        return posts


def _bare(chunk: str) -> str:
    return lower(chunk).rstrip(_MARKS).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


class Stages:
    def __init__(self, practice: Practice) -> None:
        self.posts, self.edited = Stage(practice["posts"]), Stage(practice["edited"])
        self._prose = Stage(practice["prose"])

    def informal(self, found: str, written: str, most: int) -> list[LabelledPost]:
        """With `written` in the place of `found`, in posts as far as they have it, and then in prose."""
        posts = self.posts.posts(found, written, found, most)
        return posts + self._prose.posts(found, written, found, most - len(posts))
