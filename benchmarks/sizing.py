"""What a post costs here, and the cluster that follows: python -m benchmarks.sizing [RATE...]

It runs a worker as the Kafka benchmark does, and also reads Redis's CPU and the messages' sizes.
"""

import math
import sys
from collections.abc import Sequence
from contextlib import closing
from statistics import fmean
from typing import NamedTuple

import psutil

from benchmarks.corpora import scratch
from benchmarks.kafka_to_kafka import Messages, backlog_cpu, cpu_seconds, messages
from benchmarks.measuring import ROUNDS, print_table
from scripts.servers import Kafka, Redis
from tests.worker.stream.harness import Line, post

UTILIZATION = 0.6
"""What is left over works off a backlog."""


class Cost(NamedTuple):
    worker_seconds: float
    redis_seconds: float
    bytes_in: float
    bytes_out: float
    worker_memory: int


def measure(broker: Kafka, backlog: Messages) -> Cost:
    with Redis(scratch() / "redis") as redis, closing(Line(broker.address, scratch())) as line:
        assert redis.process is not None
        worker = line.start(redis_url=redis.url, session_timeout=45)
        line.send(post("first"))
        line.drained(worker)

        def wait_until_done() -> None:
            line.drained(worker)
            worker.wait_for_metric("review_buffered_posts", 0)

        redis_before = cpu_seconds(redis.process.pid)
        worker_seconds = backlog_cpu(line, worker.process.pid, backlog, wait_until_done)
        redis_seconds = (cpu_seconds(redis.process.pid) - redis_before) / len(backlog)
        if worker.metric("review_dropped_total"):
            sys.exit("Redis fell behind, so its cost is unknown; run this on a quieter machine")
        memory = psutil.Process(worker.process.pid).memory_info().rss
        return Cost(
            worker_seconds, redis_seconds, mean_size(line, line.input), mean_size(line, line.output), memory
        )


def mean_size(line: Line, topic: str) -> float:
    return fmean(
        len(message.key() or b"")
        + len(message.value())
        + sum(len(k) + len(v) for k, v in message.headers() or ())
        for message in line.read(topic)
    )


def main(rates: Sequence[int]) -> None:
    with Kafka(scratch() / "kafka") as broker:
        costs = {
            name: sorted(measure(broker, messages(name)) for _ in range(ROUNDS))[ROUNDS // 2]
            for name in ("tweets", "payloads")
        }
    print_table(
        ["A post of", "Worker CPU µs", "Redis CPU µs", "Bytes in", "Bytes out", "Worker MiB"],
        [
            [name, *(f"{n:,.0f}" for n in (worker * 1e6, redis * 1e6, size_in, size_out, memory / 2**20))]
            for name, (worker, redis, size_in, size_out, memory) in costs.items()
        ],
    )
    print_table(
        ["Posts a second", "Of", "Workers", "Redis cores", "MB/s in", "MB/s out"],
        [
            [
                f"{rate:,}",
                name,
                str(math.ceil(rate * cost.worker_seconds / UTILIZATION)),
                f"{rate * cost.redis_seconds:.2f}",
                *(f"{rate * size / 1e6:,.1f}" for size in (cost.bytes_in, cost.bytes_out)),
            ]
            for rate in rates
            for name, cost in costs.items()
        ],
    )


if __name__ == "__main__":
    main([int(rate) for rate in sys.argv[1:]] or [6_000, 1_000_000])
