"""Keeps the garbage collector from costing a command that ends with its input."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000


def collect_garbage_rarely() -> None:
    """A batch makes thousands of containers and no cycles, so the default collections find nothing."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Or Python would walk all of the caches once more as it exits.
