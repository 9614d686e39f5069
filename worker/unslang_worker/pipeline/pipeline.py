"""Messages in, records out: `read`, `normalize`, `records`.

The Kafka worker takes the three steps at once, with `process`. Files and HTTP take them part by part, so as
to write as they go; rows of a table and lines of text are posts already, and start at `normalize`.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, repeat

from msgspec import Raw, Struct

from unslang import MAX_TEXT_LENGTH, Dictionary, Edit, Normalizer, Result, apply_edits
from unslang.entry_files import log_warnings
from unslang.text_settings import build_normalizer, combine, overruled
from unslang_worker.pipeline.choosing import Choice
from unslang_worker.pipeline.enriching import Enricher, whole_messages
from unslang_worker.pipeline.messages import MessageReader
from unslang_worker.pipeline.native_script import native_forms
from unslang_worker.pipeline.platforms import HTML_ESCAPE
from unslang_worker.pipeline.posts import Deletion, Post, Rejection, Skip, UnusableMessage
from unslang_worker.pipeline.records import (
    deletion_record,
    encode_each,
    post_records,
)
from unslang_worker.pipeline.surrogates import replace_surrogates
from unslang_worker.pipeline.text_settings import TextSettings

Item = Post | Deletion | None
"""What becomes one record. None is a tombstone."""

_ITEM_SIZE = 10
"""What an item counts for besides its text, so that a part of empty posts is bounded too."""
_PART_SIZE = MAX_TEXT_LENGTH + _ITEM_SIZE
"""The characters of text in one part: some 2,000 tweets, or one post of the greatest length."""
_MOST_EDITS_KEPT = 20_000
"""Several times what a part of real posts has."""


class Part(Struct):
    """Some consecutive items of a batch, from the one at `start`, and a result for each that is a post."""

    start: int
    items: Sequence[Item]
    posts: list[Post]
    results: list[Result]

    @property
    def deleted(self) -> list[str]:
        return [item.id for item in self.items if type(item) is Deletion]


class Batch(Struct):
    """What became of some messages. Each one's index is in exactly one of origins, skips and rejections."""

    items: list[Item] = []
    """In the input's order."""
    origins: list[int] = []
    """For each item, the index of its message. A page gives several items."""
    records: list[bytes | None] = []
    """One for each item, or an enriched message for each message. None is a tombstone."""
    record_origins: list[int] = []
    posts: list[Post] = []
    results: list[Result] = []
    """One for each of `posts`. Count their edits, but take the edits themselves from the records."""
    deleted: list[str] = []
    """The id of each post that a deletion notice names, or `account:ID` for all of an account's."""
    tombstones: int = 0
    skips: list[Skip] = []
    rejections: list[Rejection] = []

    @property
    def deletions(self) -> int:
        return len(self.deleted)

    @property
    def other_events(self) -> list[int]:
        """The indexes of the likes, and of all else that is sound and no post."""
        return [skip.index for skip in self.skips if skip.reason == "not-a-post"]


class Pipeline:
    """Reads, normalizes and encodes. Bad input never raises: it is reported in the `Batch`."""

    def __init__(self, settings: TextSettings, normalizer: Normalizer | None = None) -> None:
        self.settings = settings
        self.normalizer = normalizer or build_normalizer(settings)
        self._reader = MessageReader(
            settings.text_field, settings.id_field, settings.plain_text, settings.enrich
        )
        self._files = self.normalizer.dictionary
        chosen = settings.chosen_fields
        self._choice = Choice(chosen, self._files.files) if chosen else None
        self._enricher = Enricher(chosen) if settings.enrich else None
        self._live: Dictionary | None = None
        self._overruled: set[str] = set()
        self._finds_entities = True

    def spare_unwritten_fields(self) -> None:
        """Call this unless results go to the review queue too, which masks its examples by their entities."""
        chosen = self.settings.chosen_fields
        self._finds_entities = not chosen or "entities" in chosen

    def use(self, live: Dictionary) -> None:
        """From the next batch on, apply these decisions as well as those of the settings' files."""
        if live is not self._live:
            both = combine(self._files, live, self.normalizer.languages)
            idle = overruled(self._files, both, self.normalizer.languages)
            log_warnings(sorted(idle - self._overruled))
            self.normalizer, self._overruled = self.normalizer.with_dictionary(both), idle
            self._live = live

    def process(
        self,
        messages: Sequence[bytes | None],
        place: Callable[[int], str],
        encode: Callable[[Struct], bytes] | None = None,
    ) -> Batch:
        """Turn messages into records. `place(index)` names a post that has no id.

        `encode` takes the place of JSON. It is given each item's fields alone, and enriching is left to it.
        """
        batch = self.read(messages, place)
        for part in self.normalize(batch.items):
            if encode:
                batch.records += [None if each is None else encode(each) for each in self.fields(part)]
            else:
                batch.records += encode_each(self.records(part))
            batch.results += part.results
        batch.record_origins = batch.origins
        if self._enricher and not encode:
            made = zip(batch.origins, batch.items, batch.records, strict=True)
            outputs = whole_messages(messages, made, batch.other_events)
            batch.record_origins, batch.records = list(outputs), list(outputs.values())
        return batch

    def read(
        self, messages: Sequence[bytes | None], place: Callable[[int], str], most: int | None = None
    ) -> Batch:
        """The first step: all of a batch but its results and records. It may stop at `most` items."""
        if simple := self._reader.read_simple(messages[:most]):
            return Batch(list(simple), list(range(len(simple))), posts=simple)
        batch = Batch(tombstones=messages.count(None))
        items, origins, read = batch.items, batch.origins, self._reader.read
        for index, message in enumerate(messages):
            try:
                found: Sequence[Item] = [None] if message is None else read(message, most)
            except UnusableMessage as error:
                batch.rejections.append(Rejection(index, error.reason, error.detail))
                continue
            if not found:
                batch.skips.append(Skip(index, "not-a-post" if message and message.strip() else "keep-alive"))
            for number, item in enumerate(found, 1):
                if item and not item.id:
                    item.id = place(index) if len(found) == 1 else f"{place(index)}.{number}"
                items.append(item)
                origins.append(index)
            if most and len(items) >= most:
                break
        batch.posts = [item for item in items if type(item) is Post]
        batch.deleted = [item.id for item in items if type(item) is Deletion]
        return batch

    def normalize(self, items: Sequence[Item]) -> Iterator[Part]:
        """The second step, in parts, since results can take seventy times the memory of their texts.

        Use a part before asking for the next: if it has very many edits, they then lose all but their rule.
        """
        sizes = [len(item.text) + _ITEM_SIZE if type(item) is Post else _ITEM_SIZE for item in items]
        ends = list(accumulate(sizes, initial=0))
        start = 0
        while start < len(items):
            end = bisect_right(ends, ends[start] + _PART_SIZE) - 1
            own = items[start:end]
            for item in filter(None, own) if self.settings.replace_surrogates else ():
                replace_surrogates(item)
            posts = [item for item in own if type(item) is Post]
            results = self.normalizer.normalize_many(
                [p.text for p in posts], [p.lang for p in posts], entities=self._finds_entities
            )
            for post, result in zip(posts, results, strict=True):
                if post.as_typed and "&" in post.text:
                    _keep_typed_escapes(result)
            yield Part(start, own, posts, results)
            if sum([len(result.edits) for result in results]) > _MOST_EDITS_KEPT:
                for result in results:
                    result.edits = [_rule_only(edit.rule) for edit in result.edits]
            start = end

    def records(self, part: Part) -> Sequence[Struct | Raw | None]:
        """The last step: for each item a record, or its own message enriched."""
        if not self._enricher:
            return self.fields(part)
        made = zip(part.items, self.fields(part), strict=True)
        return [self._enricher.enriched(item, added) if item and added else None for item, added in made]

    def fields(self, part: Part) -> Sequence[Struct | None]:
        """For each item its record, whole or with the chosen fields alone."""
        keep, files = self.settings.writes_post, self._files.files
        made: Sequence[Struct]
        if self._choice:
            made = self._choice.records(part.posts, part.results)
        else:
            natives = native_forms(part.results) if self.settings.native_script else repeat(None)
            made = post_records(part.posts, part.results, natives, keep, files)
        if len(made) == len(part.items):
            return made
        posts = iter(made)
        return [
            next(posts)
            if isinstance(item, Post)
            else (None if item is None else deletion_record(item, item.source if keep else None))
            for item in part.items
        ]


def _keep_typed_escapes(result: Result) -> None:
    """Take back the edits that read an author's own `&lt;` as an escape."""
    result.edits = [
        edit
        for edit in result.edits
        if edit.rule in ("mask", "strip") or not HTML_ESCAPE.search(result.text, edit.start, edit.end)
    ]
    result.normalized = apply_edits(result.text, result.edits)


@cache
def _rule_only(rule: str) -> Edit:
    """Stands for every edit of a rule, which is enough to count them."""
    return Edit(0, 0, "", rule, 0.0)
