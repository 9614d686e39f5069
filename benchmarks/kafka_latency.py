"""The time from the input topic to the output topic, nearly idle and at half of a worker's top rate."""

import gc
import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing

from confluent_kafka import OFFSET_BEGINNING, TopicPartition

from benchmarks.kafka_to_kafka import SETUPS, Messages, messages, running, setup_cpu
from benchmarks.measuring import print_table
from scripts.servers import Kafka
from tests.worker.stream.line import Line

IDLE_RATE = 20
SECONDS = 12
WARM_UP_SECONDS = 2


def latencies(line: Line, stream: Messages, rate: int) -> list[float]:
    """Milliseconds from each post's `produce` call to its record's arrival at a read-committed consumer."""
    stream = stream[: rate * SECONDS]
    sent_at: dict[bytes, float] = {}
    started = time.monotonic()

    def feed() -> None:
        for number, (value, key) in enumerate(stream):
            if (early := started + number / rate - time.monotonic()) > 0:
                time.sleep(max(early, 0.002))
            sent_at[key] = time.monotonic()
            line.produce(value, key)
        line.flush()

    arrived_at: dict[bytes, float] = {}
    with closing(line.consumer("read_committed")) as consumer:
        consumer.assign([TopicPartition(line.output, p, OFFSET_BEGINNING) for p in range(line.partitions)])
        threading.Thread(target=feed).start()
        while len(arrived_at) <= len(stream):  # The first post comes too.
            if time.monotonic() > started + 20 * SECONDS:
                sys.exit("the worker can't keep up with this rate")
            if first := consumer.poll(1):
                batch = [first, *consumer.consume(10_000, 0)]
                arrived_at |= dict.fromkeys([message.key() for message in batch], time.monotonic())
    measured = [key for key, when in sent_at.items() if when > started + WARM_UP_SECONDS]
    return sorted((arrived_at[key] - sent_at[key]) * 1000 for key in measured)


def latency_rows(broker: Kafka) -> Iterator[list[str]]:
    stream = messages("tenfold")
    gc.freeze()  # A pause of this process to walk them would count as the worker's latency.
    for setup in SETUPS:
        half_load = int(0.5 / setup_cpu(broker, setup, stream[:50_000]))
        for name, rate in {"nearly idle": IDLE_RATE, "half load": half_load}.items():
            with running(broker, *setup) as run:
                times = latencies(run.line, stream, rate)
            figures = [f"{times[math.ceil(share * len(times)) - 1]:.0f}" for share in (0.5, 0.99, 1)]
            yield [", ".join(setup), name, f"{rate:,}", *figures]


def show_latency(broker: Kafka) -> None:
    print_table(["Worker", "Load", "Posts a second", "Median ms", "p99 ms", "Worst ms"], latency_rows(broker))
