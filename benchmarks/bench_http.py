"""POST /v1/normalize on loopback: one client, and a fresh server for each row.

`tweets` are real; the others are generated, as benchmarks/corpora.py describes.
"""

import json
from collections.abc import Iterator
from statistics import median, quantiles

import psutil

from benchmarks.corpora import posts
from benchmarks.measuring import floor_cpu, print_table
from benchmarks.serving import empty_redis, serving

RUNS = (
    ("tweets", 1, 3_000),
    ("tweets", 100, 50_000),
    ("tweets", 1000, 50_000),
    ("long", 1, 100),
    ("payloads", 100, 10_000),
    ("noisy", 1000, 20_000),
    ("malay", 1000, 20_000),
)
"""A workload, the posts in one request, and how many are sent in all."""


def rows() -> Iterator[list[str]]:
    for workload, batch, total in RUNS:
        sent = posts(workload)
        floor = len(sent) / floor_cpu(workload)
        bodies = [json.dumps({"posts": sent[at : at + batch]}).encode() for at in range(0, total, batch)]
        with empty_redis() as settings, serving(settings) as server:
            server.seconds("GET", "/healthz")
            process = psutil.Process(server.pid)
            before = sum(process.cpu_times()[:2])
            times = [1000 * server.seconds("POST", "/v1/normalize", body) for body in bodies]
            speed = total / (sum(process.cpu_times()[:2]) - before)
        latencies = [f"{median(times):.2f}", f"{quantiles(times, n=100, method='inclusive')[-1]:.2f}"]
        yield [f"{total:,} {workload}", f"{batch:,}", *latencies, f"{speed:,.0f}", f"{speed / floor:.3f}"]


def main() -> None:
    print_table(["Posts", "In a request", "Median, ms", "p99, ms", "Posts/CPU-s", "Of the floor"], rows())
