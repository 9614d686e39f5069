"""What a reviewer sees before deciding, the same on the page and in the terminal."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct, structs

from unslang import Decision, Normalizer, Result, Suggestion
from unslang.dictionary import entry_language
from unslang.entries import Entry, checked, decision_for, describe, updated
from unslang_worker.dictionary.connection import NoRedisError, RedisUnavailableError
from unslang_worker.dictionary.listing import Catalogue
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review.advice import Advisor
from unslang_worker.review.decisions import Decisions
from unslang_worker.review.examples import occurrences
from unslang_worker.review.queue import QueueFilter, QueueRow, ReviewQueue

MAX_SUGGESTIONS = 5
_LONG_SHOT = 0.01


class WaitingWord(QueueRow, frozen=True):
    """A word that waits for a decision. `marks` has, for each example, the spans where it stands."""

    marks: list[list[tuple[int, int]]]
    suggestions: list[Suggestion]
    readings: list[str]
    """What the pack replaces the word with in other posts, where it is sure."""
    loss: str | None
    """A warning against marking it as a word or a name, which would end those replacements."""
    ignore: Decision
    """What to save to ignore it. The action `ignore` would also end them."""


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
    latest: int
    """The dictionary's version."""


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
        self._advisor = Advisor(self._base)
        self._held_to = lru_cache(maxsize=2)(_held_to)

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

    def normalizer(self, lang: str | None = None) -> Normalizer:
        """The pipeline's; or one like it that takes every post to be in `lang`."""
        normalizer = self.pipeline().normalizer
        return self._held_to(normalizer, lang) if lang else normalizer

    def warm_up(self) -> None:
        """Load now what the first requests would otherwise wait for."""
        self.catalogue.page(limit=1)
        self.pipeline().normalizer.normalize("u r gr8")

    def waiting(
        self, where: QueueFilter, start: int = 0, limit: int = 50, without: Sequence[tuple[str, str]] = ()
    ) -> WaitingPage:
        if where.lang:
            where = structs.replace(where, lang=entry_language(where.lang, self.languages))
        while True:
            page = self.queue.page(where, start, limit, without)
            own = self.decisions.store.dictionary()
            # Posts that were on their way when a word was decided may have brought it in.
            late = [(row.lang, row.word) for row in page.rows if decision_for(own, row.lang, row.word)]
            if not late:
                break
            self.queue.mark(late, decided=True)
        in_force = self.normalizer().dictionary
        rows = [row for row in page.rows if not decision_for(in_force, row.lang, row.word)]
        return WaitingPage(list(map(self._waiting_word, rows)), page.next)

    def every_waiting(self, where: QueueFilter, page_size: int) -> Iterator[WaitingWord]:
        start: int | None = 0
        while start is not None:
            page = self.waiting(where, start, page_size)
            yield from page.words
            start = page.next

    def warnings(self, entries: Sequence[Entry]) -> list[str]:
        """For each entry that has no effect, or would change uses of its word that were fine."""
        return self._advisor.warnings(entries, self.decisions.store.dictionary())

    def preview(self, entry: Entry, seen: int | None = None) -> Preview:
        """What `entry` would do. Changes nothing.

        `seen` is the version of the entry that the caller means to replace, 0 for none.
        """
        entry, store = checked(entry), self.decisions.store
        own, current = store.dictionary(), store.in_the_way(entry.lang, entry.word)
        risk = self._advisor.risk(entry, self._advisor.scope(entry.lang))
        warnings, notes = [risk] if risk else [], list(self._advisor.notes(entry, own))
        if current.decision and current.decision != entry.decision:
            verb = "replaces the" if current.lang == entry.lang else "overrules the wider"
            message = f"this {verb} decision by {current.author}: {describe(current.decision)}"
            (notes if seen in (None, current.version) else warnings).append(message)
        return Preview(warnings, notes, self._effects(entry), current.version, own.version)

    def _effects(self, entry: Entry) -> list[Effect]:
        """On the queue's examples, in the language that they were queued in."""
        if entry.decision is None or self.decisions.queue is None or self.decisions.problem:
            return []
        try:
            rows = [self.queue.row(lang, entry.word) for lang in self._advisor.scope(entry.lang)]
        except RedisUnavailableError:
            return []  # The warnings matter more, and a decision must not depend on Redis.
        entry, effects = structs.replace(entry, lang=entry_language(entry.lang, self.languages)), []
        for row in filter(None, rows):
            now = self.normalizer(row.lang)
            trial = now.with_dictionary(updated(now.dictionary, [entry], 0))
            effects += [
                Effect(now.normalize(text).normalized, trial.normalize(text)) for text in row.examples
            ]
        return effects

    def _waiting_word(self, row: QueueRow) -> WaitingWord:
        known = row.lang in self.languages
        suggestions = self._base.suggest(row.word, row.lang, MAX_SUGGESTIONS) if known else []
        readings = self._advisor.readings(row.word, row.lang)
        loss = f"the pack will no longer replace “{row.word}” with {' or '.join(readings)}"
        return WaitingWord(
            **structs.asdict(row),
            marks=[occurrences(row.word, text) for text in row.examples],
            # Long shots are clutter beside a likelier reading, but better than nothing.
            suggestions=[each for each in suggestions if each.confidence >= _LONG_SHOT] or suggestions,
            readings=readings,
            loss=loss if readings else None,
            ignore=Decision("fallback", row.word) if readings else Decision("ignore"),
        )


def _held_to(normalizer: Normalizer, lang: str) -> Normalizer:
    options = replace(normalizer.options, lang=lang, packs=())
    return Normalizer(options, normalizer.dictionary, packs=filter(None, [normalizer.pack(lang)]))
