"""The unit of work between a file's reader and its converter."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from unslang_worker.files.input_file import InputFile, split_lines


class Problem(NamedTuple):
    """Why a line of the input gave no result."""

    line: int
    detail: str


def describe_problems(input_file: InputFile, problems: Iterable[Problem]) -> str:
    """A line for each."""
    return "".join(f"{input_file.name}, {input_file.unit} {line}: {detail}\n" for line, detail in problems)


class Chunk(Struct):
    """Some items of the input (lines, rows or posts), which can be converted in any process."""

    items: list[Any]
    lines: Sequence[int]
    """The line on which each item starts."""
    places: Sequence[int]
    """Each item's place, which names a post without an id: its line, or its number in an array or table."""
    problems: list[Problem] = []


def line_chunks(blocks: Iterable[bytes]) -> Iterator[Chunk]:
    """An item a line."""
    first = 1
    for block in blocks:
        items = split_lines(block)
        numbers = range(first, first + len(items))
        yield Chunk(items, numbers, numbers)
        first = numbers.stop


def paragraph_chunks(blocks: Iterable[bytes], longest: int) -> Iterator[Chunk]:
    """An item a line, cut only after a blank line, or when `longest` lines have gone by without one."""
    first = 1
    held: list[bytes] = []
    for block in blocks:
        lines = split_lines(block)
        rest = next((count for count, line in enumerate(reversed(lines)) if not line.strip()), None)
        held += lines
        if rest is not None or len(held) > longest:
            numbers = range(first, first + len(held) - (rest or 0))
            yield Chunk(held[: len(numbers)], numbers, numbers)
            first, held = numbers.stop, held[len(numbers) :]
    numbers = range(first, first + len(held))
    yield Chunk(held, numbers, numbers)
