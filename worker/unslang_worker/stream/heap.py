"""Keeps a worker from holding on to memory that it has freed."""

import ctypes

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_LARGE = 1 << 20


def share_one_heap() -> None:
    """Call this before any thread starts. Only glibc has a heap for each thread, and these settings.

    What loading the dictionary has freed can then serve the normalizer. A large block, such as a fetch,
    stays out of that heap, where it would leave a hole.
    """
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, _LARGE)
        mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)  # Setting the one above would leave this at 128 KB.
