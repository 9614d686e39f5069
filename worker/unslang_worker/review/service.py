"""What a reviewer sees before deciding, the same on the page and in the terminal."""

import threading
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from unslang import ANY_LANGUAGE, Dictionary, Normalizer, Result, Suggestion
from unslang.dictionary import entry_language
from unslang_worker.dictionary.connection import NoRedisError, RedisUnavailableError
from unslang_worker.dictionary.entries import Entry, checked, decision_for, describe, updated
from unslang_worker.dictionary.listing import Catalogue
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review.decisions import Decisions
from unslang_worker.review.examples import occurrences
from unslang_worker.review.queue import QueueFilter, QueueRow, ReviewQueue

MAX_SUGGESTIONS = 5
_LONG_SHOT = 0.01
_NEVER_REPLACED = ("mention", "hashtag", "url", "email", "cashtag", "emoji", "emoticon")


class WaitingWord(QueueRow, frozen=True):
    """A word that waits for a decision. `marks` has, for each example, the spans where it stands."""

    marks: list[list[tuple[int, int]]]
    suggestions: list[Suggestion]


class WaitingPage(Struct, frozen=True):
    words: list[WaitingWord]
    next: int | None
    """Give this as `start` for the next page. A narrow filter may give a short page that is not the last."""


class Effect(Struct, frozen=True):
    """An example post as it is normalized now, and as it would be."""

    before: str
    after: Result


class Preview(Struct, frozen=True):
    """`warnings` are reasons to ask before going on; `notes` are only worth knowing."""

    warnings: list[str]
    notes: list[str]
    effects: list[Effect]
    version: int
    """The version of the entry that the decision would replace; 0 if there is none."""


class ReviewService:
    """Safe to share between threads."""

    def __init__(
        self, decisions: Decisions, settings: TextSettings, normalizer: Normalizer | None = None
    ) -> None:
        self.decisions = decisions
        self._pipeline = Pipeline(settings, normalizer=normalizer)
        self._base = self._pipeline.normalizer
        self._swapping = threading.Lock()
        self.languages = self._base.languages
        self.catalogue = Catalogue(decisions.store, self._base)

    @property
    def queue(self) -> ReviewQueue:
        if self.decisions.queue is None:
            raise NoRedisError
        return self.decisions.queue

    def pipeline(self) -> Pipeline:
        """The pipeline, with every decision so far."""
        with self._swapping:
            self._pipeline.use(self.decisions.store.dictionary())
        return self._pipeline

    def warm_up(self) -> None:
        """Load now what the first requests would otherwise wait for."""
        self.catalogue.page(limit=1)
        self.pipeline().normalizer.normalize("u r gr8")

    def waiting(self, where: QueueFilter, start: int = 0, limit: int = 50) -> WaitingPage:
        if where.lang:
            where = structs.replace(where, lang=entry_language(where.lang, self.languages))
        while True:
            page = self.queue.page(where, start, limit)
            own = self.decisions.store.dictionary()
            # Posts that were on their way when a word was decided may have brought it in.
            late = [(row.lang, row.word) for row in page.rows if decision_for(own, row.lang, row.word)]
            if not late:
                break
            self.queue.mark(late, decided=True)
        normalizer = self.pipeline().normalizer
        rows = [row for row in page.rows if not decision_for(normalizer.dictionary, row.lang, row.word)]
        return WaitingPage([_waiting_word(row, normalizer) for row in rows], page.next)

    def every_waiting(self, where: QueueFilter, page_size: int) -> Iterator[WaitingWord]:
        start: int | None = 0
        while start is not None:
            page = self.waiting(where, start, page_size)
            yield from page.words
            start = page.next

    def warnings(self, entries: Sequence[Entry]) -> list[str]:
        """One for each replacement of a standard word, which would change posts that were fine."""
        warnings = []
        for entry in entries:
            to = entry.decision and entry.decision.to
            if to and to != entry.word and (tags := self._standard_in(entry.word, self._scope(entry))):
                warnings.append(
                    f"{entry.word!r} is standard in {', '.join(tags)}; every use would become {to!r}"
                )
        return warnings

    def preview(self, entry: Entry) -> Preview:
        """What `entry` would do. Changes nothing."""
        entry = checked(entry)
        current = self.decisions.store.get(entry.lang, entry.word)
        normalizer = self.pipeline().normalizer
        entry = structs.replace(entry, lang=entry_language(entry.lang, self.languages))
        notes = list(self._notes(entry, normalizer.dictionary))
        effects = _effects(entry, self._examples(entry), normalizer)
        if current.decision and current.decision != entry.decision:
            notes.append(f"this replaces the decision by {current.author}: {describe(current.decision)}")
        return Preview(self.warnings([entry]), notes, effects, current.version if current.decision else 0)

    def _scope(self, entry: Entry) -> Sequence[str]:
        """The languages with a pack in which `entry` holds."""
        lang = entry_language(entry.lang, self.languages)
        return [pack for pack in self.languages if lang in (pack, ANY_LANGUAGE)]

    def _standard_in(self, phrase: str, languages: Sequence[str]) -> Sequence[str]:
        for word in phrase.split():
            languages = [lang for lang in languages if self._base.is_standard(word, lang)]
        return languages

    def _notes(self, entry: Entry, dictionary: Dictionary) -> Iterator[str]:
        scope = self._scope(entry)
        if not scope:
            yield f"there is no pack for {entry.lang} here, only for {', '.join(self.languages)}"
        to = entry.decision and entry.decision.to
        for entity in self._base.normalize(entry.word).entities if to else ():
            if entity.kind in _NEVER_REPLACED and entity.end - entity.start == len(entry.word):
                yield f"this has no effect, since no {entity.kind} is ever replaced"
        if to and scope and not self._standard_in(to, scope):
            yield f"{to!r} is not standard itself; check its spelling"
        for lang in scope:
            if lang != entry.lang and (narrower := dictionary.entries.get(lang, {}).get(entry.word)):
                yield f"in {lang}, that language's own entry still holds: {describe(narrower)}"
            elif (shipped := self._base.short_forms(lang).get(entry.word)) and shipped.to != to:
                yield f"this overrules the shipped short form in {lang}, {shipped.to!r}"

    def _examples(self, entry: Entry) -> list[tuple[str, str]]:
        if self.decisions.queue is None or self.decisions.problem:
            return []
        try:
            rows = [self.queue.row(lang, entry.word) for lang in self._scope(entry)]
        except RedisUnavailableError:
            return []  # The warnings matter more, and a decision must not depend on Redis.
        return [(text, row.lang) for row in rows if row for text in row.examples]


def _waiting_word(row: QueueRow, normalizer: Normalizer) -> WaitingWord:
    known = row.lang in normalizer.languages
    suggestions = normalizer.suggest(row.word, row.lang, MAX_SUGGESTIONS) if known else []
    return WaitingWord(
        **structs.asdict(row),
        marks=[occurrences(row.word, text) for text in row.examples],
        # Long shots are clutter beside a likelier reading, but better than nothing.
        suggestions=[each for each in suggestions if each.confidence >= _LONG_SHOT] or suggestions,
    )


def _effects(entry: Entry, examples: list[tuple[str, str]], normalizer: Normalizer) -> list[Effect]:
    if not examples or entry.decision is None:
        return []
    texts, hints = zip(*examples, strict=True)
    trial = updated(normalizer.dictionary, [entry], 0)
    before = normalizer.normalize_many(texts, hints)
    after = normalizer.with_dictionary(trial).normalize_many(texts, hints)
    return [Effect(old.normalized, new) for old, new in zip(before, after, strict=True)]
