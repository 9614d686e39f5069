"""The fields of results as Arrow arrays, for data frames, Parquet and Spark. The caller needs pyarrow."""

from collections.abc import Sequence
from typing import Any

import msgspec
import pyarrow as pa

_TEXT, _NUMBER = pa.string(), pa.int32()
_SPAN = [("start", _NUMBER), ("end", _NUMBER)]

TYPES = {
    "normalized": _TEXT,
    "lang": _TEXT,
    "edits": pa.list_(pa.struct([*_SPAN, ("to", _TEXT), ("rule", _TEXT), ("confidence", pa.float64())])),
    "entities": pa.list_(pa.struct([("kind", _TEXT), *_SPAN, ("words", pa.list_(_TEXT))])),
    "unknown": pa.list_(_TEXT),
    "words": _NUMBER,
    "oov": _NUMBER,
    "pack": _TEXT,
    "dictionary": pa.int64(),
}
"""Stated, so that a batch in which no post has an edit has the same schema as any other."""


def to_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    """Arrow holds only valid UTF-8, so half an emoji becomes U+FFFD, which moves no offset."""
    if pa.types.is_list(kind) and pa.types.is_struct(kind.value_type):
        values = msgspec.to_builtins(values)
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:
        return pa.array(_without_surrogates(values), kind)


def _without_surrogates(value: Any) -> Any:
    if isinstance(value, str):
        return value.encode("utf-32-le", "surrogatepass").decode("utf-32-le", "replace")
    if isinstance(value, dict):
        return {name: _without_surrogates(each) for name, each in value.items()}
    return [*map(_without_surrogates, value)] if isinstance(value, list | tuple) else value
