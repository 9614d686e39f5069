"""Data frames, Parquet and Spark against `normalize_many`, from cold caches and without start-up.

"Own calls" compares a run with the time that it spent inside `normalize_many`, which other work
hardly disturbs. Parquet's and Spark's times include reading and writing the files. Spark's is that of the JVM
and both Python workers, and its memory is the larger worker's. A frame is in memory by nature.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.corpora import input_file, posts, scratch
from benchmarks.measuring import ONE_PROCESS, PROGRAMS, UNSLANG, print_table, report, rounds_for, usage
from tests.local_spark import local_spark
from unslang.spark import normalize_frame

WORKLOADS = ("tweets", "tenfold")
FRAMES = {"pandas": "pandas", "polars": "Polars", "arrow": "Arrow", "sklearn": "scikit-learn"}


def frame_run(workload: str, kind: str) -> dict[str, float]:
    command = [sys.executable, PROGRAMS / "with_frames.py", input_file(workload, ".parquet"), kind]
    return min((report(command) for _ in range(rounds_for(workload))), key=lambda run: run["cpu"])


def parquet_peak(workload: str) -> float:
    files = [input_file(workload, ".parquet"), "-o", scratch() / "output.parquet"]
    return usage([*UNSLANG, "normalize", *files, *ONE_PROCESS], rounds=1).megabytes


def spark_cpu() -> float:
    """Of every process below this one, and of those that they have waited for."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def workers_peak() -> float:
    workers = [
        each for each in psutil.Process().children(recursive=True) if "pyspark.daemon" in each.cmdline()
    ]
    statuses = [Path(f"/proc/{each.pid}/status").read_text() for each in workers]
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024 / 1e6


def spark_run(workload: str) -> tuple[float, float]:
    with local_spark(scratch() / "spark") as spark:

        def run(name: str, parts: int) -> None:
            # A single row group would be a single task.
            frame = spark.read.parquet(str(input_file(name, ".parquet"))).repartition(parts)
            normalize_frame(frame, "text").write.parquet(str(scratch() / "by-spark"), mode="overwrite")

        run("one", 2)
        started = spark_cpu()
        run(workload, 4)
        return spark_cpu() - started, workers_peak()


def rows(workload: str) -> Iterator[list[str]]:
    count, library = len(posts(workload)), frame_run(workload, "list")["cpu"]

    def row(name: str, cpu: float, inside: float = 0, megabytes: float = 0) -> list[str]:
        ratios = [f"{cpu / library:.2f}", f"{cpu / inside:.2f}" if inside else ""]
        return [f"{count:,}", name, f"{count / cpu:,.0f}", *ratios, f"{megabytes:.0f}" if megabytes else ""]

    yield row("normalize_many", library)
    if workload == "tweets":
        yield from (row(name, **frame_run(workload, kind)) for kind, name in FRAMES.items())
    yield row("Parquet", **frame_run(workload, "parquet"), megabytes=parquet_peak(workload))
    cpu, megabytes = spark_run(workload)
    yield row("Spark", cpu, megabytes=megabytes)


def main() -> None:
    header = [
        "Posts",
        "Through",
        "Posts/CPU-s",
        "Times normalize_many's CPU",
        "Times its own calls",
        "Peak MB",
    ]
    print_table(header, (row for workload in WORKLOADS for row in rows(workload)))
