"""Brings Redis up to date with the store, and never at the cost of a decision that only Redis has."""

from collections.abc import Callable, Sequence

from unslang.entries import Revision
from unslang_worker.dictionary.cache import Cache, Content, Summary
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.dictionary.revisions import in_parts
from unslang_worker.dictionary.store import Store

_ATTEMPTS = 50
_BeforeWrite = Callable[[Sequence[Revision]], None]


def synchronize(
    store: Store,
    cache: Cache,
    before_write: _BeforeWrite,
    *,
    verify: bool = False,
    publish_empty: bool = False,
) -> int:
    """Return the version that both then hold. With `verify`, read every entry and mend what is bad.

    With `publish_empty`, a store without decisions tells an empty Redis so, and waiting workers start.
    `before_write` is given the revisions that Redis is about to get, in parts, and may be given them again.
    """
    for _ in range(_ATTEMPTS):
        version = _attempt(store, cache, before_write, verify, publish_empty)
        if version is not None:
            return version
    raise RedisUnavailableError("the dictionary in Redis keeps changing under us; try again")


def _attempt(
    store: Store, cache: Cache, before_write: _BeforeWrite, verify: bool, publish_empty: bool
) -> int | None:
    """None if another process wrote to Redis meanwhile."""
    summary = cache.summary()
    sound = summary.whole
    if verify or not _is_ours(store, summary):
        content = cache.read()
        summary, sound = content.summary, not content.damage()
        if not _is_ours(store, summary):
            stamp = summary.head.stamp if summary.head and sound else None
            store.merge(content.revisions(), summary.head.version if summary.head else 0, stamp)
            sound = sound and store.head()[1] == stamp
        elif verify and summary.head and sound:
            sound = _agrees(store, summary.head.version, content)
    published = summary.head.version if summary.head else 0
    if sound and store.head()[0] == published and (summary.head or not publish_empty):
        return published
    since = published if sound else 0
    with store.state() as state:
        # First, so that if we die between the two, the next attempt repeats both.
        for part in in_parts(state.since(since)):
            before_write(part)
        written = cache.write(
            summary, state.version, state.stamp, state.size, state.since(since), whole=not since
        )
    return state.version if written else None


def _is_ours(store: Store, summary: Summary) -> bool:
    return store.has_been(summary.head.version, summary.head.stamp) if summary.head else not summary.fields


def _agrees(store: Store, version: int, content: Content) -> bool:
    with store.state() as state:
        settled = (revision for revision in state.since(0) if revision.version <= version)
        return all(content.decision(each.lang, each.word) == each.decision for each in settled)
