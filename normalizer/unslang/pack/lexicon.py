"""What a pack knows of single words: how common they are, and what they stand for."""

from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from unslang.pack.word_list import WordList

Label = Literal["", "word", "name", "slang", "foreign", "acronym", "maybe", "fix"]

ZIPF_STEPS = 16
"""Frequencies are stored on the Zipf scale (log10 of uses in a billion words), times this."""
_ROWS_REMEMBERED = 4096


class Form(Struct, array_like=True, frozen=True, gc=False, omit_defaults=True):
    """A word or phrase as the labelled list and the training corpus saw it."""

    label: Label = ""
    readings: tuple[str, ...] = ()
    """The labelled list's replacements, likeliest first."""
    kept: int = 0
    changes: dict[str, int] = {}
    """How often the corpus replaced it by each text."""
    in_posts: dict[str, float] = {}
    """How often raw posts mean each reading by it, or the word itself, as the context model estimates."""

    def is_often_replaced(self, *, standard: bool) -> bool:
        """Ranking every `to` for the odd one that means `too` costs time, and is as often wrong as right."""
        changed = sum(self.changes.values())
        return bool(self.readings) or (changed > standard and changed * 12 > self.kept)

    @property
    def sure_reading(self) -> str | None:
        return self.readings[0] if self.label == "fix" and len(self.readings) == 1 else None

    @property
    def usual_reading(self) -> str | None:
        """What it is replaced by more often than not, the corpus outvoting the list."""
        if sum(self.changes.values()) > self.kept:
            return max(self.changes, key=self.changes.__getitem__)
        return self.readings[0] if self.label == "fix" and self.kept < 2 else None


def finished(to: str, forms: Mapping[str, Form]) -> str:
    """A replacement without short forms of its own: `gon` must not stop at `gonna`."""
    return " ".join([(word in forms and forms[word].sure_reading) or word for word in to.split(" ")])


class Stat(IntEnum):
    """The columns of a `WordTable`. A share runs from 1 (never) to 101 (always); 0 is no evidence."""

    STANDING = 0
    FREQUENCY = 1
    POST_FREQUENCY = 2
    TITLE_SHARE = 3
    UPPER_SHARE = 4
    CLUSTER = 5


class Standing(IntEnum):
    """What the vocabulary sources say of a word."""

    ABSENT = 0
    PROPER = 1
    """Standard only with a capital."""
    COMMON = 2
    REGIONAL = 3
    """Standard in another region, so never changed, whatever a corpus does."""


class WordTable:
    """Every word with statistics. Row 0 stands for all others; words common in posts come first."""

    def __init__(self, words: WordList, stats: NDArray[np.uint8]) -> None:
        if len(words) != len(stats):
            raise ValueError("the words and their statistics differ in number")
        self.words = words
        self.stats = stats
        # Several steps ask for the same word, and a few common words are most of the candidates.
        self.row = lru_cache(_ROWS_REMEMBERED)(words.row)
        # Views, because indexing them is several times faster than indexing an array.
        self.standing = stats[:, Stat.STANDING].data
        self.frequency = stats[:, Stat.FREQUENCY].data
        self.post_frequency = stats[:, Stat.POST_FREQUENCY].data
        self.title_share = stats[:, Stat.TITLE_SHARE].data
        self.upper_share = stats[:, Stat.UPPER_SHARE].data
        self.cluster = stats[:, Stat.CLUSTER].data

    def __reduce__(self) -> tuple[Any, ...]:
        return WordTable, (self.words, self.stats)

    def are_standard(self, words: Iterable[str]) -> Iterator[int]:
        """Nonzero for each word that is."""
        return map(self.standing.__getitem__, self.words.rows_of(words))

    def __contains__(self, word: object) -> bool:
        """Whether `word` is standard."""
        return isinstance(word, str) and self.standing[self.row(word)] > 0
