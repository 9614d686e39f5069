"""Normalizing a column of a Spark DataFrame. Every executor needs unslang installed."""

from collections.abc import Iterable, Iterator

from unslang.errors import OptionError, needs_extra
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

with needs_extra("spark", "support for Spark"):
    import pyarrow as pa
    from pyspark import TaskContext
    from pyspark.sql import DataFrame
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import NullType, StringType, StructField, StructType

    from unslang.arrow import TYPES, to_array


def normalize_frame(
    frame: DataFrame,
    column: str,
    normalizer: Normalizer | None = None,
    *,
    lang_column: LangColumn = None,
    fields: Iterable[str] = USUAL_FIELDS,
    errors: Errors = "raise",
) -> DataFrame:
    """Like `unslang.frames.normalize_frame`, but lazy: a text that is too long fails the job later.

    The normalizer travels as its settings and dictionary. Each executor process loads the packs once.
    """
    chosen = checked_fields(fields, errors)
    text, lang = find_columns(frame.columns, column, lang_column)
    if not isinstance(kind := frame.schema[text].dataType, StringType | NullType):
        raise OptionError(f"the column {column!r} has the type {kind.simpleString()}; cast it to string")
    sent = normalizer or Normalizer()
    names = [*frame.columns, *added_names(frame.columns, chosen)]
    # Spark would take the dot in a name for a nested field, and can't tell two columns of one name apart.
    numbers = [f"c{number}" for number in range(len(names))]
    numbered = frame.toDF(*numbers[: len(frame.columns)])
    added = zip(numbers[len(frame.columns) :], chosen, strict=True)
    schema = StructType([*numbered.schema, *(StructField(n, from_arrow_type(TYPES[f])) for n, f in added)])

    def normalize_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        where, row = f"column {column!r}, partition {task and task.partitionId()}", 0
        for whole in batches:
            for start in range(0, len(whole), BATCH_ROWS):
                batch = whole.slice(start, BATCH_ROWS)
                texts = batch[text].to_pylist()
                report(bad_values(texts, row), where, errors)
                made = normalize_rows(sent, texts, None if lang is None else batch[lang].to_pylist(), chosen)
                arrays = [to_array(values, TYPES[name]) for name, values in zip(chosen, made, strict=True)]
                yield pa.record_batch([*batch.columns, *arrays], names=numbers)
                row += len(batch)

    return numbered.mapInArrow(normalize_partition, schema).toDF(*names)
