"""The one batch function behind Kafka, files and HTTP: messages in, records out."""

from collections.abc import Callable, Sequence
from itertools import repeat

from msgspec import Struct

from unslang import Dictionary, Normalizer, Result
from unslang_worker.messages import MessageReader
from unslang_worker.native_script import native_forms
from unslang_worker.posts import Deletion, Post, Rejection, Skip, UnusableMessage
from unslang_worker.records import DeletionRecord, Record, deletion_record, encode_record, post_record
from unslang_worker.text_settings import TextSettings, build_normalizer, combine

Item = Post | Deletion | None
"""What becomes one record. None is a tombstone."""


class Batch(Struct):
    """What became of some messages. Each one's index is in exactly one of origins, skips and rejections."""

    records: list[bytes | None] = []
    """In the input's order. None is a tombstone."""
    origins: list[int] = []
    """For each record, the index of its message. A page gives several records."""
    posts: list[Post] = []
    results: list[Result] = []
    """One for each of `posts`."""
    deleted: list[str] = []
    """The id of each post that a deletion notice names, or `account:ID` for all of an account's."""
    tombstones: int = 0
    skips: list[Skip] = []
    rejections: list[Rejection] = []

    @property
    def deletions(self) -> int:
        return len(self.deleted)


class Pipeline:
    """Reads, normalizes and encodes. Bad input never raises: it is reported in the `Batch`."""

    def __init__(self, settings: TextSettings, normalizer: Normalizer | None = None) -> None:
        self.settings = settings
        self.normalizer = normalizer or build_normalizer(settings)
        self._reader = MessageReader(settings.text_field, settings.id_field, settings.plain_text)
        self._files = self.normalizer.dictionary
        self._live: Dictionary | None = None

    def use(self, live: Dictionary) -> None:
        """From the next batch on, apply these decisions as well as those of the settings' files."""
        if live is not self._live:
            self.normalizer = self.normalizer.with_dictionary(combine(self._files, live))
            self._live = live

    def process(self, messages: Sequence[bytes | None], place: Callable[[int], str]) -> Batch:
        """Turn messages into records. `place(index)` names a post that has no id."""
        batch = Batch()
        items = self.read(messages, place, batch)
        self.normalize(batch)
        batch.records = [None if each is None else encode_record(each) for each in self.records(items, batch)]
        return batch

    def read(self, messages: Sequence[bytes | None], place: Callable[[int], str], batch: Batch) -> list[Item]:
        """The first step of `process`: fills in all of `batch` but its results and records."""
        if (posts := self._reader.read_simple(messages)) is not None:
            for index, post in enumerate(posts):
                if not post.id:
                    post.id = place(index)
            batch.posts, batch.origins = posts, list(range(len(posts)))
            return list(posts)
        items: list[Item] = []
        origins = batch.origins
        read_common = self._reader.read_common
        for index, message in enumerate(messages):
            if message and (common := read_common(message)) is not None:
                if not common.id:
                    common.id = place(index)
                items.append(common)
                origins.append(index)
            elif message is None:
                batch.tombstones += 1
                items.append(None)
                origins.append(index)
            else:
                found = self._read_uncommon(message, index, batch)
                for number, item in enumerate(found, 1):
                    item.id = item.id or (place(index) if len(found) == 1 else f"{place(index)}.{number}")
                    items.append(item)
                    origins.append(index)
        batch.posts = [item for item in items if type(item) is Post]
        batch.deleted = [item.id for item in items if type(item) is Deletion]
        return items

    def normalize(self, batch: Batch) -> None:
        """The second step: a result for each of the batch's posts."""
        posts = batch.posts
        batch.results = self.normalizer.normalize_many([p.text for p in posts], [p.lang for p in posts])

    def records(self, items: Sequence[Item], batch: Batch) -> list[Record | DeletionRecord | None]:
        """The last step: a record for each item."""
        keep = self.settings.keep_post
        results = iter(batch.results)
        natives = iter(native_forms(batch.results)) if self.settings.native_script else repeat(None)
        return [
            post_record(item.id, next(results), item.source if keep else None, next(natives))
            if isinstance(item, Post)
            else (None if item is None else deletion_record(item, item.source if keep else None))
            for item in items
        ]

    def _read_uncommon(self, message: bytes, index: int, batch: Batch) -> list[Post | Deletion]:
        if not message or message.isspace():
            batch.skips.append(Skip(index, "keep-alive"))
            return []
        try:
            found = self._reader.read(message)
        except UnusableMessage as error:
            batch.rejections.append(Rejection(index, error.reason, error.detail))
            return []
        if not found:
            batch.skips.append(Skip(index, "not-a-post"))
        return found
