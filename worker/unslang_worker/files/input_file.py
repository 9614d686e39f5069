"""A file or a pipe as pieces of UTF-8, each as large as can be had without waiting."""

import codecs
import io
import os
import select
import stat
from collections.abc import Iterator

from unslang import UnslangError
from unslang_worker.files.compression import Codec, codec_by_start, through
from unslang_worker.pipeline.posts import MAX_MESSAGE_BYTES

_PIECE_BYTES = 2**17
_MAX_PIECE_BYTES = 2**20
_PIECE_LINES = 1500
_HEAD_BYTES = 2**12
_PARQUET_START = b"PAR1\x15"
_SIGNATURES = {
    _PARQUET_START: "is Parquet inside a compressed file; unpack it first",
    codecs.BOM_UTF16_LE: "is UTF-16; save it as UTF-8, or pass --encoding utf-16",
    codecs.BOM_UTF16_BE: "is UTF-16; save it as UTF-8, or pass --encoding utf-16",
    b"PK\x03\x04": 'is a zip archive or a workbook; unpack it, or save the sheet as "CSV UTF-8"',
    b"\xd0\xcf\x11\xe0": 'is a workbook; save the sheet as "CSV UTF-8"',
}


class InputError(UnslangError):
    """The input can't be read, from its start or from some point on."""


class InputFile:
    """A command's input. Making one waits for the first line."""

    def __init__(self, file: io.BufferedReader, name: str, encoding: str | None = None) -> None:
        self.name = name
        self.file = file
        status = os.fstat(file.fileno())
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        self.bytes_read = 0
        """After decompression."""
        start = file.peek()
        self.is_parquet = start.startswith(_PARQUET_START)
        self.unit = "row" if self.is_parquet else "line"
        if self.is_parquet:  # It has a reader of its own.
            self.head, self.has_bom = b"", False
            return
        self._pieces = self._read(codec_by_start(start))
        if encoding:
            self._pieces = _recode(self._pieces, encoding, name)
        head = b""
        for piece in self._pieces:
            head += piece
            if len(head) >= _HEAD_BYTES or b"\n" in head.removeprefix(codecs.BOM_UTF8).lstrip():
                break
        _refuse_other_kinds(head, name)
        self.has_bom = head.startswith(codecs.BOM_UTF8)
        self.head = head.removeprefix(codecs.BOM_UTF8)
        """The start of the input, by which to tell its format."""
        # Excel for Mac can still end lines with a bare carriage return.
        if self.head.count(b"\r") > 3 * self.head.count(b"\n"):
            self.head, self._pieces = _with_line_feeds(self.head), map(_with_line_feeds, self._pieces)

    @property
    def position(self) -> int:
        """How much of `size` has been read."""
        return self.bytes_read if self.size is None else self.file.tell()

    def would_wait(self) -> bool:
        """Whether a pipe or a terminal has nothing more to give just now."""
        return self.size is None and not select.select([self.file], [], [], 0)[0]

    def pieces(self) -> Iterator[bytes]:
        """The whole input, cut anywhere. Raises `InputError` after the last piece that could be read."""
        if self.is_parquet:
            raise InputError(f"{self.name} is a Parquet file, which can't be read as lines")
        yield self.head
        yield from self._pieces

    def blocks(self) -> Iterator[bytes]:
        """The whole input, cut at line ends, which are LF or CRLF.

        Of a line past the size limit, only enough is kept to show that it is.
        """
        started: list[bytes] = []
        size = 0
        for piece in self.pieces():
            if end := piece.rfind(b"\n") + 1:
                yield b"".join([*started, memoryview(piece)[:end]])
                started, size = [piece[end:]], len(piece) - end
            elif size <= MAX_MESSAGE_BYTES + 1:
                started.append(piece)
                size += len(piece)
        if size:
            yield b"".join([*started, b"\n"])

    def _read(self, codec: Codec | None) -> Iterator[bytes]:
        stream = through(codec, self.file, "rb") if codec else self.file
        parts: list[bytes] = []
        size, wanted = 0, _PIECE_BYTES
        try:
            while more := stream.read1(wanted - size):
                parts.append(more)
                size += len(more)
                self.bytes_read += len(more)
                if size >= wanted or self.would_wait():
                    yield (piece := b"".join(parts))
                    # A small batch is a slow one, and a line may be a word or a whole tweet of 6 kB.
                    if size == wanted < _MAX_PIECE_BYTES and piece.count(b"\n") < _PIECE_LINES:
                        wanted *= 2
                    parts, size = [], 0
            # The readers of bzip2 and xz stop in silence where a second stream starts badly.
            if codec and self.file.read(_HEAD_BYTES).strip(b"\0"):
                raise EOFError("it goes on after its end")
        except Exception as error:  # Each codec's library has errors of its own, with no common base.
            if not codec:
                raise
            yield b"".join(parts)
            raise InputError(f"{self.name} is a damaged or unfinished {codec.name} file: {error}") from None
        yield b"".join(parts)


def split_lines(block: bytes) -> list[bytes]:
    """The lines of one of `InputFile.blocks`, without their ends."""
    return (block.replace(b"\r\n", b"\n") if b"\r" in block else block).split(b"\n")[:-1]


def _with_line_feeds(piece: bytes) -> bytes:
    return piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _recode(pieces: Iterator[bytes], encoding: str, name: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
        for text in codecs.iterdecode(pieces, encoding):
            yield text.encode()
    except LookupError:
        raise InputError(f"there is no text encoding {encoding!r}; try utf-16 or cp1252") from None
    except UnicodeError as error:
        raise InputError(f"{name} is not in {encoding}: {error}") from None


def _refuse_other_kinds(head: bytes, name: str) -> None:
    for signature, advice in _SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(f"{name} {advice}")
    if head.count(b"\0", 0, _HEAD_BYTES) > min(len(head), _HEAD_BYTES) // 4 + 1:
        raise InputError(
            f"{name} is not UTF-8 text (it is full of NUL bytes); if it is text, pass --encoding"
        )
