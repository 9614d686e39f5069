"""with_frames.py INPUT KIND: a Parquet file's texts as a table of that kind, as a list, or by the command."""

import json
import sys
import time

import pandas
import polars
import pyarrow.parquet

from unslang import Normalizer
from unslang.frames import normalize_frame
from unslang.rows import BATCH_ROWS
from unslang.sklearn import TextNormalizer
from unslang_worker.cli import main as command
from unslang_worker.files.parquet import converters  # noqa: F401  Loading it is start-up.

READERS = {"pandas": pandas.read_parquet, "polars": polars.read_parquet}


def main(source: str, kind: str) -> None:
    frame = READERS.get(kind, pyarrow.parquet.read_table)(source)
    texts = frame["text"].to_pylist() if kind in ("list", "sklearn") else []
    normalizer = Normalizer()
    normalize_frame(frame[:1], "text", normalizer)  # Start-up ends when every module is loaded.
    calls = time_calls()
    started = time.process_time()
    if kind == "list":
        # At its quickest: the results are dropped, and have no entities, which the others don't write.
        for start in range(0, len(texts), BATCH_ROWS):
            normalizer.normalize_many(texts[start : start + BATCH_ROWS], entities=False)
    elif kind == "sklearn":
        TextNormalizer(normalizer).transform(texts)
    elif kind == "parquet":
        command.main(["normalize", source, "-o", "output.parquet", "--processes", "1"])
    else:
        normalize_frame(frame, "text", normalizer, progress=False)
    print(json.dumps({"cpu": time.process_time() - started, "inside": sum(calls)}))


def time_calls() -> list[float]:
    """From now on, the list gains the CPU seconds of each call of `normalize_many`."""
    calls, normalize_many = [], Normalizer.normalize_many

    def timed(*arguments, **options):
        started = time.process_time()
        results = normalize_many(*arguments, **options)
        calls.append(time.process_time() - started)
        return results

    Normalizer.normalize_many = timed
    return calls


main(*sys.argv[1:])
