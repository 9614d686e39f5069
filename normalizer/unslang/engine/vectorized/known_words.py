"""Remembers what the plain path said of each word, in arrays that a whole batch consults at once."""

import copy
import re
from collections.abc import Iterable
from itertools import compress
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.vectorized.chunk_arrays import KEY_BYTES, Flags, Places
from unslang.engine.words import STANDARD
from unslang_filters.common import CLOSERS, COMMON_ENTITIES, LONE_CLOSER, OPENERS, is_bare_word

BUCKET_BITS = 16
HAS_STEPS, OPENS_A_PHRASE, GOES_ON_A_PHRASE = 1, 2, 4
"""The bits of a word's role."""

_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_UNASKED = 0xFF
_PASSED_OVER = (*CLOSERS, *OPENERS, LONE_CLOSER, *(entity.prefix for entity in COMMON_ENTITIES))


class Roles:
    """What each word may need in one language, in any letter case and between any marks."""

    def __init__(self, planner: Planner) -> None:
        self.by_bucket = np.full(1 << BUCKET_BITS, _UNASKED, np.uint8)
        self.suffice = not planner.strips_marks and not any(
            first.startswith(_PASSED_OVER) for first in planner.phrases
        )
        """Whether the marks around a word or link need nothing, and a link only to be noted."""
        self._words = planner.words
        self._decisions = planner.classifier.decisions or None
        self._in_phrases = dict.fromkeys(planner.phrases, OPENS_A_PHRASE)
        for key in planner.suspicions.watched:
            self._in_phrases[key] = self._in_phrases.get(key, 0) | HAS_STEPS
        for second in {second for phrases in planner.phrases.values() for second in phrases.second_tokens}:
            self._in_phrases[second] = self._in_phrases.get(second, 0) | GOES_ON_A_PHRASE

    def for_successor(self, planner: Planner) -> Self:
        """A copy, for a planner with the same phrases."""
        other = copy.copy(self)
        other.by_bucket = self.by_bucket.copy()
        other._words, other._decisions = planner.words, planner.classifier.decisions or None
        return other

    def of(self, key: str) -> int:
        word = self._words[key]
        is_decided = self._decisions is not None and self._decisions.of_any_kind(key) is not None
        has_steps = word.status is not STANDARD or word.replaceable or is_decided
        return self._in_phrases.get(key, 0) | HAS_STEPS * has_steps


class KnownWords:
    """A hash table of fixed size, a key a bucket, in which a new key takes an old one's place."""

    def __init__(self) -> None:
        size = 1 << BUCKET_BITS
        self._shift = np.uint64(64 - BUCKET_BITS)
        self._keys = np.zeros((size, 2), np.uint64)
        self._is_word = np.zeros(size, bool)
        self.evidence = np.zeros(size, object)
        self._roles: WeakKeyDictionary[Planner, Roles] = WeakKeyDictionary()

    def find(self, keys: NDArray[np.uint64], cache: EvidenceCache) -> tuple[Places, Flags]:
        """For `ChunkArrays.word_keys`: each one's bucket, and whether it is a word that this now holds."""
        buckets = (keys[:, 0] * _MULTIPLIERS[0] + keys[:, 1] * _MULTIPLIERS[1] >> self._shift).view(np.int64)
        held = self._hold(buckets, keys)
        missing = np.flatnonzero(~held)
        # A word that this batch uses keeps its bucket, and its rival goes the plain way.
        in_use = np.zeros(len(self._keys), bool)
        in_use[buckets[held]] = True
        new = missing[~in_use[buckets[missing]]]
        taken, first = np.unique(buckets[new], return_index=True)
        self._keys[taken] = keys[new[first]]
        words = self._words(taken)
        self._is_word[taken] = are_words = [*map(bool, map(is_bare_word, words))]
        self.evidence[taken[are_words]] = np.fromiter(map(cache.of_word, compress(words, are_words)), object)
        for roles in self._roles.values():
            roles.by_bucket[taken] = _UNASKED
        held[missing] = self._hold(buckets[missing], keys[missing])
        return buckets, held & self._is_word.take(buckets)

    def roles(self, planner: Planner) -> Roles:
        return self._roles.get(planner) or self._roles.setdefault(planner, Roles(planner))

    def hand_on(self, earlier: Planner, later: Planner, unless_it_has: Iterable[str]) -> None:
        """Copy the role of each word that has none of those texts in it."""
        if earlier in self._roles:
            roles = self._roles[later] = self._roles[earlier].for_successor(later)
            for text in filter(str.isascii, unless_it_has):
                found = re.finditer(re.escape(text.encode()), self._keys.data)
                places = [at for each in found for at in (each.start(), each.end() - 1)]
                roles.by_bucket[[at // KEY_BYTES for at in places]] = _UNASKED

    def roles_in(self, buckets: Places, roles: Roles) -> NDArray[np.uint8]:
        # Without `return_index`, `unique` first imports `numpy.ma`, which takes 10 ms.
        new, _ = np.unique(buckets[roles.by_bucket.take(buckets) == _UNASKED], return_index=True)
        roles.by_bucket[new] = [*map(roles.of, self._words(new))]
        return roles.by_bucket.take(buckets)

    def _hold(self, buckets: Places, keys: NDArray[np.uint64]) -> Flags:
        halves_agree = self._keys.take(buckets, axis=0) == keys
        both: Flags = halves_agree[:, 0] & halves_agree[:, 1]
        return both

    def _words(self, buckets: Places) -> list[str]:
        return [*map(bytes.decode, self._keys.take(buckets, axis=0).view(f"S{KEY_BYTES}").ravel().tolist())]
