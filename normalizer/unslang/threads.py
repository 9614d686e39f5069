"""Keeps NumPy's matrix library on one thread while a network runs."""

import threading
from contextlib import ContextDecorator

import numpy  # noqa: F401  The controller finds only the libraries that are loaded.
from threadpoolctl import LibController, ThreadpoolController  # type: ignore[import-untyped]

_LIBRARIES = ThreadpoolController().select(user_api="blas").lib_controllers
# The limit holds for the whole process. Two callers that overlapped could each restore the other's.
_TURN = threading.RLock()
_BEFORE: list[list[tuple[LibController, int]]] = []


class one_thread(ContextDecorator):
    """The products are small, so more threads spend longer waiting for each other than they save.

    The controller's own `limit` takes longer than scoring a word does.
    """

    def __enter__(self) -> None:
        _TURN.acquire()
        _BEFORE.append([(library, count) for library in _LIBRARIES if (count := library.num_threads) != 1])
        for library, _ in _BEFORE[-1]:
            library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        for library, count in _BEFORE.pop():
            library.set_num_threads(count)
        _TURN.release()
