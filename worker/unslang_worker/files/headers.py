"""Which row of a table of posts is its header, and which column has the text.

A row that is taken for the header gives no post, and nor do those above it. So in doubt there is no header,
and the user is asked.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from unslang.spreadsheets import DELIMITERS, HEADER_SEARCH_LINES, column_key, split_line

ID_COLUMNS = ("idstr", "id", "tweetid", "postid", "statusid", "commentid")
NO_DELIMITER = "\x1f"
"""For a table of one column, whose commas are text."""

_TEXT_COLUMNS = (
    *("fulltext", "text", "tweettext", "posttext", "tweet"),
    *("content", "message", "post", "body", "comment", "rawcontent"),
)
_ROWS_COMPARED = 20
_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
_TEXT_WORD = re.compile(
    r"(?!context|retweet|quotetweet)\w*(?:text|tweet|comment)s?|(?:text|tweet)(?:data|content)"
)
_NOT_THE_TEXT = re.compile(
    "ids?|count|num|number|total|likes|length|len|url|link|date|time|created|author|by|name|type|source"
    "|lang|language|location|score|sentiment|label"
)
"""A column such as `tweet_id` or `Comment Date` has a fact about the text, and not the text."""
_KIND_OF_TEXT = re.compile("clean|cleaned|raw|original|full|user|review|post|message|body|content")
_NAME = re.compile(r"[^\W\d][\w. ()-]{0,39}")
_PHRASE = re.compile(" [a-z]")
_VALUE = re.compile(r"(?=.*\d)[\d\s.,:/+%TZE-]+|https?://\S+|@\w+")
"""A number, a date, a link or a handle, none of which names a column."""
_MISSING = ("na", "nan", "null", "none")


class TopRow:
    """A row near the top of a table, with enough of those below it to tell names from data."""

    def __init__(self, lines: list[str], index: int, delimiter: str) -> None:
        self.index = index
        self.delimiter = delimiter
        self.cells = [cell.strip() for cell in split_line(lines[index], delimiter)]
        self.keys = [column_key(cell) for cell in self.cells]
        self.spaced = lines[index].count(delimiter + " ") == len(self.cells) - 1 > 0
        """Whether a space follows each delimiter, as in a typed file."""
        self._lines = lines
        self._filled = _filled(self.cells)
        self._has_id = self.position(ID_COLUMNS) is not None
        self._below = _rows(lines[index + 1 :], delimiter)

    def position(self, wanted: Iterable[str]) -> int | None:
        """That of the first of the `wanted` keys that is here."""
        return next((self.keys.index(key) for key in wanted if key in self.keys), None)

    def text_column(self, text_field: str | None) -> int | None:
        """Where the text is, if this row names that column and is the header."""
        if not text_field:
            text = self.position(_TEXT_COLUMNS)
            text = self._described_as_text() if text is None else text
            if text is None or self._is_data(text):
                return None
        elif text_field.isdecimal():
            text = int(text_field) - 1
            if not (0 <= text < len(self.cells) and self._is_plainly_names(text)):
                return None
        elif (text := self.position([column_key(text_field)])) is None:
            return None
        return None if self._is_title(text_field) or self._has_rows_above(text_field) else text

    def _described_as_text(self) -> int | None:
        """The only column with a name such as `Text Tweet` or `clean_comment`."""
        found = [index for index in range(len(self.cells)) if self._describes_text(index)]
        repeated = any(cell and cell in self._column(index) for index, cell in enumerate(self.cells))
        # A title such as `Tweets, March` is not laid out like the row below it, or has the header there.
        is_title = self.delimiter != NO_DELIMITER and any(
            len(row) > len(self.cells) or "id" in map(column_key, row) for row in self._below[:1]
        )
        is_title |= self.spaced and self.delimiter + " " not in "".join(self._lines[self.index + 1 :][:2])
        return found[0] if len(found) == 1 and not (repeated or is_title) else None

    def _describes_text(self, index: int) -> bool:
        name = self.cells[index]
        if (others := _words_beside_text(name)) is None:
            return False
        # `nice tweet` is more likely a post.
        is_sentence = _PHRASE.search(name) and not all(map(_KIND_OF_TEXT.fullmatch, others))
        return (self._has_id or not is_sentence) and not self._has_only_values(index)

    def _is_data(self, text: int) -> bool:
        """Rows such as `18,text,thx ppl` and `post,c u` have a likely name in a column of labels."""
        if self._has_id:
            return False
        others = self.cells[:text] + self.cells[text + 1 :]
        has_labels = not any(" " in cell for cell in self._column(text))
        return any(map(_VALUE.fullmatch, self.cells[:1])) or (
            has_labels and any(_VALUE.fullmatch(cell) or _PHRASE.search(cell) for cell in others)
        )

    def _is_plainly_names(self, text: int) -> bool:
        """Whether there is a header although the text's column was given by its number."""
        if not _NAME.fullmatch(self.cells[text]) or any(map(_VALUE.fullmatch, self.cells)):
            return False
        return (
            self.keys[text] in (*_TEXT_COLUMNS, "caption", "review", "sentence", "title")
            or self._describes_text(text)
            or "id" in self.keys
            or any(
                _NAME.fullmatch(cell)
                and key.isalpha()
                and key not in _MISSING
                and self._has_only_values(index)
                for index, (cell, key) in enumerate(zip(self.cells, self.keys, strict=True))
            )
        )

    def _is_title(self, text_field: str | None) -> bool:
        """One word such as "Tweets" is a title if a wider table comes below it."""
        if self._filled > 1 or not self.cells[0]:
            return False
        for row in top_rows(self._lines[self.index + 1 :]):
            if row._filled > 1 and row._below and len(row._below[0]) == len(row.cells):
                is_table = row.index < 3 and all(len(each) == len(row.cells) for each in row._below)
                if row.text_column(text_field) is not None or (is_table and not (row.spaced or text_field)):
                    return True
        return False

    def _has_rows_above(self, text_field: str | None) -> bool:
        """Whether what comes before this row is part of the table, and not just a title."""
        above = self._lines[: self.index]
        set_apart = bool(above) and not above[-1].strip(DELIMITERS + " \r")
        if len(self.cells) == 1:
            return any(map(str.strip, above)) and not (set_apart or text_field)
        if not self.spaced:  # Then the comma of `Tweets, March` parts no cells.
            above = [line.replace(self.delimiter + " ", " ") for line in above]
        width = max(2, min(map(_filled, [self.cells, *self._below[:1]])))
        wide = sum(_filled(split_line(line, self.delimiter)) >= width for line in above)
        return wide > 0 and not (self._has_id and (set_apart or wide == 1))

    def _column(self, index: int) -> list[str]:
        return [cell for row in self._below if index < len(row) and (cell := row[index].strip())]

    def _has_only_values(self, index: int) -> bool:
        column = self._column(index)
        return bool(column) and all(map(_VALUE.fullmatch, column))


def text_column_by_name(names: list[str]) -> int | None:
    """Where the text is, among names that are known to be names."""
    keys = [column_key(name) for name in names]
    described = [index for index, name in enumerate(names) if _words_beside_text(name) is not None]
    usual = (keys.index(key) for key in _TEXT_COLUMNS if key in keys)
    return next(usual, described[0] if len(described) == 1 else None)


def _words_beside_text(name: str) -> list[str] | None:
    """The other words of a name such as `clean_comment`; None for one that does not name a text."""
    words = [word.lower() for word in _WORD.findall(name)]
    others = [word for word in words if not _TEXT_WORD.fullmatch(word)]
    if others == words or not _NAME.fullmatch(name) or any(map(_NOT_THE_TEXT.fullmatch, others)):
        return None
    return others


def top_rows(lines: list[str]) -> Iterator[TopRow]:
    """Each line that may be the header, under each delimiter that it has, the commonest first."""
    for index, line in enumerate(lines[:HEADER_SEARCH_LINES]):
        delimiters = sorted(filter(line.__contains__, DELIMITERS), key=line.count, reverse=True)
        if line.strip(DELIMITERS + " \r"):
            yield from (TopRow(lines, index, delimiter) for delimiter in delimiters or [NO_DELIMITER])


def top_lines(head: bytes) -> list[str]:
    most = HEADER_SEARCH_LINES + 3 * _ROWS_COMPARED
    return head.decode(errors="replace").split("\n", most)[:most]


def _rows(lines: list[str], delimiter: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # Reading the table reports it.
        rows += islice(
            filter(_filled, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), _ROWS_COMPARED
        )
    return rows


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
