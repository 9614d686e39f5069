"""Reads what a transliteration model learns from: pairs of spellings, and lists of native words."""

import re
from collections.abc import Iterator
from pathlib import Path

from unslang.errors import CorpusError
from unslang.tables import read_rows, read_text
from unslang.training.transliteration.alignment import Pair
from unslang.transliteration.scripts import language_of, to_letters, to_sounds

_ASIDE = re.compile(r"\([^()]*\)")
_WORD = re.compile(r"[^\s.,:-]+")
_NATIVE = re.compile("[\u0c00-\u0cff\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}]+")


def read_pairs(path: Path, *, plain: bool = False) -> list[Pair]:
    """The word pairs of a file with a Latin and a native column, in either order.

    A row such as a full name gives a pair for each word, if both columns have as many. `plain` leaves out
    spellings with accents or apostrophes, whose bare letters are not how anyone would type the word.
    """
    pairs = [pair for _, row in read_rows(path) if len(row) > 1 for pair in _split(row[0], row[1], plain)]
    if not pairs:
        raise CorpusError(f"{path} has no row with a Latin word and its Kannada or Telugu spelling")
    return pairs


def read_words(path: Path) -> set[tuple[str, bytes]]:
    """The language and sounds of each Kannada and Telugu word in a text."""
    words = {word for text in set(_NATIVE.findall(read_text(path))) if (word := _native(text))}
    if not words:
        raise CorpusError(f"{path} has no word in Kannada or Telugu script")
    return words


def _native(word: str) -> tuple[str, bytes] | None:
    lang = language_of(word)
    return (lang, sounds) if lang and (sounds := to_sounds(word, lang)) else None


def _split(latin: str, native: str, plain: bool) -> Iterator[Pair]:
    if language_of(latin):
        latin, native = native, latin
    latins, natives = (_WORD.findall(_ASIDE.sub("", column)) for column in (latin, native))
    if len(latins) == len(natives):
        for spelling, word in zip(latins, map(_native, natives), strict=True):
            letters = to_letters(spelling)
            if word and letters and (letters == spelling.lower() or not plain):
                yield Pair(letters, word[1], word[0])
