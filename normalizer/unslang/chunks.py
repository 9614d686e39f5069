"""Works out, once for each distinct space-separated chunk, what a post that holds it needs done.

Nearly every chunk is a standard word and needs nothing but to be counted.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from unslang import ngrams
from unslang.casing import CAPITAL, LOWER, MIXED, NOT_A_WORD, TITLE, UPPER, lower, shape_of
from unslang.features import context_row
from unslang.hashtags import hashtag_words
from unslang.phrases import Phrases
from unslang.spelling import shorten_runs
from unslang.words import ACCEPTED, NAME, STANDARD, TERM, UNKNOWN, Classifier, Word
from unslang_filters import Token, tokenize

ENTITY, EDIT, REPORT, PHRASE, SITE = range(5)
"""What a step does: note an entity, make a fixed edit, report an unknown word, try phrases, decide in context."""

Neighbour = tuple[int, int]
"""A token as context: its row in the word table, and its shape."""
POST_EDGE: Neighbour = (ngrams.EDGE, NOT_A_WORD)

Step = tuple[int, int, int, Any, Any]
"""What to do, the span within the chunk, and two arguments."""
Plan = tuple[str, str | None, list[Step]]
"""The chunk between spaces, to find it by; the chunk itself, if a step needs its neighbours; the steps."""

_CAPACITY = 24_000_000
_ENTRY_SIZE = 100
"""Roughly in bytes, so that a few huge chunks fill the cache as many small ones do."""

_JOINERS = frozenset("/\\=+^|~<>&%$@#_")
_LONGEST_INITIALISM = 5


class Chunks(dict[str, int]):
    """Maps a chunk to its tally, and keeps in `plans` the steps of those that have any.

    Entries are only ever added, so threads may share it. When it is `full`, its owner starts a new one.
    """

    def __init__(self, classifier: Classifier, phrases: Mapping[str, Phrases], *, strip_special: bool) -> None:
        self.plans: dict[str, Plan] = {}
        self.size = 0
        self._words: dict[str, Word] = {}
        self._edges: dict[str, tuple[Neighbour, Neighbour]] = {}
        self._classifier = classifier
        self._pack = classifier.pack
        self._phrases = phrases
        self._strip_special = strip_special

    @property
    def full(self) -> bool:
        return self.size > _CAPACITY

    def word(self, key: str) -> Word:
        word = self._words.get(key)
        if word is None:
            word = self._words[key] = self._classifier.classify(key)
            self.size += _ENTRY_SIZE * (8 if word.ranked else 1)
        return word

    def __missing__(self, chunk: str) -> int:
        tokens = tokenize(chunk)
        steps: list[Step] = []
        tally = 0
        contextual = False
        words, phrases = self._words, self._phrases
        for place, (kind, start, end, clean) in enumerate(tokens):
            key = clean.lower() if clean.isascii() else lower(clean)
            if key in phrases:
                steps.append((PHRASE, start, end, phrases[key], None))
                contextual = True
            if kind == "word" or kind == "script":
                word = words.get(key) or self.word(key)
                tally += word.tally
                if word.status is not STANDARD or word.ranked:
                    if step := self._word_step(word, tokens, place):
                        steps.append(step)
                        contextual |= step[0] == SITE
            elif kind == "special" or kind == "space":
                if self._strip_special and kind == "special":
                    steps.append((EDIT, start, end, "", "strip"))
                    continue
            elif kind == "hashtag" and key not in self._classifier.decisions:
                steps.append((ENTITY, start, end, kind, hashtag_words(clean[1:], self._pack)))
            elif self._may_be_a_word(kind, key, tokens):
                steps.append((SITE, start, end, self.word(key), (shape_of(clean), None, None, kind)))
                contextual = True
            elif kind != "fragment":
                steps.append((ENTITY, start, end, kind, None))
            if clean is not chunk and clean != chunk[start:end]:
                steps.append((EDIT, start, end, clean, "html" if "&" in chunk[start:end] else "curly-apostrophe"))
        if steps:
            self.plans[chunk] = (f" {chunk} ", chunk if contextual else None, steps)
            self.size += 2 * _ENTRY_SIZE * len(steps)
        self.size += _ENTRY_SIZE + 2 * len(chunk)
        self[chunk] = tally
        return tally

    def _may_be_a_word(self, kind: str, key: str, tokens: Sequence[Token]) -> bool:
        """A number or code that is also a short form: `2`, `10q`."""
        if kind not in ("number", "unit", "code", "abbreviation"):
            return False
        if key in self._classifier.decisions:
            return self.word(key).certain is not None
        if self._pack is None or key not in self._pack.forms:
            return False
        return len(tokens) == 1 and self.word(key).listed and self.word(key).ranked

    def _word_step(self, word: Word, tokens: Sequence[Token], place: int) -> Step | None:
        kind, start, end, clean = tokens[place]
        shape, status = shape_of(clean), word.status
        looks_like_a_name = status is NAME or (shape != LOWER and status is UNKNOWN and not word.listed and self._is_written_as_a_name(clean, shape))
        if word.certain or (word.ranked and (word.listed or self._recases or not looks_like_a_name) and not _is_part_of_more(tokens, place)):
            left = self._neighbours(tokens[place - 1])[1] if place else None
            right = self._neighbours(tokens[place + 1])[0] if place + 1 < len(tokens) else None
            return SITE, start, end, word, (shape, left, right, kind)
        if looks_like_a_name or (status is UNKNOWN and shape == TITLE) or (status is ACCEPTED and shape == TITLE and kind == "word" and not clean.isascii()):
            return ENTITY, start, end, "name", None
        if status is TERM:
            return ENTITY, start, end, "term", None
        return (REPORT, start, end, word.key, None) if status is UNKNOWN else None

    @property
    def _recases(self) -> bool:
        return self._pack is not None and self._pack.manifest.recases

    @staticmethod
    def _is_written_as_a_name(text: str, shape: int) -> bool:
        """Whatever its place in the post. A word with one capital needs that to tell."""
        if len(text) > 3 and shorten_runs(text) != text:
            return False
        return shape == MIXED or shape == CAPITAL or (shape == UPPER and len(text) <= _LONGEST_INITIALISM)

    def edges(self, chunk: str) -> tuple[Neighbour, Neighbour]:
        """The chunk as the neighbour of what is before it, and of what is after."""
        edges = self._edges.get(chunk)
        if edges is None:
            tokens = tokenize(chunk)
            edges = self._neighbours(tokens[0])
            if len(tokens) > 1:
                edges = (edges[0], self._neighbours(tokens[-1])[1])
            self._edges[chunk] = edges
            self.size += 3 * _ENTRY_SIZE
        return edges

    def _neighbours(self, token: Token) -> tuple[Neighbour, Neighbour]:
        """A short form is better context as the words that it stands for."""
        kind, _, _, clean = token
        if self._pack is None or (kind != "word" and kind != "script"):
            neighbour = (ngrams.marker(kind, clean), NOT_A_WORD)
            return neighbour, neighbour
        key, shape = lower(clean), shape_of(clean)
        form = self._pack.forms.get(key)
        words = ((form and form.usual_reading) or key).lower().split(" ")
        return (context_row(self._pack, words[0]), shape), (context_row(self._pack, words[-1]), shape)


def _is_part_of_more(tokens: Sequence[Token], place: int) -> bool:
    """Whether a word is a piece of a censored word (`f**k`), or a letter in a path or formula (`r/tea`)."""
    short = len(tokens[place][3]) <= 2
    for near, far in ((place - 1, place - 2), (place + 1, place + 2)):
        if 0 <= near < len(tokens) and tokens[near][0] == "special":
            marks = tokens[near][3]
            joined = 0 <= far < len(tokens) and tokens[far][0] in ("word", "number", "unit")
            if (marks[0] == "*" and (joined or (near > place and len(marks) > 1))) or (short and (marks in _JOINERS or (near < place and marks in ":;") or (joined and marks in ".-"))):
                return True
    return False
