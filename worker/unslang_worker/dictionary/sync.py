"""Brings Redis up to date with the store, and never at the cost of a decision that only Redis has."""

from collections.abc import Sequence

from unslang import ANY_LANGUAGE
from unslang_worker.dictionary.cache import Cache, Glance
from unslang_worker.dictionary.connection import RedisRefusalError, RedisUnavailableError
from unslang_worker.dictionary.entries import Revision, decision_for
from unslang_worker.dictionary.queue import ReviewQueue
from unslang_worker.dictionary.store import Store

_ATTEMPTS = 50


def synchronize(
    store: Store, cache: Cache, queue: ReviewQueue, *, verify: bool = False, publish_empty: bool = False
) -> int:
    """Return the version that both then hold. With `verify`, read every entry and mend what is bad.

    With `publish_empty`, a store without decisions tells an empty Redis so, and waiting workers start.
    """
    for _ in range(_ATTEMPTS):
        version = queue.making_room(lambda: _attempt(store, cache, queue, verify, publish_empty))
        if version is not None:
            return version
    raise RedisUnavailableError("the dictionary in Redis keeps changing under us; try again")


def _attempt(store: Store, cache: Cache, queue: ReviewQueue, verify: bool, publish_empty: bool) -> int | None:
    """None if another process wrote to Redis meanwhile."""
    glance = cache.glance()
    sound = glance.whole
    if verify or not _is_ours(store, glance):
        content = cache.read()
        glance, sound = content.glance, not content.damage()
        if not _is_ours(store, glance):
            stamp = glance.head.stamp if glance.head and sound else None
            store.merge(content.revisions, glance.head.version if glance.head else 0, stamp)
            sound = sound and store.head()[1] == stamp
        elif verify and glance.head and sound:
            sound = _agrees(store, glance.head.version, content.revisions)
    published = glance.head.version if glance.head else 0
    if sound and store.head()[0] == published and (glance.head or not publish_empty):
        return published
    since = published if sound else 0
    state = store.state(since)
    # The queue comes first: if we die between the two, the next attempt repeats both.
    _mark_queue(store, queue, state.revisions)
    written = cache.write(glance, state.version, state.stamp, state.size, state.revisions, whole=not since)
    return state.version if written else None


def _is_ours(store: Store, glance: Glance) -> bool:
    return store.has_been(glance.head.version, glance.head.stamp) if glance.head else not glance.fields


def _agrees(store: Store, version: int, revisions: Sequence[Revision]) -> bool:
    held = {(revision.lang, revision.word): revision.decision for revision in revisions}
    settled = (revision for revision in store.state().revisions if revision.version <= version)
    return all(held.get((revision.lang, revision.word)) == revision.decision for revision in settled)


def _mark_queue(store: Store, queue: ReviewQueue, revisions: Sequence[Revision]) -> None:
    try:
        languages, dictionary = queue.languages(), store.dictionary()
        words: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
        for revision in revisions:
            for lang in languages:
                if revision.lang in (lang, ANY_LANGUAGE):
                    words[bool(decision_for(dictionary, lang, revision.word))].append((lang, revision.word))
        for decided, marked in words.items():
            queue.mark(marked, decided=decided)
    except RedisRefusalError:
        pass  # A damaged queue must not keep decisions from the workers. Whoever reads it is told.
