"""Which converter leads from one format to another."""

from unslang.errors import needs_extra
from unslang_worker.files.converters import Converter, NormConverter, TableConverter, TextConverter
from unslang_worker.files.formats import Format
from unslang_worker.files.input_file import InputError, InputFile
from unslang_worker.pipeline.pipeline import Pipeline


def make_converter(
    input_file: InputFile,
    pipeline: Pipeline,
    format: Format,
    to: Format | None = None,
    escape_formulas: bool = True,
) -> Converter:
    """The converter from `format` to `to`, which by default is the input's own, or records for any JSON."""
    to = to or format
    to = "jsonl" if to == "json" else to
    if (format == "norm") != (to == "norm"):
        raise InputError("the .norm format has tokens, not posts, so it converts only to itself")
    kinds: dict[str, type[Converter]]
    if "parquet" in (format, to):
        with needs_extra("parquet", "Parquet"):
            from unslang_worker.files.parquet.converters import TO_PARQUET, FromParquet
        kinds = TO_PARQUET if to == "parquet" else {"parquet": FromParquet}
    else:
        kinds = {"text": TextConverter, "csv": TableConverter, "tsv": TableConverter, "norm": NormConverter}
    return kinds.get(format, Converter)(input_file, pipeline, format, to, escape_formulas)
