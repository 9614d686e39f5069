"""What a command checks before it writes: that it destroys none of its inputs, and misnames no file."""

import argparse
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from unslang.errors import OptionError
from unslang_worker.files.compression import format_suffix
from unslang_worker.settings import named_paths

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_OTHER_FORMATS = frozenset(
    {
        ".xlsx",
        ".xlsm",
        ".xlsb",
        ".xls",
        ".ods",
        ".numbers",
        ".doc",
        ".docx",
        ".pdf",
        ".zip",
        ".tar",
        ".tgz",
        ".7z",
    }
    | {".feather", ".arrow", ".orc", ".avro", ".pkl", ".pickle", ".h5", ".npy", ".rds", ".sav"}
    | {".db", ".sqlite", ".sqlite3", ".sql", ".xml", ".html", ".js", ".yaml", ".yml", ".toml"}
)


def refuse_overwriting(
    args: argparse.Namespace, outputs: Iterable[str | Path], inputs: Iterable[str | Path | None] = ()
) -> None:
    """Raise `OptionError` if an output is an input, or a file that a setting names, under any name or link.

    `-` is standard output or input, which the shell may have redirected. A folder stands for its files.
    """
    written = {
        file: name for name in outputs if (file := _identity(_STANDARD_OUTPUT if name == "-" else name))
    }
    if not written:
        return
    for path in _files(filter(None, [*inputs, *named_paths(args)])):
        if (file := _identity(_STANDARD_INPUT if path == "-" else path)) and file in written:
            output = "standard output" if written[file] == "-" else written[file]
            source = "standard input" if path == "-" else path
            raise OptionError(f"{output} is a file that this command reads ({source}); write to another")


def refuse_other_formats(output: str, advice: str, also: Collection[str] = ()) -> None:
    """Raise `OptionError` for a name that promises a format which the command does not write."""
    for suffix in (format_suffix(output), Path(output).suffix.lower()):
        if suffix in _OTHER_FORMATS or suffix in also:
            raise OptionError(f"this command does not write {suffix} files; {advice}")


def _files(paths: Iterable[str | Path]) -> Iterator[str | Path]:
    """Two levels down is enough for a pack, and for a folder of packs."""
    for path in paths:
        yield path
        if path != "-" and os.path.isdir(path):
            yield from (*Path(path).glob("*"), *Path(path).glob("*/*"))


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """None for a terminal, a pipe or a file that is not there, none of which has anything to lose."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
