"""What a command checks before it writes: that it destroys none of its inputs, and misnames no file."""

import argparse
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from unslang.errors import OptionError
from unslang_worker.settings import named_paths

_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_COMPRESSED = {".gz": "gzip", ".bz2": "bzip2", ".xz": "xz", ".zst": "zstd"}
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
    | {".parquet", ".feather", ".arrow", ".orc", ".avro", ".pkl", ".pickle", ".h5", ".npy", ".rds", ".sav"}
    | {".db", ".sqlite", ".sqlite3", ".sql", ".xml", ".html", ".js", ".yaml", ".yml", ".toml"}
)


def refuse_overwriting(
    args: argparse.Namespace, outputs: Iterable[str | Path], inputs: Iterable[str | Path | None] = ()
) -> None:
    """Raise `OptionError` if an output is an input, or a file that a setting names, under any name or link.

    `-` is standard output or input, which the shell may have redirected. A folder stands for its files.
    """
    written = [
        (name, status) for name in outputs if (status := _status(_STANDARD_OUTPUT if name == "-" else name))
    ]
    if not written:
        return
    for path in _files(filter(None, [*inputs, *named_paths(args)])):
        read = _status(_STANDARD_INPUT if path == "-" else path)
        for name, status in written:
            if read and os.path.samestat(read, status):
                output = "standard output" if name == "-" else name
                source = "standard input" if path == "-" else path
                raise OptionError(f"{output} is a file that this command reads ({source}); write to another")


def refuse_other_formats(output: str, advice: str, also: Collection[str] = ()) -> None:
    """Raise `OptionError` for a name that promises a format which the command does not write."""
    suffix = Path(output).suffix.lower()
    if suffix in _COMPRESSED:
        raise OptionError(f"the output is not compressed; pipe it through {_COMPRESSED[suffix]}")
    if suffix in _OTHER_FORMATS or suffix in also:
        raise OptionError(f"this command does not write {suffix} files; {advice}")


def _files(paths: Iterable[str | Path]) -> Iterator[str | Path]:
    """Two levels down is enough for a pack, and for a folder of packs."""
    for path in paths:
        yield path
        if path != "-" and os.path.isdir(path):
            yield from (*Path(path).glob("*"), *Path(path).glob("*/*"))


def _status(file: str | Path | int) -> os.stat_result | None:
    """None for a terminal, a pipe or a file that is not there, none of which has anything to lose."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None
