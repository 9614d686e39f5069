"""Step 1: goes through a batch's chunks, for each post's evidence and later for its plans."""

import re
from collections.abc import Iterable, Sequence

from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.chunks.plans import Plan

_SPACE = re.compile(r"\s")

PlannedChunk = tuple[int, int, Plan | None]
"""A post's place in the batch, and the offset and plan of one of its chunks."""


class Scan:
    """Looks each chunk up. This defines the result, which `ArrayScan` reaches sooner for a large batch."""

    def __init__(self, texts: Sequence[str], cache: EvidenceCache) -> None:
        self._texts = texts
        self.evidence: list[int] = [sum(map(cache.__getitem__, text.split())) for text in texts]

    def planned_chunks(self, planner: Planner, places: Sequence[int]) -> Iterable[PlannedChunk]:
        """Of the posts at `places`, in the order of the text. Chunks that need nothing may be left out."""
        planned = []
        for place in places:
            text, after = self._texts[place], 0
            spaced = f" {text if text.isprintable() else _SPACE.sub(' ', text)} "
            for chunk in filter(planner.__getitem__, text.split()):
                offset = spaced.find(f" {chunk} ", after)
                after = offset + len(chunk)
                planned.append((place, offset, planner[chunk]))
        return planned
