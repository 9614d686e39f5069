"""One run over one input: converts its chunks, here or in several processes, and writes them in order."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

from unslang_worker.files.chunks import Chunk, Problem, describe_problems
from unslang_worker.files.converters import Converter
from unslang_worker.files.input_file import InputFile
from unslang_worker.files.progress import Watcher
from unslang_worker.files.summary import Summary
from unslang_worker.pipeline.pipeline import Part

LARGE_INPUT_BYTES = 10 * 2**20
"""Below this, what each further process spends on warming its own caches is not worth the time saved."""

_FEWEST_DEFAULT_PROCESSES = 4
_MAX_HANDED_BACK_BYTES = 6 * 2**20
"""Several times a chunk's usual output. A dozen of these may be waiting for their turn to be written."""


class _Done(NamedTuple):
    output: Sized | None
    posts: int
    problems: Sequence[Problem]
    summary: Summary | None


@dataclass(kw_only=True)
class Job:
    input_file: InputFile
    converter: Converter
    watcher: Watcher
    """Is told of bad lines and of progress."""
    processes: int | None = None
    """By default one for a small input, and one for each core for a large one."""
    summarize: bool = False
    observe: Callable[[Part], None] | None = None
    """Is shown every post, which keeps the work in this process."""

    def run(self, output: BinaryIO) -> Summary:
        """Convert the whole input."""
        summary, position = Summary(), 0
        with self.converter.writing(output) as write:
            for done in self._convert_all():
                if done.output is not None:
                    write(done.output)
                if done.problems:
                    summary.counts[f"bad {self.input_file.unit}"] += len(done.problems)
                    self.watcher.say(describe_problems(self.input_file, done.problems))
                if done.summary:
                    summary.add(done.summary)
                before, position = position, self.converter.position
                self.watcher.advance(position - before, done.posts)
        return summary

    def _convert_all(self) -> Iterator[_Done]:
        input_file = self.input_file
        processes = 1 if self.observe else self.processes or _processes_for(input_file.size or 0)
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
            summary = Summary.of(part, other_events) if self.summarize else None
            yield _Done(output, len(part.posts), problems, summary)

    def _convert_elsewhere(self, chunk: Chunk) -> list[_Done] | Chunk:
        """A chunk with too much output is left to the first process, which writes as it goes."""
        outputs = []
        for done in self._convert(chunk):
            outputs.append(done)
            if sum(len(each.output or b"") for each in outputs) > _MAX_HANDED_BACK_BYTES:
                return chunk
        return outputs


def usable_cores() -> int:
    # Forking is unsafe on macOS, which is also where this call is missing.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1


def _processes_for(size: int) -> int:
    """A further one for each further `LARGE_INPUT_BYTES`, since each has to warm its own caches."""
    return min(usable_cores(), max(_FEWEST_DEFAULT_PROCESSES, size // LARGE_INPUT_BYTES))
