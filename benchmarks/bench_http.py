"""POST /v1/normalize on loopback: one client, real tweets, a fresh server for each row."""

import json
from collections.abc import Iterator
from statistics import median, quantiles

import psutil

from benchmarks.corpora import posts
from benchmarks.measuring import floor_cpu, print_table
from benchmarks.serving import empty_redis, serving

POSTS_BY_BATCH = {1: 3_000, 100: 50_000, 1000: 50_000}


def rows() -> Iterator[list[str]]:
    tweets = posts("tweets")
    floor = len(tweets) / floor_cpu("tweets")
    for batch, total in POSTS_BY_BATCH.items():
        bodies = [json.dumps({"posts": tweets[at : at + batch]}).encode() for at in range(0, total, batch)]
        with empty_redis() as settings, serving(settings) as server:
            server.seconds("GET", "/healthz")
            process = psutil.Process(server.pid)
            before = sum(process.cpu_times()[:2])
            times = [1000 * server.seconds("POST", "/v1/normalize", body) for body in bodies]
            speed = total / (sum(process.cpu_times()[:2]) - before)
        latencies = [f"{median(times):.2f}", f"{quantiles(times, n=100, method='inclusive')[-1]:.2f}"]
        yield [f"{batch:,}", *latencies, f"{speed:,.0f}", f"{speed / floor:.3f}"]


def main() -> None:
    print_table(["Posts a request", "Median, ms", "p99, ms", "Posts/CPU-s", "Of the floor"], rows())
