"""Surveys a large batch with array operations, so that three chunks in four never become Python objects.

Those are plain words and links, perhaps with punctuation around them. The sieve decides nothing about a word:
it remembers what `Tallies` and `Plans` said, and its tests check that it changes no result.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.reading.layout import LONGEST_LINK, Flags, Layout, Places
from unslang.reading.plans import GOES_ON_A_PHRASE, HAS_STEPS, OPENS_A_PHRASE, Plans, entity_alone
from unslang.reading.slots import WordSlots
from unslang.reading.survey import Stop, Survey
from unslang.reading.tallies import Tallies

LEAST_CHARACTERS = 2500
"""On less text, the array operations cost more than they save."""
_FEW = 40
"""A language with fewer than one in this many of a batch's posts is not worth a pass over the batch."""
_PLANS_BY_LENGTH = {
    kind: np.fromiter((entity_alone(kind, length) for length in range(LONGEST_LINK)), object)
    for kind in ("mention", "url")
}


class Sieve(Survey):
    """No other thread may use `slots` while it lasts."""

    def __init__(self, texts: Sequence[str], tallies: Tallies, slots: WordSlots) -> None:
        self._texts, self._word_slots = texts, slots
        self._layout = layout = Layout(texts)
        self._slots, self._is_word = slots.find(layout.word_keys(), tallies)
        self._links = layout.links()
        by_chunk, others = slots.tallies.take(self._slots), ~self._is_word
        for links in self._links.values():
            by_chunk[links], others[links] = 0, False
        rest = np.flatnonzero(others)
        by_chunk[rest] = self._look_up(tallies, layout.starts[rest], layout.ends[rest])
        by_post = np.zeros(len(texts), object)
        filled = np.diff(layout.bounds) > 0
        by_post[filled] = np.add.reduceat(by_chunk, layout.bounds[:-1][filled])
        self.tallies = by_post.tolist()

    def stops(self, plans: Plans, places: Sequence[int]) -> Iterable[Stop]:
        if len(places) * _FEW < len(self._texts) or not plans.ignores_punctuation:
            return super().stops(plans, places)
        layout = self._layout
        chosen = np.zeros(len(self._texts), bool)
        chosen[places] = True
        chosen = chosen.repeat(np.diff(layout.bounds))
        stopping = chosen & (~self._is_word | self._may_have_steps(plans, chosen & self._is_word))
        by_chunk, unplanned, ends = np.empty(len(stopping), object), stopping.copy(), layout.ends.copy()
        for kind, links in self._links.items():
            ends[links] = layout.core_ends[links]
            if kind in _PLANS_BY_LENGTH:
                by_chunk[links] = _PLANS_BY_LENGTH[kind][ends[links] - layout.starts[links]]
                unplanned[links] = False
        rest = np.flatnonzero(unplanned)
        by_chunk[rest] = self._look_up(plans, layout.starts[rest], ends[rest])
        chunks = np.flatnonzero(stopping)
        posts = layout.bounds.searchsorted(chunks, "right") - 1
        offsets = layout.starts[chunks] - layout.post_starts[posts]
        return zip(posts.tolist(), offsets.tolist(), by_chunk[chunks].tolist(), strict=True)

    def _may_have_steps(self, plans: Plans, words: Flags) -> Flags:
        layout = self._layout
        roles = np.zeros(len(words), np.uint8)
        roles[words] = self._word_slots.roles(self._slots[words], plans)
        # Common words open phrases, and the next word nearly always rules them all out.
        goes_on = ~words | layout.opened | (roles & GOES_ON_A_PHRASE > 0)
        may_go_on = layout.core_ends < layout.ends
        may_go_on[:-1] |= goes_on[1:]
        found: Flags = (roles & HAS_STEPS > 0) | ((roles & OPENS_A_PHRASE > 0) & may_go_on)
        return found

    def _look_up(self, cache: Mapping[str, object], starts: Places, ends: Places) -> NDArray[np.object_]:
        return np.fromiter(map(cache.__getitem__, self._layout.slices(starts, ends)), object, len(starts))
