"""Works out each distinct chunk's plan in one language."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from unslang import rules
from unslang.casing import LOWER, lower, shape_of
from unslang.engine import names, placement
from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.engine.chunks.change import Change
from unslang.engine.chunks.doubling import RAISED_TWO, with_doubled_words
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.hashtags import Hashtags, hashtag_words
from unslang.engine.chunks.lettering import counts_at_once, is_a_symbol, is_known, lettering_rule
from unslang.engine.chunks.neighbours import Neighbours
from unslang.engine.chunks.phrases import Phrases, phrases_of
from unslang.engine.chunks.plans import (
    CheckLettering,
    MakeEdit,
    NoteEntity,
    Plan,
    ReportUnknown,
    Step,
    TryPhrases,
    WeighWord,
)
from unslang.engine.chunks.suspicions import Suspicions, is_odd
from unslang.engine.chunks.windows import Windows
from unslang.engine.chunks.word_cache import WordCache
from unslang.engine.classifier import Classifier
from unslang.engine.words import ACCEPTED, NAME, STANDARD, TERM, UNKNOWN, Word
from unslang.options import Options
from unslang.pack.manifest import Manifest
from unslang.pack.spelling import shorten_runs
from unslang_filters import WORD_KINDS, Token, tokenize
from unslang_filters.mojibake import garbled, may_be_garbled

_NO_MANIFEST = Manifest(lang="und")
_WORDLIKE = frozenset(("number", "unit", "code", "abbreviation"))
_IN_DOUBT = (UNKNOWN, NAME, ACCEPTED)
_JOINERS = frozenset("/\\=+^|~<>&%$@#_£€¥")
_HIDE_LETTERS = ("&", "\\", "`")
"""With one of these, an ASCII chunk may have a word that it does not spell out: `don&#39;t`."""


class Planner(Cache[Plan | None]):
    """Gives a chunk's plan, or None if it needs nothing, as most don't."""

    def __init__(self, classifier: Classifier, evidence: EvidenceCache, options: Options) -> None:
        super().__init__()
        self.classifier = classifier
        self.pack = pack = classifier.pack
        self.manifest = pack.manifest if pack else _NO_MANIFEST
        self.threshold = self.manifest.threshold if options.threshold is None else options.threshold
        self.strips_marks = options.strip_special
        self.words = WordCache(classifier)
        self.hashtags = Hashtags(pack)
        self.neighbours = Neighbours(evidence, pack)
        self.windows = Windows(evidence, pack, pack.context) if pack and pack.context else None
        self.suspicions = Suspicions(classifier, sees_through=not options.keep_disguises)
        self.hidden_kinds = {"mention", "url", "email"} & {*options.mask, *options.strip}
        self._has_decisions = bool(classifier.decisions)
        self._replaces_surrogates = options.replace_surrogates
        self._tokenized = evidence.tokenized

    @cached_property
    def phrases(self) -> dict[str, Phrases]:
        return phrases_of(self.pack, self.classifier.decisions)

    @property
    def caches(self) -> list[Cache[Any]]:
        return [each for each in (self, self.words, self.hashtags, self.neighbours, self.windows) if each]

    def succeed(self, earlier: "Planner", change: Change) -> None:
        """Keep what a planner for the same pack knew, but for what the dictionary's change may touch."""
        self.hashtags, self.neighbours, self.windows = earlier.hashtags, earlier.neighbours, earlier.windows
        self.suspicions.known = earlier.suspicions.known
        if not change.has_phrases:
            self.phrases = earlier.phrases
        if change.is_small:
            self.words.take_over(earlier.words, change.texts)
            self.take_over(earlier, {*change.texts, *_HIDE_LETTERS})

    def __missing__(self, chunk: str) -> Plan | None:
        tokens = self._tokenized.get(chunk) or tokenize(chunk)
        if RAISED_TWO in chunk and self.manifest.conventions.affixes:
            tokens = with_doubled_words(tokens, self.words)
        steps: list[Step] = []
        nonstandard, watched = 0, self.suspicions.watched
        for place, (kind, start, end, clean) in enumerate(tokens):
            key = clean.lower() if clean.isascii() else lower(clean)
            if key in watched:
                steps.append(watched[key])
            if key in self.phrases:
                steps.append(TryPhrases(start, end, self.phrases[key]))
            if kind == "special" and self.strips_marks:
                steps.append(MakeEdit(start, end, "", rules.STRIP))
                continue
            is_changed = clean is not chunk and clean != chunk[start:end]
            if kind in WORD_KINDS:
                word = (self._has_decisions and self.cased(key, clean)) or self.words[key]
                if is_changed and (rule := lettering_rule(chunk[start:end], clean)):
                    nonstandard += counts_at_once(word)
                    steps += self._for_lettered(word, chunk[start:end], rule, tokens, place)
                    continue
                if word.status is not STANDARD or word.replaceable:
                    nonstandard += word.status is not STANDARD
                    if step := self._for_word(word, tokens, place):
                        steps.append(step)
                    if type(step) is not MakeEdit and (word.status in _IN_DOUBT or not key.isascii()):
                        steps += self.suspicions.of_word(word, tokens[place])
            elif kind == "hashtag":
                steps.append(NoteEntity(start, end, kind, hashtag_words(clean[1:], self.pack)))
            elif kind in _WORDLIKE and (listed := self._as_a_word(key, clean, tokens)):
                steps.append(WeighWord(start, end, kind, listed, shape_of(clean)))
            elif kind not in ("special", "space", "fragment"):
                steps.append(NoteEntity(start, end, kind))
            elif self._replaces_surrogates and "\ud800" <= clean <= "\udfff":
                steps.append(MakeEdit(start, end, "\N{REPLACEMENT CHARACTER}", rules.SURROGATE))
            if is_changed:
                steps.append(MakeEdit(start, end, clean, _encoding_rule(chunk[start:end])))
        if not chunk.isalpha() and is_odd(chunk):
            steps += self.suspicions.of_chunk(chunk, tokens)
        plan = self[chunk] = Plan(tuple(steps), nonstandard) if steps or nonstandard else None
        self.size += ENTRY_SIZE * (1 + len(steps)) + 2 * len(chunk)
        return plan

    def cased(self, key: str, written: str) -> Word | None:
        return self.classifier.cased(key, written) if self._has_decisions else None

    def _as_a_word(self, key: str, written: str, tokens: Sequence[Token]) -> Word | None:
        """A number or code that is also a short form: `2`, `10q`."""
        cased = self.cased(key, written)
        decided = cased or key in self.classifier.decisions
        if not decided and (self.pack is None or key not in self.pack.forms):
            return None
        word = cased or self.words[key]
        if decided:
            return word if word.settled else None
        # `2.` and `(4` are numbers.
        return word if word.listed and word.replaceable and (len(tokens) == 1 or not key.isdigit()) else None

    def _for_word(self, word: Word, tokens: Sequence[Token], place: int) -> Step | None:
        kind, start, end, written = tokens[place]
        shape = LOWER if written == word.key else shape_of(written)
        if word.decided or (
            word.replaceable
            and (word.listed or not names.is_written_as_a_name(word, written, shape))
            and (len(tokens) == 1 or not _is_part_of_more(word, tokens, place))
        ):
            if (sure := word.settled) and self._needs_no_context(word, written, tokens):
                return MakeEdit(start, end, sure.to, sure.rule, sure.confidence, yields_to_phrases=True)
            if len(tokens) == 1:
                return WeighWord(start, end, kind, word, shape)
            return WeighWord(start, end, kind, word, shape, *self.neighbours.within(tokens, place))
        if names.is_a_name_without_ranking(word, kind, written, shape):
            return NoteEntity(start, end, "name")
        if word.status is TERM:
            return NoteEntity(start, end, "term")
        return ReportUnknown(start, end, word.key) if word.status is UNKNOWN else None

    def _for_lettered(
        self, word: Word, written: str, rule: str, tokens: Sequence[Token], place: int
    ) -> list[Step]:
        """A word in styled letters, or with look-alikes or invisibles, is written plainly if it is known."""
        _, start, end, clean = tokens[place]
        # The queue takes no invisible characters, and a reviewer could not see them.
        key = lower(clean if rule == rules.INVISIBLE else written)
        if rule != rules.INVISIBLE and (
            (cased := self.cased(key, written)) or key in self.classifier.decisions
        ):
            decided = cased or self.words[key]
            return [WeighWord(start, end, "word", decided, shape_of(clean))] if decided.settled else []
        is_amid_script = any(token[0] == "script" for token in tokens[max(place - 1, 0) : place + 2])
        if self.pack is None or (
            rule != rules.INVISIBLE and (is_amid_script or not self.suspicions.sees_through)
        ):
            return []
        steps: list[Step] = []
        if rule == rules.LOOK_ALIKE or len(clean) == 1:
            steps.append(CheckLettering(start, end, is_lone_letter=len(clean) == 1))
        is_a_word = is_known(self.classifier, self.pack, word, lower(clean), rule)
        if is_a_symbol(written) and (not is_a_word or len(clean) < 3):
            return []
        if not is_a_word:
            return [*steps, ReportUnknown(start, end, key)] if counts_at_once(word) else []
        steps.append(MakeEdit(start, end, clean, rule, yields_to_phrases=True))
        if (word.status is not STANDARD or word.replaceable) and (
            step := self._for_word(word, tokens, place)
        ):
            steps.append(step)
        return steps

    def _needs_no_context(self, word: Word, written: str, tokens: Sequence[Token]) -> bool:
        """A shortcut for a sure short form in lower case, with at most a stop after it: `tmrw!`."""
        return (
            word.settled is not None
            and word.settled.confidence >= self.threshold
            and word.status is not STANDARD
            and written == word.key != word.settled.to
            and written not in self.manifest.conventions.name_particles
            and not placement.could_be_an_area(self.manifest.conventions, written)
            and (len(tokens) == 1 or (len(tokens) == 2 and not tokens[1][3].removeprefix(".").strip(",!?")))
        )


def _encoding_rule(written: str) -> str:
    if "&" in written:
        return rules.HTML
    return rules.MOJIBAKE if may_be_garbled(written) and any(garbled(written)) else rules.CURLY_APOSTROPHE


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
