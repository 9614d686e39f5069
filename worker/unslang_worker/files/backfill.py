"""Many files into one folder, on all cores. A file that can't be read does not stop the others."""

import gc
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from unslang import UnslangError
from unslang.errors import MissingExtraError
from unslang_worker.files.folders import Task
from unslang_worker.files.journal import Journal
from unslang_worker.files.parallel import forked_pool
from unslang_worker.files.progress import Progress, Watcher
from unslang_worker.files.summary import Summary, plural

_SMALL_BACKFILL_BYTES = 2**20
_SECONDS_BETWEEN_LOOKS = 0.2

Outcome = Summary | str
"""A file's totals, or why it has no output."""


class _Relay:
    """Carries progress from the forked processes to the first, and the order to stop the other way."""

    def __init__(self, progress: Progress) -> None:
        self.say = progress.say
        self._progress = progress
        self._counts: Any = multiprocessing.Array("q", 2)
        self._passed_on = [0, 0]
        self.stopped = multiprocessing.RawValue("b", False)

    def advance(self, size: int, posts: int) -> None:
        if self.stopped.value:
            raise KeyboardInterrupt
        with self._counts.get_lock():
            self._counts[0] += size
            self._counts[1] += posts

    def pass_on(self) -> None:
        counts = self._counts.get_obj()[:]  # Without the lock, which a killed process may still hold.
        self._progress.advance(*(now - before for now, before in zip(counts, self._passed_on, strict=True)))
        self._passed_on = counts


@dataclass(kw_only=True)
class Backfill:
    convert: Callable[[Task, int | None, Watcher], Summary]
    """Writes one output, whole or not at all, with so many processes, or as many as its size calls for."""
    journal: Journal
    processes: int | None
    cores: int
    summary: Summary = field(default_factory=Summary)
    written: int = 0
    failed: int = 0
    earlier_bad: int = 0
    """The bad lines of the files that were skipped, so that a rerun ends as a single run would have."""

    def unfinished(self, tasks: list[Task], say: Callable[[str], object]) -> list[Task]:
        there = {task for task in tasks if task.output.is_file()}
        outdated = {task for task in there if self.journal.is_outdated(task)}
        notes = [self.journal.note(task) for task in there - outdated]
        self.earlier_bad = sum(note.bad for note in notes if note)
        if finished := sum(map(bool, notes)):
            bad = f", in which {plural(self.earlier_bad, 'bad line')} had no result" * (self.earlier_bad > 0)
            say(f"Skipping {plural(finished, 'finished file')}{bad}\n")
        if unknown := len(notes) - finished:
            say(
                f"Keeping {plural(unknown, 'output')} of unknown origin; --overwrite would replace any such\n"
            )
        if outdated:
            say(f"Redoing {plural(len(outdated), 'file')} whose input, settings or dictionary changed\n")
        return [task for task in tasks if task not in there or task in outdated]

    def run(self, tasks: list[Task], progress: Progress) -> None:
        for task, outcome in self._outcomes(tasks, progress):
            if isinstance(outcome, str):
                self.failed += 1
                progress.say(f"{outcome}\n")
            else:
                self.written += 1
                self.summary.add(outcome)
                self.journal.add(task, outcome.bad)

    def _outcomes(self, tasks: list[Task], progress: Progress) -> Iterator[tuple[Task, Outcome]]:
        """A process a file keeps caches warm, and spreads the compressing too. Only a file that is more than
        one process's share of what is left is spread over all of them instead.
        """
        left = sum(task.size for task in tasks)
        processes = self.processes or (self.cores if left > _SMALL_BACKFILL_BYTES else 1)
        if processes == 1:
            yield from ((task, self._attempt(task, self.processes, progress)) for task in tasks)
            return
        waiting = sorted(tasks, key=lambda task: task.size)
        while waiting and waiting[-1].size * processes > 1.25 * left:
            task = waiting.pop()
            left -= task.size
            yield task, self._attempt(task, self.processes, progress)
        if waiting:
            yield from self._side_by_side(waiting[::-1], min(processes, len(waiting)), progress)

    def _side_by_side(
        self, tasks: list[Task], processes: int, progress: Progress
    ) -> Iterator[tuple[Task, Outcome]]:
        relay, waiting = _Relay(progress), iter(tasks)
        running: dict[Future[Outcome], Task] = {}
        gc.freeze()
        try:
            with forked_pool(partial(self._attempt, processes=1, watcher=relay), processes) as submit:
                try:
                    while True:
                        running |= {
                            submit(task): task for task in islice(waiting, 2 * processes - len(running))
                        }
                        if not running:
                            return
                        done, _ = wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED)
                        relay.pass_on()
                        yield from ((running.pop(future), future.result()) for future in done)
                finally:
                    relay.stopped.value = True
        except KeyboardInterrupt:
            # The pool has ended by now, and some files may have been finished meanwhile.
            whole = [future for future in running if future.done() and not future.cancelled()]
            yield from ((running[future], future.result()) for future in whole if not future.exception())
            raise

    def _attempt(self, task: Task, processes: int | None, watcher: Watcher) -> Outcome:
        try:
            return self.convert(task, processes, watcher)
        except MissingExtraError:
            raise
        except (UnslangError, OSError) as error:
            cause = str(error)
            return cause if cause.startswith(str(task.source)) else f"{task.source}: {cause}"
