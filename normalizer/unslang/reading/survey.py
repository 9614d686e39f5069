"""The first look at a batch: each post's tally, and later the chunks at which its reader must stop."""

import re
from collections.abc import Iterable, Sequence

from unslang.reading.plans import Plan, Plans
from unslang.reading.tallies import Tallies

_SPACE = re.compile(r"\s")

Stop = tuple[int, int, Plan]
"""A post's place in the batch, and the offset and plan of one of its space-separated chunks."""


class Survey:
    """Looks each chunk up. This defines the result, which `Sieve` reaches sooner for a large batch."""

    def __init__(self, texts: Sequence[str], tallies: Tallies) -> None:
        self._texts = texts
        self.tallies: list[int] = [sum(map(tallies.__getitem__, text.split())) for text in texts]

    def stops(self, plans: Plans, places: Sequence[int]) -> Iterable[Stop]:
        """For the posts at `places`, in the order of the text. Chunks that need nothing may be left out."""
        stops = []
        for place in places:
            text, after = self._texts[place], 0
            spaced = f" {text if text.isprintable() else _SPACE.sub(' ', text)} "
            for chunk in filter(plans.__getitem__, text.split()):
                at = spaced.find(f" {chunk} ", after)
                after = at + len(chunk)
                stops.append((place, at, plans[chunk]))
        return stops
