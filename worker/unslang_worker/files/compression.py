"""gzip, zstd, bzip2 and xz: an input is known by its first bytes, and an output by its name."""

import re
import sys
from importlib import import_module
from pathlib import PurePath
from typing import Any, Literal, NamedTuple


class Codec(NamedTuple):
    name: str
    suffix: str
    start: bytes
    """A pattern for the first bytes of a file."""
    module: str
    for_reading: dict[str, Any]
    for_writing: dict[str, Any]


_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_LONG_WINDOW = {"options": {100: 31}}
"""`window_log_max`, for files that were made with `zstd --long=31`, as Reddit's archives are."""

_CODECS = (
    Codec("gzip", ".gz", rb"\x1f\x8b", "gzip", {}, {"compresslevel": 5}),
    # pzstd starts a file with a frame to be skipped.
    Codec("zstd", ".zst", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _ZSTD, _LONG_WINDOW, {}),
    Codec("bzip2", ".bz2", rb"BZh[1-9](?:1AY&SY|\x17rE8P)", "bz2", {}, {}),
    Codec("xz", ".xz", rb"\xfd7zXZ", "lzma", {}, {"preset": 3}),
)


def codec_by_start(head: bytes) -> Codec | None:
    return next((codec for codec in _CODECS if re.match(codec.start, head)), None)


def codec_by_name(name: str) -> Codec | None:
    return next((codec for codec in _CODECS if name.lower().endswith(codec.suffix)), None)


def format_suffix(name: str) -> str:
    """The suffix that tells the format: `.csv` for `posts.CSV.gz`."""
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if codec_by_name(name) else path.suffix


def through(codec: Codec, file: Any, mode: Literal["rb", "wb"]) -> Any:
    """`file`, decompressed or compressed. Closing this leaves `file` open."""
    options = codec.for_reading if mode == "rb" else codec.for_writing
    return import_module(codec.module).open(file, mode, **options)
