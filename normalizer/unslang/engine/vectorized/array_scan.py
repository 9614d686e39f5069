"""Scans a large batch with array operations, so that three chunks in four never become Python objects.

Those are plain words and links, perhaps with punctuation around them. Nothing is decided here: the first time
that `cat` is seen, the plain path says that it needs nothing, and later `Cat,` and `(cat)` are passed over.
"""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

import numpy as np
from numpy.typing import NDArray

from unslang.engine.chunks.change import Change
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.chunks.plans import NoteEntity, Plan
from unslang.engine.chunks.scan import PlannedChunk, Scan
from unslang.engine.vectorized.chunk_arrays import LONGEST_LINK, ChunkArrays, Flags, Places
from unslang.engine.vectorized.known_words import (
    GOES_ON_A_PHRASE,
    HAS_STEPS,
    OPENS_A_PHRASE,
    KnownWords,
    Roles,
)

LEAST_CHARACTERS = 2500
"""On less text, the array operations cost more than they save."""
_FEW = 40
"""A language with fewer than one in this many of a batch's posts is not worth a pass over the batch."""
_PLANS_BY_LENGTH = {
    kind: np.fromiter((Plan((NoteEntity(0, length, kind),)) for length in range(LONGEST_LINK)), object)
    for kind in ("mention", "url")
}


class Scanner:
    """Scans each batch in the way that suits its size."""

    def __init__(self, cache: EvidenceCache) -> None:
        self._cache = cache
        self._idle: list[KnownWords] = []
        self._plans_links = True

    def without_links(self) -> Self:
        """One with the same tables that may pass over mentions, hashtags and URLs."""
        other = copy.copy(self)
        other._plans_links = False
        return other

    def hand_on(self, earlier: Planner, later: Planner, change: Change) -> None:
        """Let a planner for a new dictionary have what still holds of the roles of words."""
        if change.is_small and not change.has_phrases:
            with self._borrowed() as known:
                known.hand_on(earlier, later, change.texts)

    @contextmanager
    def scan(self, texts: Sequence[str]) -> Iterator[Scan]:
        if sum(map(len, texts)) < LEAST_CHARACTERS:
            yield Scan(texts, self._cache)
            return
        with self._borrowed() as known:
            yield ArrayScan(texts, self._cache, known, self._plans_links)

    @contextmanager
    def _borrowed(self) -> Iterator[KnownWords]:
        """Each thread has a table of its own, and one that an exception left half written is dropped."""
        try:
            known = self._idle.pop()
        except IndexError:
            known = KnownWords()
        yield known
        self._idle.append(known)


class ArrayScan(Scan):
    def __init__(
        self, texts: Sequence[str], cache: EvidenceCache, known: KnownWords, plans_links: bool
    ) -> None:
        self._texts, self._known, self._plans_links = texts, known, plans_links
        self._chunks = chunks = ChunkArrays(texts)
        self._buckets, self._is_word = known.find(chunks.word_keys(), cache)
        self._links = chunks.links()
        by_chunk, others = known.evidence.take(self._buckets), ~self._is_word
        for _, links in self._links:
            by_chunk[links], others[links] = 0, False
        rest = np.flatnonzero(others)
        by_chunk[rest] = self._look_up(cache.__getitem__, chunks.starts[rest], chunks.ends[rest])
        by_post = np.zeros(len(texts), object)
        filled = np.diff(chunks.bounds) > 0
        by_post[filled] = np.add.reduceat(by_chunk, chunks.bounds[:-1][filled])
        self.evidence = by_post.tolist()

    def planned_chunks(self, planner: Planner, places: Sequence[int]) -> Iterable[PlannedChunk]:
        if len(places) * _FEW < len(self._texts) or not (roles := self._known.roles(planner)).suffice:
            return super().planned_chunks(planner, places)
        chunks = self._chunks
        chosen = np.zeros(len(self._texts), bool)
        chosen[places] = True
        chosen = chosen.repeat(np.diff(chunks.bounds))
        wanted = chosen & (~self._is_word | self._may_have_steps(roles, chosen & self._is_word))
        for _, links in () if self._plans_links else self._links:
            wanted[links] = False
        plans, unplanned = np.empty(len(wanted), object), wanted.copy()
        for kind, all_links in self._links:
            links = all_links[wanted[all_links]]
            starts, ends, unplanned[links] = chunks.starts[links], chunks.core_ends[links], False
            if kind == "hashtag":
                plans[links] = self._look_up(planner.hashtags.__getitem__, starts, ends)
            else:
                plans[links] = _PLANS_BY_LENGTH[kind][ends - starts]
        rest = np.flatnonzero(unplanned)
        plans[rest] = self._look_up(planner.__getitem__, chunks.starts[rest], chunks.ends[rest])
        numbers = np.flatnonzero(wanted)
        posts = chunks.bounds.searchsorted(numbers, "right") - 1
        offsets = chunks.starts[numbers] - chunks.post_starts[posts]
        return zip(posts.tolist(), offsets.tolist(), plans[numbers].tolist(), strict=True)

    def _may_have_steps(self, known_roles: Roles, words: Flags) -> Flags:
        chunks = self._chunks
        roles = np.zeros(len(words), np.uint8)
        roles[words] = self._known.roles_in(self._buckets[words], known_roles)
        # Common words open phrases, and the next word nearly always rules them all out.
        goes_on = ~words | chunks.opened | (roles & GOES_ON_A_PHRASE > 0)
        may_go_on = chunks.core_ends < chunks.ends
        may_go_on[:-1] |= goes_on[1:]
        found: Flags = (roles & HAS_STEPS > 0) | ((roles & OPENS_A_PHRASE > 0) & may_go_on)
        return found

    def _look_up(self, find: Callable[[str], object], starts: Places, ends: Places) -> NDArray[np.object_]:
        return np.fromiter(map(find, self._chunks.slices(starts, ends)), object, len(starts))
