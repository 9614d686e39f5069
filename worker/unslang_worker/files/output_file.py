"""Output files that appear whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from unslang import UnslangError


@contextmanager
def open_output(name: str, whole: bool) -> Iterator[BinaryIO]:
    """`-` is standard output. With `whole`, a regular file takes its name only if the block ends well."""
    if name == "-":
        # Under PYTHONUNBUFFERED, `sys.stdout.buffer` is a raw file, which may write less than it is given.
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    elif whole and not _is_special(name):
        with _replacing(name) as file:
            yield file
    else:
        with open(name, "wb") as file:
            yield file


def partial_path(name: str | Path) -> Path:
    """Where an output grows. It is hidden from Spark and Arrow, and a rerun takes its place."""
    path = Path(os.path.realpath(name))
    return path.with_name(f".{path.name}.partial")


def _is_special(name: str) -> bool:
    """A device or a pipe, or a name for a file that is open already."""
    is_alias = name.startswith(("/dev/std", "/dev/fd/", "/proc/"))
    return is_alias or (os.path.exists(name) and not os.path.isfile(name))


@contextmanager
def _replacing(name: str) -> Iterator[BinaryIO]:
    path, partial = os.path.realpath(name), partial_path(name)
    try:
        with suppress(FileNotFoundError):
            open(path, "r+b").close()  # A file that may not be written may not be replaced either.
        partial.unlink(missing_ok=True)
        # By its number, or gzip would store this name as the one to unpack to.
        file = os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666), "wb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, name) from None
    with file:
        try:
            with suppress(FileNotFoundError):
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())  # Or a power cut could leave the name without the content.
            if not _is_named(file, partial):
                raise UnslangError(f"another run has begun to write {name}")
            partial.replace(path)
        finally:
            if _is_named(file, partial):
                partial.unlink()


def _is_named(file: BinaryIO, path: Path) -> bool:
    return path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())
