"""On a real local Spark with two workers."""

import datetime
import decimal

import pytest
from pyspark.errors import PythonException

from unslang import MAX_TEXT_LENGTH, Dictionary
from unslang.errors import OptionError
from unslang.spark import normalize_frame
from unslang_worker.cli.main import main

SCHEMA = "`post.text` string, lang string, price decimal(9,2), at timestamp, tags map<string,array<int>>"
OTHERS = decimal.Decimal("1.50"), datetime.datetime(9000, 1, 2, 3, 4, 5, 6), {"a": [1, None]}
ROWS = [("u need zorp #SoTired", "en", *OTHERS), (None, None, None, None, None), ("no", "es", *OTHERS)]


def test_columns_are_added_and_the_others_are_kept(spark, normalizer):
    own = normalizer.with_dictionary(Dictionary.of({"zorp": "sleep"}))
    frame = spark.createDataFrame(ROWS, SCHEMA)
    done = normalize_frame(frame, "post.text", own, fields=["normalized", "lang", "edits", "entities"])
    assert done.schema[:5] == frame.schema
    first, null, hinted = rows = done.collect()
    assert [row[:5] for row in rows] == ROWS
    assert (first.normalized, first.edits[-1].to) == ("you need sleep #SoTired", "sleep")
    assert first.entities[0].words == list(own.normalize("#SoTired").entities[0].words)
    assert set(null) == {None}
    assert hinted.unslang_lang == own.normalize("no", "es").lang != own.normalize("no").lang


def test_each_executor_process_builds_the_normalizer_once(spark, normalizer):
    own = normalizer.with_dictionary(Dictionary.of({"once": "one time"}))

    def report(batches):
        import os

        import pyarrow as pa

        from unslang.pack.storage import shipped_pack
        from unslang.pickling import thaw

        assert {text for batch in batches for text in batch[1].to_pylist()} == {"one time"}
        counts = {"engines": [thaw.cache_info().misses], "packs": [shipped_pack.cache_info().misses]}
        yield pa.record_batch({"pid": [os.getpid()], **counts})

    # The second stage of one task has a process of its own, so both are made one function.
    def normalize_and_report(batches):
        yield from report(functions[0](batches))

    functions = []
    frame = spark.range(12, numPartitions=6).selectExpr("'once' as text")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            type(frame),
            "mapInArrow",
            lambda self, f, schema: functions.append(f) or self.selectExpr("*", "1"),
        )
        normalize_frame(frame, "text", own, fields=["normalized"])
    tasks = frame.mapInArrow(normalize_and_report, "pid long, engines long, packs long").collect()
    assert len(tasks) == 6
    assert len(set(tasks)) == len({task.pid for task in tasks}) < 6


def test_a_text_that_is_too_long_is_named_by_row_or_becomes_null(spark):
    frame = spark.createDataFrame([("gr8",), ("x" * (MAX_TEXT_LENGTH + 1),)], "text string").coalesce(1)
    assert [row.normalized for row in normalize_frame(frame, "text", errors="warn").collect()] == [
        "great",
        None,
    ]
    with pytest.raises(PythonException, match="partition 0, row 1: 200,001 characters"):
        normalize_frame(frame, "text").collect()
    with pytest.raises(OptionError, match="has the type bigint"):
        normalize_frame(spark.range(1), "id")


def test_spark_reads_a_backfill_of_its_own_files_with_the_added_columns(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("unslang_worker.cli.normalize.collect_garbage_rarely", lambda: None)
    spark.createDataFrame(ROWS, SCHEMA).write.partitionBy("lang").parquet(str(tmp_path / "raw"))
    flags = ["--text-field", "post.text", "--enrich", "--fields", "normalized,edits,oov"]
    assert main(["normalize", str(tmp_path / "raw"), "-o", str(tmp_path / "clean"), *flags]) == 0
    [row] = spark.read.parquet(str(tmp_path / "clean")).where("lang = 'en'").collect()
    assert row[1:4] == OTHERS
    assert (row.normalized, row.edits[0].to, row.oov) == ("you need zorp #SoTired", "you", 2)
