"""Keeps the garbage collector from costing a command that ends with its input."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000

_never_freed: list[object] = []


def collect_garbage_rarely() -> None:
    """A batch makes thousands of containers and no cycles, so the default collections find nothing."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def never_free(kept: object) -> None:
    """Leave `kept` to the system at exit: freeing full caches takes as long as normalizing 1,000 posts."""
    # Only a collection frees a list that holds itself, and none looks at what is frozen.
    _never_freed[:] = [_never_freed, kept]
    atexit.register(gc.freeze)
