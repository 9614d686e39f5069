"""Keeps NumPy's matrix library on one thread while a network runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy  # noqa: F401  The controller finds only the libraries that are loaded.
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_BLAS = ThreadpoolController().select(user_api="blas")
# The limit holds for the whole process. Two callers that overlapped could each restore the other's.
_TURN = threading.RLock()


@contextmanager
def one_thread() -> Iterator[None]:
    """The products are small, so more threads spend longer waiting for each other than they save."""
    with _TURN, _BLAS.limit(limits=1):
        yield
