"""What a post costs here, and the cluster that follows: python -m benchmarks.sizing [RATE...]

It runs a worker as the Kafka benchmark does, and also reads Redis's CPU and the messages' sizes.
"""

import math
import sys
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import psutil

from benchmarks.corpora import scratch
from benchmarks.kafka_to_kafka import Messages, cpu_seconds, messages, running, worker_cpu
from benchmarks.measuring import ROUNDS, print_table
from scripts.servers import Kafka
from tests.worker.stream.line import Line

UTILIZATION = 0.6
"""What is left over works off a backlog."""


class Cost(NamedTuple):
    worker_seconds: float
    redis_seconds: float
    bytes_in: float
    bytes_out: float
    worker_memory: int


def measure(broker: Kafka, backlog: Messages) -> Cost:
    with running(broker, "kafka-python", "at-least-once") as run:
        line, worker, redis = run
        assert redis.process is not None
        redis_before = cpu_seconds(redis.process.pid)
        worker_seconds = worker_cpu(run, backlog)
        redis_seconds = (cpu_seconds(redis.process.pid) - redis_before) / len(backlog)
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
