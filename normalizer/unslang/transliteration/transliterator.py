"""Rewrites the words of a text in a native script, and leaves the rest as it is."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import regex
from msgspec import Struct

from unslang.errors import OptionError, PackError, TextTooLongError
from unslang.options import MAX_TEXT_LENGTH
from unslang.transliteration import model as models
from unslang.transliteration.ngrams import FEATURES, features
from unslang.transliteration.scripts import check_language, to_letters, to_script
from unslang.transliteration.search import BEAM, search
from unslang_filters import tokenize

MAX_SPELLINGS = BEAM
MARKERS = ("RT", "http")
"""Words to the tokenizer that stand for something else: a retweet, and a masked link."""
_CACHED_WORDS = 30_000
_WORDS_AT_ONCE = 4_000
_PARTS = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}]+)*")
_DRAWN_OUT = regex.compile(r"([aeiou])\1\1+|([^aeiou])\2\2+$|(.)\3\3\3+")
_LEAST_PROBABILITY = 0.0001


class Spelling(Struct, frozen=True, gc=False):
    """One way to write a word. `probability` is its share among the ways that were considered."""

    text: str
    probability: float


class Word(Struct, frozen=True, gc=False):
    """`text[start:end]` is a Latin word, and `spellings` are its native forms, likeliest first."""

    start: int
    end: int
    spellings: tuple[Spelling, ...]


class Transliterator:
    """Writes Latin words in the script of `to`: `kn` or `te`. Safe to share between threads.

    `model` is a folder that training wrote. Batches of a few thousand words are fastest.
    """

    def __init__(self, to: str, model: str | Path | None = None) -> None:
        check_language(to)
        self.to = to
        self._model = models.load(model)
        if to not in self._model.languages:
            raise PackError(f"{model} was trained for {', '.join(self._model.languages)}, not for {to}")
        self._cache: dict[str, tuple[Spelling, ...]] = {}

    def transliterate(self, text: str) -> str:
        """`text` with each Latin word in its likeliest spelling. Mentions, links and their like stay."""
        return self.transliterate_many([text])[0]

    def transliterate_many(self, texts: Iterable[str]) -> list[str]:
        texts = list(texts)
        return [rewrite(text, words)[0] for text, words in zip(texts, self.words(texts, 1), strict=True)]

    def suggest(self, word: str, limit: int = 5) -> list[Spelling]:
        """Up to `limit` spellings of one word, likeliest first; none unless it is all Latin letters."""
        check_limit(limit)
        letters = to_letters(word)
        return list(self._spell([letters])[letters][:limit]) if letters else []

    def words(self, texts: Iterable[str], limit: int = 5) -> list[list[Word]]:
        """The Latin words of each text, with up to `limit` spellings each."""
        check_limit(limit)
        spans = [list(_latin_words(text)) for text in texts]
        spellings = self._spell(letters for found in spans for _, _, letters in found)
        return [
            [Word(start, end, best[:limit]) for start, end, letters in found if (best := spellings[letters])]
            for found in spans
        ]

    def _spell(self, words: Iterable[str]) -> dict[str, tuple[Spelling, ...]]:
        cache = self._cache
        known = {word: cache.get(word, ()) for word in words}
        new = sorted((word for word, spellings in known.items() if not spellings), key=len)
        for start in range(0, len(new), _WORDS_AT_ONCE):
            batch = new[start : start + _WORDS_AT_ONCE]
            known.update(zip(batch, self._rank(batch), strict=True))
        if len(cache) + len(new) > _CACHED_WORDS:
            cache = self._cache = {}
        cache.update(islice(known.items(), _CACHED_WORDS))
        return known

    def _rank(self, words: Sequence[str]) -> Iterator[tuple[Spelling, ...]]:
        model, language = self._model, self._model.languages[self.to]
        candidates = search(model.weights, model.pieces, list(map(_shorten, words)), self.to)
        table = features(model.spellings.values(), candidates)
        scores = iter((table * [language.ranking[name] for name in FEATURES]).sum(axis=1).tolist())
        for word, found in zip(words, candidates, strict=True):
            ranked = sorted([(next(scores), sounds) for sounds in found], reverse=True)
            shares: dict[str, float] = {}
            for score, sounds in ranked:
                if text := to_script(sounds, self.to):
                    shares.setdefault(text, math.exp(score - ranked[0][0]))
            if own := language.remembered.get(word):
                shares = dict.fromkeys(own, 1.0) | {text: 0.0 for text in shares if text not in own}
            total = sum(shares.values()) or 1.0
            yield tuple([Spelling(text, round(share / total, 4)) for text, share in shares.items()])


def rewrite(text: str, words: Sequence[Word], limit: int = 1) -> list[str]:
    """The `limit` likeliest ways to write the whole of `text`, from the spellings of its `words`."""
    # A way is its cost and the words that depart from their first spelling.
    ways: list[tuple[float, tuple[tuple[int, str], ...]]] = [(0.0, ())]
    for index, word in enumerate(words if limit > 1 else ()):
        first, *others = word.spellings
        for other in others:
            cost = math.log(first.probability / max(other.probability, _LEAST_PROBABILITY))
            ways += [
                (before + cost, (*changes, (index, other.text)))
                for before, changes in ways
                if not changes or changes[-1][0] != index
            ]
        ways = heapq.nsmallest(limit, ways, key=lambda way: way[0])
    lines = []
    for _, changes in ways:
        chosen, position = dict(changes), 0
        pieces: list[str] = []
        for index, word in enumerate(words):
            pieces += (text[position : word.start], chosen.get(index) or word.spellings[0].text)
            position = word.end
        lines.append("".join(pieces) + text[position:])
    return lines


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_SPELLINGS:
        raise OptionError(f"the number of spellings must be from 1 to {MAX_SPELLINGS}, not {limit}")


def _shorten(letters: str) -> str:
    """Undo drawing out, as in `superrrr` and `guruuu`. Three consonants inside a word may be meant."""
    return _DRAWN_OUT.sub(lambda run: run[0][: 1 if run[2] else 2], letters)


def _latin_words(text: str) -> Iterator[tuple[int, int, str]]:
    if len(text) > MAX_TEXT_LENGTH:
        raise TextTooLongError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}")
    for kind, start, end, clean in tokenize(text):
        if kind not in ("word", "fragment") or clean in MARKERS:
            continue
        if letters := to_letters(clean):
            yield start, end, letters
        elif len(clean) == end - start:
            for part in _PARTS.finditer(clean):
                if letters := to_letters(part[0]):
                    yield start + part.start(), start + part.end(), letters
