"""Runs several workers as processes, and restarts one that dies. Kafka shares the partitions among them."""

import logging
import multiprocessing
import signal
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

log = logging.getLogger(__name__)

CRASHED = 1
REFUSED = 2
"""The exit status of a worker that a restart would not help."""

_MAX_RESTARTS_A_MINUTE = 5
_STOP_SECONDS = 9


def catch_stop_signals() -> list[signal.Signals]:
    """A list that gains each SIGTERM and SIGINT. A handler that took a lock could deadlock its thread."""
    caught: list[signal.Signals] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: caught.append(signal.Signals(number)))
    return caught


def supervise(workers: Sequence[Callable[[], object]]) -> int:
    """Returns the exit status, once told to stop or when restarting a worker would be no use."""
    signals = catch_stop_signals()
    processes = [_start(worker) for worker in workers]
    restarts: list[list[float]] = [[] for _ in workers]
    try:
        while True:
            wait([process.sentinel for process in processes], 0.2)
            for index, process in enumerate(processes):
                if signals:
                    return 0
                if process.exitcode is None:
                    continue
                restarts[index] = [when for when in restarts[index] if when > time.monotonic() - 60]
                facts = {"worker": index, "status": process.exitcode}
                if process.exitcode == REFUSED or len(restarts[index]) >= _MAX_RESTARTS_A_MINUTE:
                    log.error("a worker can't go on; stopping the others", extra=facts)
                    return REFUSED if process.exitcode == REFUSED else CRASHED
                log.error("a worker died; restarting it", extra=facts)
                restarts[index].append(time.monotonic())
                processes[index] = _start(workers[index])
    finally:
        _stop(processes)


def _start(worker: Callable[[], object]) -> BaseProcess:
    # Spawned, since Kafka's clients don't survive a fork, and on macOS little else does.
    process = multiprocessing.get_context("spawn").Process(target=worker)
    process.start()
    return process


def _stop(processes: Sequence[BaseProcess]) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
