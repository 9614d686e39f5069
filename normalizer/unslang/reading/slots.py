"""A cache of what the sieve needs to know of each word, which a whole batch consults at once."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from unslang.reading.layout import KEY_BYTES, Flags, Places
from unslang.reading.plans import Plans
from unslang.reading.tallies import Tallies
from unslang.words import Classifier
from unslang_filters.tokenizer import is_bare_word

SLOT_BITS = 17
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_UNASKED = 0xFF


class WordSlots:
    """A hash table of fixed size, a key a slot, in which a new key takes an old one's place."""

    def __init__(self) -> None:
        size = 1 << SLOT_BITS
        self._shift = np.uint64(64 - SLOT_BITS)
        self._keys = np.zeros((size, 2), np.uint64)
        self._is_word = np.zeros(size, bool)
        self.tallies = np.zeros(size, object)
        self._roles: dict[Classifier, NDArray[np.uint8]] = {}

    def find(self, keys: NDArray[np.uint64], tallies: Tallies) -> tuple[Places, Flags]:
        """For `Layout.word_keys`: each one's slot, and whether it is a word that the slot now holds."""
        slots = (keys[:, 0] * _MULTIPLIERS[0] + keys[:, 1] * _MULTIPLIERS[1] >> self._shift).view(np.int64)
        held = self._hold(slots, keys)
        missing = np.flatnonzero(~held)
        # A word that this batch uses keeps its slot, and its rival goes the general way.
        in_use = np.zeros(len(self._keys), bool)
        in_use[slots[held]] = True
        new = missing[~in_use[slots[missing]]]
        taken, first = np.unique(slots[new], return_index=True)
        self._keys[taken] = keys[new[first]]
        words = self._words(taken)
        self._is_word[taken] = are_words = [*map(bool, map(is_bare_word, words))]
        self.tallies[taken[are_words]] = np.fromiter(map(tallies.of_word, compress(words, are_words)), object)
        for roles in self._roles.values():
            roles[taken] = _UNASKED
        held[missing] = self._hold(slots[missing], keys[missing])
        return slots, held & self._is_word.take(slots)

    def roles(self, slots: Places, plans: Plans) -> NDArray[np.uint8]:
        """`Plans.roles`, for the words in these slots."""
        if plans.classifier not in self._roles:
            self._roles[plans.classifier] = np.full(len(self._keys), _UNASKED, np.uint8)
        roles = self._roles[plans.classifier]
        # Without `return_index`, `unique` first imports `numpy.ma`, which takes 10 ms.
        new, _ = np.unique(slots[roles.take(slots) == _UNASKED], return_index=True)
        roles[new] = plans.roles(self._words(new))
        return roles.take(slots)

    def _hold(self, slots: Places, keys: NDArray[np.uint64]) -> Flags:
        halves_agree = self._keys.take(slots, axis=0) == keys
        both: Flags = halves_agree[:, 0] & halves_agree[:, 1]
        return both

    def _words(self, slots: Places) -> list[str]:
        return [*map(bytes.decode, self._keys.take(slots, axis=0).view(f"S{KEY_BYTES}").ravel().tolist())]
