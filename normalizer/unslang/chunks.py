"""Works out, once for each distinct space-separated chunk, what a post that holds it needs done.

Nearly every chunk is a standard word and needs nothing but to be counted.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from msgspec import Struct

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

_ENTRY_SIZE = 160
"""A cache's `size` is roughly in bytes, so that a few huge chunks fill it as many small ones do."""

WORD_KINDS = ("word", "script")
_CLOSERS = '.,!?"'
_LINKS = frozenset(("mention", "hashtag", "url"))
_WORDLIKE = frozenset(("number", "unit", "code", "abbreviation"))
_JOINERS = frozenset("/\\=+^|~<>&%$@#_")
_LONGEST_INITIALISM = 5


class Plan(Struct, eq=False, gc=False):
    """What a post that holds a chunk needs done."""

    chunk: str
    length: int
    tally: int = 0
    steps: tuple[Step, ...] = ()
    edges: tuple[Neighbour, Neighbour] | None = None


def tally_of(plans: Iterable[Plan]) -> int:
    total = 0
    for plan in plans:
        total += plan.tally
    return total


class Chunks(dict[str, Plan]):
    """The plan of each chunk seen so far.

    Entries are only ever added, so threads may share it. When it is full, its owner starts a new one.
    """

    def __init__(
        self, classifier: Classifier, phrases: Mapping[str, Phrases], *, strip_special: bool
    ) -> None:
        self._blank: set[Plan] = set()
        self.size = 0
        self._words: dict[str, Word] = {}
        self._plain_tallies: dict[int, int] = {}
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
        if key not in self._words:
            self._learn([key])
        return self._words[key]

    def _learn(self, keys: list[str]) -> None:
        for word in self._classifier.classify_many(keys):
            self._words[word.key] = word
            self.size += _ENTRY_SIZE * (8 if word.ranked else 1)

    def __missing__(self, chunk: str) -> Plan:
        plan = Plan(chunk, len(chunk))
        self._blank.add(plan)
        self[chunk] = plan
        return plan

    def plans(self, texts: Iterable[str]) -> list[list[Plan]]:
        """For each text, the plans of its chunks."""
        plan_of = self.__getitem__
        posts = [[*map(plan_of, text.split())] for text in texts]
        # A plan counts as blank until it is whole, so a thread that meets another's fills it in too, alike.
        if blank := list(self._blank):
            self._fill(blank)
            self._blank.difference_update(blank)
        return posts

    def _fill(self, plans: list[Plan]) -> None:
        """A sixth of all chunks are new, which is most of a stream's cost.

        One kind of work at a time suits the processor's caches, and the usual chunks take shortcuts.
        `tests/normalizer/test_properties.py` checks that those agree with `_plan`.
        """
        self.size += sum([plan.length for plan in plans]) * 2 + len(plans) * _ENTRY_SIZE
        if not (plans := self._fill_plain_words(plans)):
            return
        rest = self._fill_links(plans, [tokenize(plan.chunk) for plan in plans])
        if not rest:
            return
        keys = {lower(token[3]) for _, tokens in rest for token in tokens if token[0] in WORD_KINDS}
        self._learn(list(keys.difference(self._words)))
        for plan, tokens in rest:
            self._plan(plan, tokens)

    def _fill_plain_words(self, plans: list[Plan]) -> list[Plan]:
        """Returns the other plans."""
        keys = [plan.chunk.rstrip(_CLOSERS).lower() for plan in plans]
        # Look-ups that miss the processor's cache overlap when nothing comes between them.
        rows = list(map(self._rows.get, keys, repeat(0)))
        plain, tallies, rest = self._plain, self._plain_tallies, []
        for plan, key, row in zip(plans, keys, rows, strict=True):
            if not plain[row]:
                rest.append(plan)
            elif tally := tallies.get(row):
                plan.tally = tally
            else:
                plan.tally = tallies[row] = ONE_WORD + (self._evidence(key, None) << EVIDENCE_SHIFT)
        return rest

    def _fill_links(
        self, plans: list[Plan], all_tokens: list[Sequence[Token]]
    ) -> list[tuple[Plan, Sequence[Token]]]:
        """Returns the other plans, with their tokens."""
        rest, hashtags = [], []
        for plan, tokens in zip(plans, all_tokens, strict=True):
            kind, _, end, clean = tokens[0]
            if (
                kind not in self._links
                or "&" in plan.chunk
                or (len(tokens) > 1 and (len(tokens) > 2 or tokens[1][0] != "special"))
            ):
                rest.append((plan, tokens))
            elif kind == "hashtag":
                hashtags.append((plan, end, clean[1:]))
            else:
                plan.steps = _entity_alone(kind, end)
        for plan, end, tag in hashtags:
            plan.steps = ((ENTITY, 0, end, "hashtag", hashtag_words(tag, self._pack)),)
        return rest

    def _plan(self, plan: Plan, tokens: Sequence[Token]) -> None:
        chunk = plan.chunk
        steps: list[Step] = []
        tally = 0
        for place, (kind, start, end, clean) in enumerate(tokens):
            key = clean.lower() if clean.isascii() else lower(clean)
            if key in self._phrases:
                steps.append((PHRASE, start, end, self._phrases[key], None))
            if kind == "word" or kind == "script":
                word = self._words.get(key) or self.word(key)
                tally = tally + word.tally if tally else word.tally
                if (word.status is not STANDARD or word.ranked) and (
                    step := self._word_step(word, tokens, place)
                ):
                    steps.append(step)
            elif kind == "special" or kind == "space":
                if self._strip_special and kind == "special":
                    steps.append((EDIT, start, end, "", "strip"))
                    continue
            elif kind == "hashtag":
                steps.append((ENTITY, start, end, kind, hashtag_words(clean[1:], self._pack)))
            elif kind in _WORDLIKE and self._may_be_a_word(key, tokens):
                steps.append((SITE, start, end, self.word(key), (shape_of(clean), None, None, kind)))
            elif kind != "fragment":
                steps.append((ENTITY, start, end, kind, None))
            if clean is not chunk and clean != chunk[start:end]:
                steps.append(
                    (EDIT, start, end, clean, "html" if "&" in chunk[start:end] else "curly-apostrophe")
                )
        plan.tally, plan.steps = tally, tuple(steps)
        self.size += _ENTRY_SIZE * len(steps)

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

    def edges(self, plan: Plan) -> tuple[Neighbour, Neighbour]:
        """The chunk as the neighbour of what is before it, and of what is after."""
        edges = plan.edges
        if edges is None:
            tokens = tokenize(plan.chunk)
            edges = self._neighbours(tokens[0])
            if len(tokens) > 1:
                edges = (edges[0], self._neighbours(tokens[-1])[1])
            plan.edges = edges
            self.size += 2 * _ENTRY_SIZE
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


@lru_cache(maxsize=256)
def _entity_alone(kind: str, end: int) -> tuple[Step]:
    """Links and mentions of one length share their steps."""
    return ((ENTITY, 0, end, kind, None),)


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
