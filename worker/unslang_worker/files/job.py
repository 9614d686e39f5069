"""One run over one input: converts its chunks, here or in several processes, and writes them in order."""

import gc
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

from unslang_worker.files.chunks import Chunk, Problem, describe_problems
from unslang_worker.files.converters import Converter
from unslang_worker.files.input_file import InputFile
from unslang_worker.files.summary import Summary, plural
from unslang_worker.pipeline.pipeline import Part

LARGE_INPUT_BYTES = 10 * 2**20
"""Below this, what each further process spends on warming its own caches is not worth the time saved."""

_MAX_DEFAULT_PROCESSES = 4
_MAX_HANDED_BACK_BYTES = 6 * 2**20
"""Several times a chunk's usual output. A dozen of these may be waiting for their turn to be written."""


class _Done(NamedTuple):
    output: bytes
    problems: Sequence[Problem]
    summary: Summary | None


@dataclass(kw_only=True)
class Job:
    """Bad lines and the summary go to standard error."""

    input_file: InputFile
    converter: Converter
    processes: int | None = None
    """By default one for a small input, and one for each core for a large one."""
    summarize: bool = False
    show_progress: bool = False
    observe: Callable[[Part], None] | None = None
    """Is shown every post, which keeps the work in this process."""

    def run(self, output: BinaryIO) -> int:
        """Convert the whole input. Returns the number of bad lines."""
        started = time.monotonic()
        summary = Summary()
        bad_lines = 0
        progress = self._progress_bar() if self.show_progress else None
        try:
            output.write(self.converter.header())
            for done in self._convert_all():
                output.write(done.output)
                output.flush()
                if done.problems:
                    bad_lines += len(done.problems)
                    report = describe_problems(self.input_file, done.problems)
                    (progress.write if progress is not None else print)(report, file=sys.stderr, end="")
                if done.summary:
                    summary.add(done.summary)
                if progress is not None:
                    progress.set_postfix_str(plural(summary.counts["posts"], "post"), refresh=False)
                    progress.update(self.input_file.position - progress.n)
        finally:
            if progress is not None:
                progress.close()
        if self.summarize:
            print(summary.describe(time.monotonic() - started), file=sys.stderr)
        if bad_lines:
            print(f"{plural(bad_lines, 'bad line')} left out", file=sys.stderr)
        return bad_lines

    def _convert_all(self) -> Iterator[_Done]:
        input_file = self.input_file
        processes = 1 if self.observe else self.processes or _usable_cores()
        chunks = self.converter.chunks()
        for chunk in chunks:
            yield from self._convert(chunk)
            # Not before the first chunk: what it loaded and cached is then shared by every process.
            if processes > 1 and (
                self.processes or max(input_file.size or 0, input_file.bytes_read) > LARGE_INPUT_BYTES
            ):
                from unslang_worker.files.parallel import map_in_order

                gc.freeze()
                for done in map_in_order(self._convert_elsewhere, chunks, processes, input_file.would_wait):
                    yield from self._convert(done) if isinstance(done, Chunk) else done

    def _convert(self, chunk: Chunk) -> Iterator[_Done]:
        for output, part, problems, other_events in self.converter.convert(chunk):
            if self.observe:
                self.observe(part)
            yield _Done(output, problems, Summary.of(part, other_events) if self.summarize else None)

    def _convert_elsewhere(self, chunk: Chunk) -> list[_Done] | Chunk:
        """A chunk with too much output is left to the first process, which writes as it goes."""
        outputs = []
        for done in self._convert(chunk):
            outputs.append(done)
            if sum(len(each.output) for each in outputs) > _MAX_HANDED_BACK_BYTES:
                return chunk
        return outputs

    def _progress_bar(self) -> Any:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # Its thread would make forking unsafe.
        return tqdm(
            total=self.input_file.size, unit="B", unit_scale=True, delay=0.5, leave=False, file=sys.stderr
        )


def _usable_cores() -> int:
    # Forking is unsafe on macOS, which is also where this call is missing.
    if not hasattr(os, "sched_getaffinity"):
        return 1
    return min(len(os.sched_getaffinity(0)), _MAX_DEFAULT_PROCESSES)
