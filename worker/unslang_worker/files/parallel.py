"""Spreads work over processes: a large input's chunks, in order, or a backfill's files."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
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
    """Like `map`, with a bounded read-ahead, which is given up whenever the next task would have to wait."""
    pending: deque[Future[Done]] = deque()
    unreadable = None
    with forked_pool(work, processes) as submit:
        try:
            for task in tasks:
                pending.append(submit(task))
                while pending and (len(pending) >= processes * _CHUNKS_IN_FLIGHT_EACH or would_wait()):
                    yield pending.popleft().result()
        except InputError as error:
            unreadable = error
        while pending:
            yield pending.popleft().result()
    if unreadable:
        raise unreadable


@contextmanager
def forked_pool(work: Callable[[Task], Done], processes: int) -> Iterator[Callable[[Task], Future[Done]]]:
    """Gives the function that submits a task. Forked processes share the packs that are already loaded."""
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start, (work,))
    try:
        yield lambda task: pool.submit(_run, task)
    except BrokenProcessPool:
        raise UnslangError("a worker process was killed, perhaps for memory; try --processes 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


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
