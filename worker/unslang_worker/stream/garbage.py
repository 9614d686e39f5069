"""Runs Python's cycle collector between batches, where it has least to walk and holds up no post."""

import gc
import time

_FULL_COLLECTION_SECONDS = 600
"""A full one walks the normalizer's caches, which takes tens of milliseconds."""
_BACKSTOP_ALLOCATIONS = 100_000
"""More than a batch makes, so that Python collects by itself only while the loop is held up."""


class GarbageCollector:
    """Takes over the process's collection. What exists by now is taken to stay, and is never walked."""

    def __init__(self) -> None:
        gc.freeze()
        gc.set_threshold(_BACKSTOP_ALLOCATIONS)
        self._last_full = time.monotonic()

    def collect(self) -> None:
        """Call this when no batch is in hand: all that is new then is what the caches have gained."""
        if time.monotonic() - self._last_full < _FULL_COLLECTION_SECONDS:
            gc.collect(1)
        else:
            gc.collect()
            self._last_full = time.monotonic()
