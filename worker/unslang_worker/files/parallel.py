"""Spreads a large input's chunks over processes, and gives their results back in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from unslang import UnslangError
from unslang_worker.files.input_file import InputError

Task = TypeVar("Task")
Done = TypeVar("Done")

_CHUNKS_IN_FLIGHT_EACH = 3

_work: Callable[[Any], Any]


def map_in_order(
    work: Callable[[Task], Done], tasks: Iterator[Task], processes: int, would_wait: Callable[[], bool]
) -> Iterator[Done]:
    """Like `map`, with a bounded read-ahead, which is given up whenever the next task would have to wait.

    The processes are forked, so they share the packs that are already loaded.
    """
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,))
    pending: deque[Future[Done]] = deque()
    unreadable = None
    try:
        try:
            for task in tasks:
                pending.append(pool.submit(_run, task))
                while pending and (len(pending) >= processes * _CHUNKS_IN_FLIGHT_EACH or would_wait()):
                    yield pending.popleft().result()
        except InputError as error:
            unreadable = error
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise UnslangError("a worker process was killed, perhaps for memory; try --processes 1") from None
    finally:
        pool.shutdown(cancel_futures=True)
    if unreadable:
        raise unreadable


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _run(task: Any) -> Any:
    return _work(task)


def _exit_with_parent() -> None:
    """The pool's processes would otherwise wait for ever on a parent that was killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
