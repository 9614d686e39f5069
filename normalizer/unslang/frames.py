"""Normalizing a column of a pandas, Polars or Arrow table."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import msgspec
from tqdm import tqdm

from unslang.errors import needs_extra
from unslang.normalizer import Normalizer
from unslang.rows import (
    BATCH_ROWS,
    USUAL_FIELDS,
    Errors,
    LangColumn,
    bad_values,
    checked_fields,
    find_columns,
    normalize_rows,
    report,
)
from unslang.spreadsheets import added_names

with needs_extra("frames", "support for data frames"):
    import narwhals.stable.v2 as nw
    import pyarrow as pa

    from unslang.arrow import TYPES, to_array

Frame = TypeVar("Frame")

_SECONDS_BEFORE_PROGRESS = 2.0


def normalize_frame(
    frame: Frame,
    column: str,
    normalizer: Normalizer | None = None,
    *,
    lang_column: LangColumn = None,
    fields: Iterable[str] = USUAL_FIELDS,
    errors: Errors = "raise",
    progress: bool = True,
) -> Frame:
    """A table of the same kind, with a column added for each of the results' `fields`. Nulls stay null.

    `lang_column` holds hints; by default that is a column named `lang` or `language`, and False means none.
    A value that is no text, or is too long, raises `BadValueError` before any work is done.
    With `errors="warn"` its row gets nulls.
    """
    fields = checked_fields(fields, errors)
    table: Any = nw.from_native(frame, eager_only=True, pass_through=True)
    if not isinstance(table, nw.DataFrame):
        raise TypeError(
            f"normalize_frame takes a pandas, Polars or Arrow table, not {type(frame).__name__}."
            " Collect a lazy frame first; for Spark, use unslang.spark.normalize_frame"
        )
    text, lang = find_columns(table.columns, column, lang_column)
    texts = table.get_column(table.columns[text])
    hints = None if lang is None else table.get_column(table.columns[lang])
    problems: dict[int, str] = {}
    for rows in _batches(len(table)):
        problems |= bad_values(texts[rows].to_list(), rows.start)
    report(problems, f"column {column!r}", errors, nw.maybe_get_index(table))

    normalizer = normalizer or Normalizer()
    in_pandas = table.implementation.is_pandas()
    pieces: dict[str, list[Any]] = {name: [] for name in fields}
    with tqdm(total=len(table), unit=" posts", delay=_SECONDS_BEFORE_PROGRESS, disable=not progress) as bar:
        for rows in _batches(len(table)):
            batch = texts[rows].to_list()
            made = normalize_rows(normalizer, batch, None if hints is None else hints[rows].to_list(), fields)
            for name, values in zip(fields, made, strict=True):
                pieces[name].append(values if in_pandas else to_array(values, TYPES[name]))
            bar.update(len(batch))

    names = zip(added_names(map(str, table.columns), fields), fields, strict=True)
    added = {name: (_pandas_series if in_pandas else _series)(f, pieces[f], texts) for name, f in names}
    # Through Narwhals, pandas would lose its `attrs` and the levels of its column names.
    result: Frame = (
        table.to_native().assign(**added) if in_pandas else table.with_columns(**added).to_native()
    )
    return result


def _batches(length: int) -> Iterator[slice]:
    return (slice(start, min(start + BATCH_ROWS, length)) for start in range(0, length, BATCH_ROWS))


def _series(field: str, arrays: list[pa.Array], beside: Any) -> Any:
    table = pa.table({field: pa.chunked_array(arrays, TYPES[field])})
    return nw.from_arrow(table, backend=beside.implementation).get_column(field)


def _pandas_series(field: str, lists: list[list[Any]], beside: Any) -> Any:
    """Lists stay Python's own, which is what `explode` and `to_parquet` expect."""
    texts, values = beside.to_native(), list(chain.from_iterable(lists))
    if pa.types.is_list(TYPES[field]):
        values, dtype = values if field == "unknown" else msgspec.to_builtins(values), "object"
    elif pa.types.is_integer(TYPES[field]):
        dtype = "Int64"
    else:
        # The texts' own type, since only some of pandas' types can hold half an emoji.
        dtype = texts.dtype if beside.dtype == nw.String else "object"
    return nw.get_native_namespace(beside).Series(values, index=texts.index, dtype=dtype)
