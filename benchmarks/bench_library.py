"""The library, from cold caches, without start-up. The first four workloads are of real posts."""

from collections.abc import Iterator

from benchmarks.corpora import posts
from benchmarks.measuring import BATCH, floor_cpu, library_run, print_table
from benchmarks.peers import ekphrasis_cpu

BATCHES = {"tweets": (1, 100, BATCH), "long": (1,)} | dict.fromkeys(
    ("hashtags", "slangy", "noisy", "malay", "indonesian", "tenfold"), (BATCH,)
)


def rows() -> Iterator[list[str]]:
    for workload, batches in BATCHES.items():
        floor, peer = floor_cpu(workload), ekphrasis_cpu(workload)
        for batch in batches:
            best = library_run(workload, batch)
            cpu = best["cpu"]
            speeds = [f"{len(posts(workload)) / cpu:,.0f}", f"{floor / cpu:.2f}", f"{peer / cpu:.1f}"]
            yield [workload, f"{batch:,}", *speeds, f"{best['median'] * 1e6:,.0f}"]


def main() -> None:
    header = ["Posts", "Batch", "Posts/CPU-s", "Of the floor", "Times ekphrasis", "Median call, µs"]
    print_table(header, rows())
