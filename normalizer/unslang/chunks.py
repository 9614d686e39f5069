"""Works out, once for each distinct space-separated chunk, what a post that holds it needs done.

Nearly every chunk is a standard word and needs nothing but to be counted.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from unslang import ngrams
from unslang.casing import LOWER, NOT_A_WORD, TITLE, UPPER, lower, shape_of
from unslang.features import context_row
from unslang.hashtags import hashtag_words
from unslang.phrases import Phrases
from unslang.spelling import shorten_runs
from unslang.words import ACCEPTED, EVIDENCE_SHIFT, NAME, ONE_WORD, STANDARD, TERM, UNKNOWN, Classifier, Word
from unslang_filters import Token, tokenize

ENTITY, EDIT, REPORT, PHRASE, SITE = range(5)
"""Steps: note an entity, make a fixed edit, report an unknown word, try phrases, decide in context."""

Neighbour = tuple[int, int]
"""A token as context: its row in the word table, and its shape."""
POST_EDGE: Neighbour = (ngrams.EDGE, NOT_A_WORD)
ANYWHERE: Neighbour = (ngrams.UNKNOWN, LOWER)

Step = tuple[int, int, int, Any, Any]
"""What to do, the span within the chunk, and two arguments."""
Plan = tuple[str, int, Any, Any]
"""The chunk between spaces, to find it by. Then the length, kind and words of the one entity that it
starts with; or else 0, the chunk itself if a step needs its neighbours, and the steps."""

CAPACITY = 80_000_000
"""Roughly in bytes, so that a few huge chunks fill a cache as many small ones do."""
_ENTRY_SIZE = 160

_CLOSERS = '.,!?"'
_LINKS = frozenset(("mention", "hashtag", "url"))
_WORDLIKE = frozenset(("number", "unit", "code", "abbreviation"))
_JOINERS = frozenset("/\\=+^|~<>&%$@#_")
_LONGEST_INITIALISM = 5


class Chunks(dict[str, int]):
    """Maps a chunk to its tally, and keeps in `plans` the steps of those that have any.

    Entries are only ever added, so threads may share it. Past `CAPACITY`, its owner starts a new one.
    """

    def __init__(
        self, classifier: Classifier, phrases: Mapping[str, Phrases], *, strip_special: bool
    ) -> None:
        self.plans: dict[str, Plan] = {}
        self.size = 0
        self._words: dict[str, Word] = {}
        self._edges: dict[str, tuple[Neighbour, Neighbour]] = {}
        self._classifier = classifier
        self._pack = classifier.pack
        self._phrases = phrases
        self._strip_special = strip_special
        self._evidence = classifier.evidence
        shortcuts = classifier.pack is not None and not strip_special
        self._rows = classifier.pack.table.ids if classifier.pack and shortcuts else {}
        self._plain = classifier.plain_words(phrases) if shortcuts else bytes(1)
        self._links = (
            _LINKS - {tokenize(first)[0][0] for first in phrases if not first.isalnum()}
            if shortcuts
            else frozenset()
        )

    def word(self, key: str) -> Word:
        word = self._words.get(key)
        if word is None:
            word = self._words[key] = self._classifier.classify(key)
            self.size += _ENTRY_SIZE * (8 if word.ranked else 1)
        return word

    def __missing__(self, chunk: str) -> int:
        # A sixth of all chunks come here, which is most of a stream's cost, so the usual ones return early.
        # `tests/normalizer/test_properties.py` checks that these shortcuts agree with `_plan`.
        self.size += _ENTRY_SIZE + 2 * len(chunk)
        if self._plain[self._rows.get(key := chunk.rstrip(_CLOSERS).lower(), 0)]:
            tally = self[chunk] = ONE_WORD + (self._evidence(key, None) << EVIDENCE_SHIFT)
            return tally
        tokens = tokenize(chunk)
        kind, _, end, clean = tokens[0]
        if (
            kind in self._links
            and "&" not in chunk
            and (len(tokens) == 1 or (len(tokens) == 2 and tokens[1][0] == "special"))
        ):
            self.plans[chunk] = (
                f" {chunk} ",
                end,
                kind,
                hashtag_words(clean[1:], self._pack) if kind == "hashtag" else None,
            )
            self.size += _ENTRY_SIZE
            self[chunk] = 0
            return 0
        return self._plan(chunk, tokens)

    def _plan(self, chunk: str, tokens: Sequence[Token]) -> int:
        steps: list[Step] = []
        tally = 0
        contextual = False
        for place, (kind, start, end, clean) in enumerate(tokens):
            key = clean.lower() if clean.isascii() else lower(clean)
            if key in self._phrases:
                steps.append((PHRASE, start, end, self._phrases[key], None))
                contextual = True
            if kind == "word" or kind == "script":
                word = self._words.get(key) or self.word(key)
                tally += word.tally
                if (word.status is not STANDARD or word.ranked) and (
                    step := self._word_step(word, tokens, place)
                ):
                    steps.append(step)
                    contextual |= step[0] == SITE
            elif kind == "special" or kind == "space":
                if self._strip_special and kind == "special":
                    steps.append((EDIT, start, end, "", "strip"))
                    continue
            elif kind == "hashtag":
                steps.append((ENTITY, start, end, kind, hashtag_words(clean[1:], self._pack)))
            elif kind in _WORDLIKE and self._may_be_a_word(key, tokens):
                steps.append((SITE, start, end, self.word(key), (shape_of(clean), None, None, kind)))
                contextual = True
            elif kind != "fragment":
                steps.append((ENTITY, start, end, kind, None))
            if clean is not chunk and clean != chunk[start:end]:
                steps.append(
                    (EDIT, start, end, clean, "html" if "&" in chunk[start:end] else "curly-apostrophe")
                )
        if len(steps) == 1 and steps[0][:2] == (ENTITY, 0):
            self.plans[chunk] = (f" {chunk} ", *steps[0][2:])
        elif steps:
            self.plans[chunk] = (f" {chunk} ", 0, chunk if contextual else None, steps)
        self.size += 2 * _ENTRY_SIZE * len(steps)
        self[chunk] = tally
        return tally

    def _may_be_a_word(self, key: str, tokens: Sequence[Token]) -> bool:
        """A number or code that is also a short form: `2`, `10q`."""
        if key in self._classifier.decisions:
            return self.word(key).settled is not None
        if self._pack is None or key not in self._pack.forms:
            return False
        # `2.` and `(4` are numbers.
        return self.word(key).listed and self.word(key).ranked and (len(tokens) == 1 or not key.isdigit())

    def _word_step(self, word: Word, tokens: Sequence[Token], place: int) -> Step | None:
        kind, start, end, clean = tokens[place]
        status = word.status
        shape = LOWER if clean == word.key else shape_of(clean)
        named = status is NAME or (
            shape != LOWER and status is UNKNOWN and not word.listed and _is_written_as_a_name(clean, shape)
        )
        if word.decided or (
            word.ranked
            and (word.listed or not named)
            and (len(tokens) == 1 or not _is_part_of_more(word, tokens, place))
        ):
            left = self._neighbours(tokens[place - 1])[1] if place else None
            right = self._neighbours(tokens[place + 1])[0] if place + 1 < len(tokens) else None
            return SITE, start, end, word, (shape, left, right, kind)
        if named or (
            shape == TITLE
            and (status is UNKNOWN or (status is ACCEPTED and kind == "word" and not clean.isascii()))
        ):
            return ENTITY, start, end, "name", None
        if status is TERM:
            return ENTITY, start, end, "term", None
        return (REPORT, start, end, word.key, None) if status is UNKNOWN else None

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


def _is_written_as_a_name(text: str, shape: int) -> bool:
    """Whatever its place in the post. For a word with one capital, that place tells."""
    if shape == TITLE or (len(text) > 3 and shorten_runs(text) != text):
        return False
    return shape != UPPER or len(text) <= _LONGEST_INITIALISM


def _is_part_of_more(word: Word, tokens: Sequence[Token], place: int) -> bool:
    """Whether a word may be cut off (`conside...`), censored (`f**`), or a letter in a formula (`x=y`)."""
    if (
        not word.listed
        and not word.settled
        and place + 1 < len(tokens)
        and tokens[place + 1][3] == "..."
        and shorten_runs(word.key) == word.key
    ):
        return True
    short = len(tokens[place][3]) <= 2
    for near, far in ((place - 1, place - 2), (place + 1, place + 2)):
        if 0 <= near < len(tokens) and tokens[near][0] == "special":
            marks = tokens[near][3]
            joined = 0 <= far < len(tokens) and tokens[far][0] in ("word", "number", "unit")
            if (marks[0] == "*" and (joined or (near > place and len(marks) > 1))) or (
                short
                and (
                    marks in _JOINERS
                    or (near < place and marks in (":", ";", "-", "--"))
                    or (joined and marks in ".-")
                )
            ):
                return True
    return False
