"""JSON that is not one message a line: an array of posts, or indented objects one after another.

It is read as it comes, so an array of any size takes little memory, and one bad item costs only itself.
"""

import codecs
import json
import re
from collections.abc import Iterable, Iterator

from unslang_worker.files.chunks import Chunk, Problem
from unslang_worker.pipeline.posts import MAX_MESSAGE_BYTES, TOO_DEEP, TOO_LARGE

ARCHIVE_START = re.compile(r"\A\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+ *=")
"""The files of a Twitter archive, such as tweets.js, are JSON after an assignment."""

# Only an item's extent is wanted here, so numbers are left unread.
_scan = json.JSONDecoder(parse_int=len, parse_float=len).raw_decode
_LARGE_ITEM = 2**18
_BETWEEN_ITEMS = re.compile(r"[\s,;\ufeff]*")
_LINE_BREAK = re.compile(rb"\n[ \t\n]*")
_INDENTED_OBJECT = re.compile(r"[\r\n]([ \t]*),?[{\[]")


def document_chunks(pieces: Iterable[bytes]) -> Iterator[Chunk]:
    """An item for each element of a top-level array, and for each value outside one, on one line."""
    splitter = _Splitter()
    for number, text in enumerate(codecs.iterdecode(pieces, "utf-8", "surrogateescape")):
        yield splitter.feed(text if number else ARCHIVE_START.sub("", text), last=False)
    yield splitter.feed("", last=True)


def _on_one_line_each(items: list[str]) -> list[bytes]:
    """One pass over them all is quicker than one each, and no JSON holds the NUL that parts them."""
    joined = "\0".join(items).encode(errors="surrogateescape").replace(b"\r", b"\n")
    return _LINE_BREAK.sub(b"", joined).split(b"\0") if items else []


class _Splitter:
    def __init__(self) -> None:
        self._held = ""
        self._next_try = 0
        self._line = 1
        self._column = 0
        self._count = 0
        self._in_array = False
        self._resume_at_column: int | None = None

    def feed(self, more: str, *, last: bool) -> Chunk:
        text = self._held + more
        if len(text) < self._next_try and not last:
            self._held = text
            return Chunk([], [], [])
        items: list[str] = []
        lines: list[int] = []
        places: list[int] = []
        problems = []
        position = counted = 0
        while True:
            if self._resume_at_column is not None:
                position = self._resume(text, position)
                if self._resume_at_column is not None:
                    break
            position = _BETWEEN_ITEMS.match(text, position).end()  # type: ignore[union-attr]
            if position == len(text):
                break
            if text[position] == ("]" if self._in_array else "["):
                self._in_array = not self._in_array
                position += 1
                continue
            self._line += text.count("\n", counted, position)
            counted = position
            try:
                end = _scan(text, position)[1]
            except (json.JSONDecodeError, RecursionError) as error:
                detail = self._explain(error, text, position, last)
                if detail is None:
                    break
                problems.append(Problem(self._line, detail))
                self._count += 1
                self._resume_at_column = self._column_of(text, position)
                continue
            self._count += 1
            items.append(text[position:end])
            lines.append(self._line)
            places.append(self._count)
            position = end
        self._line += text.count("\n", counted, position)
        self._column = self._column_of(text, position)
        self._held = text[position:]
        # An unfinished item is read again from its start, so a large one is first left to double.
        self._next_try = 2 * len(self._held) if len(self._held) > _LARGE_ITEM else 0
        if last and self._in_array and self._resume_at_column is None:
            problems.append(Problem(self._line, "the array has no closing ]; the file may be cut short"))
        return Chunk(_on_one_line_each(items), lines, places, problems)

    def _explain(self, error: Exception, text: str, start: int, last: bool) -> str | None:
        """What is wrong with the item at `start`, or None if the rest of it may be yet to come."""
        if not isinstance(error, json.JSONDecodeError):
            return TOO_DEEP
        # The slack covers a cut in the middle of an escape or of a word such as `false`.
        at_end = error.pos > len(text) - 12 and "\n" not in text[error.pos :].strip()
        if not last and (at_end or error.msg.startswith("Unterminated string")):
            return TOO_LARGE if len(text) - start > MAX_MESSAGE_BYTES else None
        line = self._line + text.count("\n", start, error.pos)
        return (
            f"not JSON: {error.msg.removesuffix(' at')} on line {line}; skipped to the next line with an item"
        )

    def _column_of(self, text: str, position: int) -> int:
        """Only indentation matters, so a long line is not searched to its start."""
        start = text.rfind("\n", max(0, position - 200), position)
        return position - start - 1 if start >= 0 else self._column + position

    def _resume(self, text: str, position: int) -> int:
        """Go on to the next item that is indented no more than the bad one was."""
        for match in _INDENTED_OBJECT.finditer(text, position):
            if len(match[1]) <= (self._resume_at_column or 0):
                self._resume_at_column = None
                return match.end() - 1
        return max(position, len(text) - 200)
