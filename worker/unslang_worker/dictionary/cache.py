"""The dictionary as Redis holds it.

One hash has every entry and the head, so Redis can lose the whole but never a part. Each small change
is also left under the stamp of the state that it follows, which lets readers catch up without the hash.
"""

import secrets
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Annotated, Any

import msgspec
import redis
from msgspec import Struct

from unslang import Decision
from unslang.entries import REPLACING, Revision
from unslang_worker.dictionary.connection import Connection, RedisUnavailableError
from unslang_worker.dictionary.settings import DictionarySettings

FORMAT = 1
MAX_STEP_ENTRIES = 5_000
_STEP_SECONDS = 600
_FIELDS_A_CALL = 1_000
_HEAD = b"head"


class Head(Struct, frozen=True):
    """Which state the hash holds. Stamps are random, so they tell two stores' version 7 apart."""

    format: int
    version: Annotated[int, msgspec.Meta(ge=0, le=2**53)]
    stamp: str
    size: int
    write: str
    """Differs for every write, so readers notice a repair that keeps the stamp."""


class _Format(Struct):
    format: int


class _Value(Struct, gc=False, omit_defaults=True):
    decision: Decision | None
    author: str
    time: Annotated[float, msgspec.Meta(ge=0, le=1e11)]
    narrow: Decision | None = None
    """In place of `decision`, one that release 0.1 would apply too widely. That release sees no entry."""


class _KeyedValue(_Value, kw_only=True):
    lang: str
    word: str


class _StoredStep(Struct):
    head: Head
    revisions: list[_KeyedValue]


class Summary(Struct, frozen=True):
    """The head, if it can be read, and how many fields the hash has: 0 in an empty Redis."""

    head: Head | None
    fields: int

    @property
    def whole(self) -> bool:
        return self.fields == (self.head.size + 1 if self.head else 0)


class Content(Struct):
    """Everything in the hash. `bad` has the language and word of each entry that can't be read."""

    summary: Summary
    languages: dict[str, dict[str, Revision]] = {}
    bad: set[tuple[str, str]] = set()

    def add(self, revision: Revision) -> None:
        self.languages.setdefault(revision.lang, {})[revision.word] = revision
        self.bad.discard((revision.lang, revision.word))

    def revisions(self) -> Iterator[Revision]:
        return chain.from_iterable(words.values() for words in self.languages.values())

    def decision(self, lang: str, word: str) -> Decision | None:
        revision = self.languages.get(lang, {}).get(word)
        return revision.decision if revision else None

    @property
    def head(self) -> Head | None:
        return self.summary.head

    def damage(self) -> str | None:
        if self.summary.whole and not self.bad:
            return None
        what = f"has {len(self.bad)} bad entries" if self.bad and self.head else "is damaged"
        return f"the dictionary in Redis {what}; `unslang dictionary sync` mends it"


_decode_value = msgspec.json.Decoder(_Value).decode
_UNREADABLE = (msgspec.DecodeError, ValueError, RecursionError)
_NOT_A_HASH = Summary(None, 1)


class Cache:
    """Every method may block for the connection's timeout and raise `RedisUnavailableError`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._key = connection.key("dictionary")

    def summary(self) -> Summary:
        with self._connection.guarded() as client:
            # A full Redis refuses even a transaction that only reads. Every write changes the head,
            # so the same head twice shows that none came between.
            while True:
                reads = client.pipeline(transaction=False).hget(self._key, _HEAD).hlen(self._key)
                try:
                    head, fields, head_after = reads.hget(self._key, _HEAD).execute()
                except redis.ResponseError as error:
                    if "WRONGTYPE" not in str(error):
                        raise
                    return _NOT_A_HASH
                if head == head_after:
                    return Summary(_read_head(head), fields)

    def read(self) -> Content:
        """One state of the hash. It comes in pieces, which hold up neither Redis nor our other threads."""
        while (before := self.summary()) is not _NOT_A_HASH:
            content = self._scan(before)
            content.summary = after = self.summary()
            if after == before:
                return content
            # The pieces are of several states. The changes between them make them all the last.
            if before.head and after.head and (changes := self.changes(before.head, after.head)):
                for revision in changes:
                    content.add(revision)
                if sum(map(len, content.languages.values())) + len(content.bad) == after.head.size:
                    return content
        return Content(_NOT_A_HASH)

    def changes(self, start: Head, goal: Head) -> list[Revision] | None:
        """What leads from one state to a later one, unless some of it was large, expired or is unreadable."""
        revisions: list[Revision] = []
        while start.stamp != goal.stamp:
            with self._connection.guarded() as client:
                # Unlike GET, this takes a wrong type for nothing.
                [encoded] = client.mget(self._step_key(start.stamp))
            try:
                step = msgspec.json.decode(encoded or b"", type=_StoredStep)
            except _UNREADABLE:
                return None
            if not start.version < step.head.version <= goal.version or not all(map(_usable, step.revisions)):
                return None
            revisions += [_revision(each.lang, each.word, each) for each in step.revisions]
            start = step.head
        return revisions

    def write(
        self,
        seen: Summary,
        version: int,
        stamp: str,
        size: int,
        revisions: Iterator[Revision],
        *,
        whole: bool,
    ) -> bool:
        """Add `revisions`, or make them the `whole` content. False if Redis is no longer as `seen`."""
        head = Head(FORMAT, version, stamp, size, secrets.token_hex(4))
        commands = self._commands(seen.head, head, revisions, whole)
        return self._connection.transact(self._key, lambda: self.summary() == seen, commands)

    def _commands(
        self, before: Head | None, head: Head, revisions: Iterator[Revision], whole: bool
    ) -> Iterable[tuple[Any, ...]]:
        encode, first = msgspec.json.encode, list(islice(revisions, MAX_STEP_ENTRIES + 1))
        if whole:
            yield "UNLINK", self._key
        elif before and len(first) <= MAX_STEP_ENTRIES:
            step = _StoredStep(head, [_KeyedValue(*_fields(r), lang=r.lang, word=r.word) for r in first])
            yield "SET", self._step_key(before.stamp), encode(step), "EX", _STEP_SECONDS
        pairs = ((f"{r.lang}\t{r.word}", encode(_Value(*_fields(r)))) for r in chain(first, revisions))
        while part := list(islice(pairs, _FIELDS_A_CALL)):
            yield "HSET", self._key, *chain.from_iterable(part)
        yield "HSET", self._key, _HEAD, encode(head)

    def _scan(self, summary: Summary) -> Content:
        content = Content(summary)
        with self._connection.guarded() as client:
            for field, encoded in client.hscan_iter(self._key, count=_FIELDS_A_CALL):
                lang, _, word = field.decode(errors="replace").partition("\t")
                try:
                    value = _decode_value(encoded)
                except _UNREADABLE:
                    value = None
                if value and word and _usable(value):
                    content.add(_revision(lang, word, value))
                elif field != _HEAD:
                    content.bad.add((lang, word))
        return content

    def _step_key(self, stamp: str) -> str:
        return self._connection.key("dictionary", "after", stamp)


def check_redis(settings: DictionarySettings) -> str:
    """Describe Redis and its dictionary in a line, or raise an error that says how to mend them."""
    connection = Connection(settings)
    with connection.guarded() as client, client:
        content = Cache(connection).read()
    if problem := content.damage():
        raise RedisUnavailableError(problem)
    holds = f"dictionary version {content.head.version}" if content.head else "no dictionary yet"
    return f"Redis at {connection.address}, {holds}"


def _fields(revision: Revision) -> tuple[Decision | None, str, float, Decision | None]:
    """Those of a `_Value`."""
    if revision.decision and revision.decision.is_narrow:
        return None, revision.author, revision.time, revision.decision
    return revision.decision, revision.author, revision.time, None


def _revision(lang: str, word: str, value: _Value) -> Revision:
    return Revision(
        sys.intern(lang), word, value.narrow or value.decision, sys.intern(value.author), value.time
    )


def _usable(value: _Value) -> bool:
    decision = value.narrow or value.decision
    return decision is None or (decision.action in REPLACING) == bool(decision.to)


def _read_head(encoded: bytes | None) -> Head | None:
    try:
        found = msgspec.json.decode(encoded or b"", type=_Format).format
        if found <= FORMAT:
            return msgspec.json.decode(encoded or b"", type=Head)
    except _UNREADABLE:
        return None
    raise RedisUnavailableError(
        f"the dictionary in Redis has format {found}, and this release reads {FORMAT}; upgrade unslang"
    )
