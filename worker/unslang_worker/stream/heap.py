"""Keeps a worker's threads from each holding on to memory that they have freed."""

import ctypes

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any thread starts. Only glibc has a heap for each thread, and this setting.

    What loading the dictionary or a large fetch has freed can then serve the normalizer.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
