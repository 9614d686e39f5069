"""Which format an input is in, by its name or else by how it starts."""

import re
from itertools import dropwhile
from pathlib import Path
from typing import Literal

from unslang_worker.files.compression import codec_by_name, format_suffix
from unslang_worker.files.documents import ARCHIVE_START
from unslang_worker.files.headers import ID_COLUMNS, top_rows

Format = Literal["jsonl", "json", "text", "csv", "tsv", "norm", "parquet"]
TABLES = ("csv", "tsv", "parquet")

_SUFFIXES: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".norm": "norm",
    ".parquet": "parquet",
    ".pq": "parquet",
}
# A post may well start with a bracket, but hardly with a quoted name and a colon.
_JSON_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_BRACKETS_ONLY = re.compile(rb"\s*(?:\[\s*\{?|\{)[ \t\r]*\n\s*")


def _format_by_name(name: str) -> Format | None:
    """The format that a file's suffix stands for. `.txt` stands for none: collectors save JSON under it."""
    return _SUFFIXES.get(format_suffix(name))


def names_a_file(name: str) -> bool:
    return format_suffix(name) in (*_SUFFIXES, ".txt")


def output_format(name: str, format: Format) -> Format:
    """What a file of this name should hold, when the input is in `format`."""
    # Text of any layout goes by `.txt`, so tokens stay tokens.
    if format_suffix(name) == ".txt" and format != "norm":
        return "text"
    return _format_by_name(name) or format


def renamed(path: Path, to: Format) -> Path:
    """The name for a file's output in the format `to`. It stays compressed; Parquet compresses itself."""
    packed = path.suffix if codec_by_name(path.name) else ""
    name, suffix = path.name.removesuffix(packed), format_suffix(path.name)
    if _SUFFIXES.get(suffix) != to:
        name = name[: -len(suffix)] if names_a_file(path.name) else name
        name += ".txt" if to == "text" else f".{to}"
    return path.with_name(name if to == "parquet" else name + packed)


def detect_format(name: str, head: bytes, text_field: str | None = None) -> Format:
    """`head` is the start of the input: at least its first line, if that is short."""
    if ARCHIVE_START.match(head[:200].decode(errors="replace")):
        return "json"
    format = _format_by_name(name)
    lines = [line for line in head[: 2**16].splitlines() if line.strip()][:20]
    if format is None:
        json_lines = sum(bool(_JSON_START.match(line)) for line in lines)
        if _JSON_START.match(head) or _BRACKETS_ONLY.fullmatch(head) or 2 * json_lines >= len(lines) > 0:
            format = "jsonl"
        elif text_field or (lines and _is_header(lines[0].decode(errors="replace"))):
            format = "csv"
    if format == "jsonl" and _is_document(lines):
        return "json"
    return format or "text"


def _is_header(line: str) -> bool:
    return any(None not in (row.position(ID_COLUMNS), row.text_column(None)) for row in top_rows([line]))


def _is_document(lines: list[bytes]) -> bool:
    """Whether JSON goes on past its first line's end, or is an array."""
    from_json = dropwhile(lambda line: not line.lstrip().startswith((b"{", b"[")), lines)
    first, second = (*from_json, b"", b"")[:2]
    first = first.strip()
    if first.startswith(b"["):
        return not (first.endswith(b"]") and second.startswith(b"{"))
    return first.startswith(b"{") and first.endswith((b"{", b"[", b",")) and not second.startswith(b"{")
