"""Works out, once for each distinct space-separated chunk, what a post that holds it needs done."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

from unslang.casing import LOWER, TITLE, UPPER, lower, shape_of
from unslang.explanation import Suggestion
from unslang.reading.hashtags import hashtag_words
from unslang.reading.memory import ENTRY_SIZE, Cache
from unslang.reading.neighbours import UNSEEN, Neighbours
from unslang.reading.phrases import by_first_token
from unslang.reading.word_cache import Words
from unslang.spelling import shorten_runs
from unslang.words import ACCEPTED, NAME, STANDARD, TERM, UNKNOWN, Word
from unslang_filters import WORD_KINDS, Token, tokenize
from unslang_filters.tokenizer import CLOSERS, OPENERS

ENTITY, FIX, SITE, EDIT, REPORT, PHRASE, COUNT = range(7)
"""What a step does, and its two arguments:

ENTITY  notes an entity: its kind, and a hashtag's words
FIX     replaces a sure short form: the `Suggestion`, and whether the word passed for standard
SITE    leaves a word for its context to decide: the `Word`, and its shape, two neighbours and kind
EDIT    makes an edit that is not spelling: the new text, and the rule
REPORT  lists a word as unknown: its key
PHRASE  tries the `Phrases` that begin here
COUNT   does no more than count the word
"""

Step = tuple[int, int, int, Any, Any, bool]
"""What to do, the span within the chunk, two arguments, and whether to count a word as out of vocabulary."""
Plan = tuple[Step, ...]

HAS_STEPS, OPENS_A_PHRASE, GOES_ON_A_PHRASE = 1, 2, 4
"""The bits of a word's role."""

_WORDLIKE = frozenset(("number", "unit", "code", "abbreviation"))
_JOINERS = frozenset("/\\=+^|~<>&%$@#_")
_LONGEST_INITIALISM = 5


def entity_alone(kind: str, length: int, words: tuple[str, ...] | None = None) -> Plan:
    return ((ENTITY, 0, length, kind, words, False),)


class Plans(Cache[Plan]):
    """By chunk, in one language. `tokenized` has the tokens of chunks that were split a moment ago."""

    def __init__(
        self,
        words: Words,
        tokenized: Mapping[str, Sequence[Token]],
        *,
        threshold: float,
        strip_special: bool,
    ) -> None:
        super().__init__(words.meter)
        self.words, self._tokenized = words, tokenized
        self.classifier = classifier = words.classifier
        self._pack = pack = classifier.pack
        self.neighbours = Neighbours(words.meter, pack)
        self._threshold, self._strip_special = threshold, strip_special
        self._phrases = by_first_token([*classifier.decisions, *(pack.phrases if pack else ())])
        self._phrase_roles = dict.fromkeys(self._phrases, OPENS_A_PHRASE)
        for second in {second for phrases in self._phrases.values() for second in phrases.second_tokens}:
            self._phrase_roles[second] = self._phrase_roles.get(second, 0) | GOES_ON_A_PHRASE
        self._particles = pack.manifest.conventions.name_particles if pack else frozenset()
        self.ignores_punctuation = not strip_special and not any(
            first[0] in f"{CLOSERS}{OPENERS}:@#" or "://" in first for first in self._phrases
        )
        """Whether the marks around a word or link need nothing, and a link only to be noted."""

    def roles(self, keys: Sequence[str]) -> list[int]:
        """What each word may need, in any letter case and between any marks."""
        roles = [*map(self._phrase_roles.get, keys, repeat(0))]
        for place in self.words.not_plain(keys):
            word = self.words[keys[place]]
            if word.status is not STANDARD or word.ranked:
                roles[place] |= HAS_STEPS
        return roles

    def __missing__(self, chunk: str) -> Plan:
        if chunk[0] == "#" and chunk[1:].isalpha() and chunk.isascii() and self.ignores_punctuation:
            plan = entity_alone("hashtag", len(chunk), hashtag_words(chunk[1:], self._pack))
        else:
            plan = self._plan(chunk, self._tokenized.get(chunk) or tokenize(chunk))
        self[chunk] = plan
        self.meter.size += ENTRY_SIZE * (1 + len(plan)) + 2 * len(chunk)
        return plan

    def _plan(self, chunk: str, tokens: Sequence[Token]) -> Plan:
        steps: list[Step] = []
        for place, (kind, start, end, clean) in enumerate(tokens):
            key = clean.lower() if clean.isascii() else lower(clean)
            if key in self._phrases:
                steps.append((PHRASE, start, end, self._phrases[key], None, False))
            if kind in WORD_KINDS:
                word = self.words[key]
                if word.status is not STANDARD or word.ranked:
                    action, first, second = self._word_step(word, tokens, place)
                    steps.append((action, start, end, first, second, word.status is not STANDARD))
            elif kind == "special" or kind == "space":
                if self._strip_special and kind == "special":
                    steps.append((EDIT, start, end, "", "strip", False))
                    continue
            elif kind == "hashtag":
                steps.append((ENTITY, start, end, kind, hashtag_words(clean[1:], self._pack), False))
            elif kind in _WORDLIKE and (listed := self._as_a_word(key, tokens)):
                steps.append((SITE, start, end, listed, (shape_of(clean), UNSEEN, UNSEEN, kind), False))
            elif kind != "fragment":
                steps.append((ENTITY, start, end, kind, None, False))
            if clean is not chunk and clean != chunk[start:end]:
                rule = "html" if "&" in chunk[start:end] else "curly-apostrophe"
                steps.append((EDIT, start, end, clean, rule, False))
        return tuple(steps)

    def _as_a_word(self, key: str, tokens: Sequence[Token]) -> Word | None:
        """A number or code that is also a short form: `2`, `10q`."""
        decided = key in self.classifier.decisions
        if not decided and (self._pack is None or key not in self._pack.forms):
            return None
        word = self.words[key]
        if decided:
            return word if word.settled else None
        # `2.` and `(4` are numbers.
        return word if word.listed and word.ranked and (len(tokens) == 1 or not key.isdigit()) else None

    def _word_step(self, word: Word, tokens: Sequence[Token], place: int) -> tuple[int, Any, Any]:
        kind, _, _, clean = tokens[place]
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
            if word.settled and self._is_sure(word.settled, word.key, tokens, clean):
                return FIX, word.settled, status is STANDARD
            left, right = self.neighbours.within(tokens, place) if len(tokens) > 1 else (UNSEEN, UNSEEN)
            return SITE, word, (shape, left, right, kind)
        if named or (
            shape == TITLE
            and (status is UNKNOWN or (status is ACCEPTED and kind == "word" and not clean.isascii()))
        ):
            return ENTITY, "name", None
        if status is TERM:
            return ENTITY, "term", None
        return REPORT if status is UNKNOWN else COUNT, word.key, None

    def _is_sure(self, settled: Suggestion, key: str, tokens: Sequence[Token], clean: str) -> bool:
        """Whether nothing around a settled word could bear on its edit, so that it needs no site."""
        return (
            settled.confidence >= self._threshold
            and clean == key != settled.to
            and key not in self._particles
            and (len(tokens) == 1 or (len(tokens) == 2 and not tokens[1][3].strip(".,!?")))
        )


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
