"""The library, from cold caches, without start-up. `long` and `noisy` are generated from the real tweets."""

import sys
from collections.abc import Iterator

from benchmarks.corpora import input_file, posts
from benchmarks.measuring import PROGRAMS, ROUNDS, floor_cpu, print_table, report
from benchmarks.peers import ekphrasis_cpu

BATCHES = {"tweets": (1, 10, 100, 1000), "long": (1,), "noisy": (1000,)}


def rows() -> Iterator[list[str]]:
    for workload, batches in BATCHES.items():
        floor, peer = floor_cpu(workload), ekphrasis_cpu(workload)
        for batch in batches:
            command = [
                sys.executable,
                str(PROGRAMS / "with_library.py"),
                str(input_file(workload)),
                str(batch),
            ]
            best = min((report(command) for _ in range(ROUNDS)), key=lambda run: run["cpu"])
            cpu = best["cpu"]
            speeds = [f"{len(posts(workload)) / cpu:,.0f}", f"{floor / cpu:.2f}", f"{peer / cpu:.1f}"]
            yield [workload, f"{batch:,}", *speeds, f"{best['median'] * 1e6:,.0f}"]


def main() -> None:
    header = ["Posts", "Batch", "Posts/CPU-s", "Of the floor", "Times ekphrasis", "Median call, µs"]
    print_table(header, rows())
