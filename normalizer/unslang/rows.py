"""Normalizing a column, in which some values are missing and some may be no text at all."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from unslang.edits import Result
from unslang.errors import BadValueError, OptionError
from unslang.normalizer import Normalizer
from unslang.options import MAX_TEXT_LENGTH
from unslang.spreadsheets import LANG_COLUMNS, column_key

Errors = Literal["raise", "warn"]
LangColumn = str | Literal[False] | None

USUAL_FIELDS = ("normalized", "lang", "unknown")
BATCH_ROWS = 2000
"""Enough for the array fast path, and few enough that their results take little memory."""

_FIELDS = tuple(name for name in Result.__struct_fields__ if name != "text")
_MOST_ROWS_NAMED = 10


def checked_fields(fields: Iterable[str], errors: Errors) -> list[str]:
    if errors not in ("raise", "warn"):
        raise OptionError(f"errors takes 'raise' or 'warn', not {errors!r}")
    names = [fields] if isinstance(fields, str) else list(dict.fromkeys(fields))
    if not names or not set(names) <= set(_FIELDS):
        raise OptionError(f"fields can't be {names}; choose from {', '.join(_FIELDS)}")
    return names


def find_columns(names: Sequence[Any], column: Any, lang_column: LangColumn) -> tuple[int, int | None]:
    """The positions of the text and of its language, which by default is found as it is in a file."""
    if lang_column is None:
        keys = [column_key(str(name)) for name in names]
        return _position(names, column), next((keys.index(k) for k in LANG_COLUMNS if k in keys), None)
    return _position(names, column), None if lang_column is False else _position(names, lang_column)


def _position(names: Sequence[Any], name: Any) -> int:
    if (count := names.count(name)) != 1:
        problem = f"there are {count} columns" if count else "there is no column"
        raise OptionError(f"{problem} named {name!r}; the columns are {', '.join(map(repr, names))}")
    return names.index(name)


def bad_values(values: Sequence[Any], start: int = 0) -> dict[int, str]:
    """What is wrong with each value that is neither missing nor a text, by its row, counted from `start`."""
    return {
        row: f"{len(value):,} characters of text; the limit is {MAX_TEXT_LENGTH:,}"
        if isinstance(value, str)
        else f"a value of type {type(value).__name__}, not text"
        for row, value in enumerate(values, start)
        if (len(value) > MAX_TEXT_LENGTH if isinstance(value, str) else not _is_missing(value))
    }


def _is_missing(value: Any) -> bool:
    """pandas has NaN, NA and NaT for it."""
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def report(problems: dict[int, str], where: str, errors: Errors, labels: Sequence[Any] | None = None) -> None:
    """Raise `BadValueError`, or warn, if there are `problems`. `labels` are a pandas index."""
    if not problems:
        return
    named = [
        f"row {row}{'' if labels is None else f' (index {labels[row]})'}: {problems[row]}"
        for row in list(problems)[:_MOST_ROWS_NAMED]
    ]
    more = f"; and {len(problems) - len(named):,} more" if len(problems) > len(named) else ""
    message = f"{where}, {'; '.join(named)}{more}"
    if errors == "raise":
        raise BadValueError(f"{message}. Mend the values, or pass errors='warn' to get nulls", [*problems])
    warnings.warn(f"{message}. The results there are null", stacklevel=3)


def normalize_rows(
    normalizer: Normalizer, values: Sequence[Any], hints: Sequence[Any] | None, fields: Sequence[str]
) -> list[list[Any]]:
    """A column for each field of the results, with None where the value is missing or bad."""
    rows = [row for row, text in enumerate(values) if isinstance(text, str) and len(text) <= MAX_TEXT_LENGTH]
    tags = hints and [hints[row] if isinstance(hints[row], str) else None for row in rows]
    results = normalizer.normalize_many([values[row] for row in rows], tags, entities="entities" in fields)
    columns = ([getattr(result, name) for result in results] for name in fields)
    return [spread(column, rows, len(values)) for column in columns]


def spread(values: list[Any], rows: Sequence[int], length: int) -> list[Any]:
    """A column with each value in its row, and None in the others."""
    return (
        values if len(values) == length else [*map(dict(zip(rows, values, strict=True)).get, range(length))]
    )
