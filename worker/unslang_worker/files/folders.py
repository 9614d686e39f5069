"""Which files a backfill reads, and where each one's output goes."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from unslang.errors import OptionError
from unslang_worker.files.formats import Format, renamed


class Task(NamedTuple):
    source: Path
    output: Path
    size: int
    changed: int
    """When the source was last written, in nanoseconds."""


def find_tasks(paths: Sequence[str], folder: Path, to: Format | None) -> list[Task]:
    """A file keeps its name, and one in a folder its place there. Raises `OptionError` if two would meet."""
    tasks: dict[Path, Task] = {}
    for path in map(Path, paths):
        if str(path) == "-" or (path.exists() and not (path.is_file() or path.is_dir())):
            raise OptionError("a pipe has no name for its output to keep; give -o a file's name")
        if path.is_dir() and folder.exists() and path.samefile(folder):
            raise OptionError(f"{folder} is a folder that this command reads; write to another")
        for source in _walk(path, {folder.resolve()}) if path.is_dir() else [path]:
            place = source.relative_to(path if path.is_dir() else path.parent)
            output, status = folder / (renamed(place, to) if to else place), source.stat()
            first = tasks.setdefault(output, Task(source, output, status.st_size, status.st_mtime_ns))
            if first.source != source and not first.source.samefile(source):
                raise OptionError(
                    f"{first.source} and {source} would both become {output};"
                    " give a folder above both, or write them to different folders"
                )
    if not tasks:
        raise OptionError(f"there are no files in {', '.join(paths)}")
    return list(tasks.values())


def _walk(folder: Path, avoided: set[Path]) -> Iterator[Path]:
    """Passes over names such as `.DS_Store` and `_SUCCESS`, as Spark does, and over links that lead back."""
    above = {*avoided, folder.resolve()}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or (path.name.startswith("_") and "=" not in path.name):
            continue
        if path.is_dir():
            yield from () if path.resolve() in above else _walk(path, above)
        elif path.is_file() or not os.path.exists(path):  # A broken link is an error, not an empty file.
            yield path
