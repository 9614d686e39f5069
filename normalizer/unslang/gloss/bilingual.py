"""A bilingual dictionary, and the ways in which an English word may be found in it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from unslang.dictionary import fold
from unslang.errors import CorpusError
from unslang.tables import read_rows
from unslang.transliteration.scripts import language_of

SHIPPED = Path(__file__).parents[1] / "packs" / "gloss"
NOTHING = "-"
"""In place of a translation: the language has no such word, as for `the`."""

_CONTRACTIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
# `-er` is left out: it would read `banner` as `ban` and `Peter` as `pet`.
_ENDINGS = (("ies", "y"), ("ied", "y"), ("iest", "y"), ("ily", "y"), ("ly", ""), ("'s", ""))
_PLURAL = re.compile(r"(.{2,}[^s'])s")
_LONG_PLURAL = re.compile(r"(.+(?:[sxzo]|[cs]h))es")
_SUFFIXED = re.compile(r"(.*[aeiouy].*)(?:ed|ing|est)")
_ENDS_SHORT = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_LONGEST_INFLECTED = 40


class Bilingual:
    """English words and phrases with their translations. A later file overrules an earlier one."""

    def __init__(self, to: str, files: Iterable[str | Path] = (), *, starter: bool = True) -> None:
        self._irregular: dict[str, str] = json.loads((SHIPPED / "gloss.json").read_bytes())["irregular"]
        self.entries: dict[str, str] = {}
        for path in (SHIPPED / f"{to}.tsv", *files) if starter else files:
            self.entries |= read_dictionary(Path(path), to)
        self._longest: dict[str, int] = {}
        for words in map(str.split, self.entries):
            if len(words) > self._longest.get(words[0], 1):
                self._longest[words[0]] = len(words)

    def phrase(self, words: Sequence[str], start: int) -> tuple[int, str] | None:
        """The length and translation of the longest phrase at `words[start]`, which may be inflected."""
        firsts = [first for first in (words[start], *self.stems(words[start])) if first in self._longest]
        longest = max(map(self._longest.__getitem__, firsts), default=0)
        for length in range(min(longest, len(words) - start), 1, -1):
            *middle, last = words[start + 1 : start + length]
            for first in firsts:
                for end in (last, *self.stems(last)):
                    if (found := self.entries.get(" ".join((first, *middle, end)))) is not None:
                        return length, found
        return None

    def inflected(self, word: str) -> str | None:
        """The translation of a word's stem, or of the words that a contraction or compound is made of."""
        for stem in self.stems(word):
            if (found := self.entries.get(stem)) is not None:
                return found
            if " " in stem:
                parts = [self.entries.get(part, self.inflected(part)) for part in stem.split()]
                if None not in parts:
                    return " ".join(filter(None, parts))
        return None

    def stems(self, word: str) -> Iterator[str]:
        """What `word` may be a form of, likeliest first. Only the dictionary can say which are words."""
        if len(word) > _LONGEST_INFLECTED:
            return
        if word in self._irregular:
            yield self._irregular[word]
        elif "-" in word:
            yield " ".join(word.replace("-", " ").split())
        elif ending := next(filter(word.endswith, _CONTRACTIONS), None):
            yield f"{word.removesuffix(ending)} {_CONTRACTIONS[ending]}".strip()
        else:
            yield from (stem for stem in _regular_stems(word) if len(stem) > 2)


def _regular_stems(word: str) -> Iterator[str]:
    for plural in (_PLURAL, _LONG_PLURAL):
        if match := plural.fullmatch(word):
            yield match[1]
    for ending, restored in _ENDINGS:
        if word.endswith(ending):
            yield word.removesuffix(ending) + restored
    if match := _SUFFIXED.fullmatch(word):
        stem = match[1]
        # `hop` would have doubled its consonant, so `hoping` is from `hope`.
        if not _ENDS_SHORT.fullmatch(stem):
            yield stem
        yield stem + "e"
        if stem[-1] == stem[-2:-1]:
            yield stem[:-1]


def read_dictionary(path: Path, to: str) -> dict[str, str]:
    """An English and a native column, in either order. Of a word's translations, the first counts."""
    entries: dict[str, str] = {}
    for index, (line, row) in enumerate(read_rows(path)):
        if len(row) < 2 or not all(row[:2]):
            raise CorpusError(
                f"{path}, line {line}: expected an English word and its translation,"
                " with a tab between them (a comma in a .csv file)"
            )
        english, native = reversed(row[:2]) if _script_of(row[0]) else row[:2]
        script = _script_of(native)
        if script not in (None, to):
            raise CorpusError(f"{path}, line {line}: the translation is in the script of {script}, not {to}")
        is_header = index == 0 and not script and native != NOTHING
        if not is_header:
            entries.setdefault(fold(english), "" if native == NOTHING else " ".join(native.split()))
    if not entries:
        raise CorpusError(f"{path} has no entries")
    return entries


def _script_of(text: str) -> str | None:
    return next(filter(None, map(language_of, text)), None)
