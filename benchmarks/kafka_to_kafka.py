"""CPU a post, and latency, Kafka to Kafka: python -m benchmarks.kafka_to_kafka [cpu] [payloads] [latency]

It starts a broker and a Redis of its own. Each run has a new process, new topics and an empty Redis.
"""

import json
import math
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import product

import psutil
from confluent_kafka import OFFSET_BEGINNING, TopicPartition

from benchmarks.corpora import posts, scratch
from benchmarks.measuring import PROGRAMS, ROUNDS, print_table
from benchmarks.peers import EKPHRASIS, peer_python
from scripts.servers import Kafka, Redis, die_with_parent
from tests.worker.stream.harness import CLIENTS, DELIVERIES, Line, Worker, post, wait_for

QUIX = (*EKPHRASIS, "quixstreams==3.28.1")
SETUPS = list(product(CLIENTS, DELIVERIES))
IDLE_RATE = 20
SECONDS = 12
WARM_UP_SECONDS = 2

Messages = Sequence[tuple[bytes, bytes]]


def messages(workload: str) -> Messages:
    """Values, with keys as long as a tweet's id."""
    values = [json.dumps(message, ensure_ascii=False).encode() for message in posts(workload)]
    return [(value, b"%d" % (10**18 + number)) for number, value in enumerate(values)]


@contextmanager
def running(broker: Kafka, client: str, delivery: str) -> Iterator[tuple[Line, Worker]]:
    with Redis(scratch() / "redis") as redis, closing(Line(broker.address, scratch())) as line:
        worker = line.start(kafka_client=client, delivery=delivery, redis_url=redis.url, session_timeout=45)
        line.send(post("first"))
        line.drained(worker)
        yield line, worker


def cpu_seconds(pid: int) -> float:
    return float(sum(psutil.Process(pid).cpu_times()[:2]))


def backlog_cpu(line: Line, pid: int, backlog: Messages, wait_until_done: Callable[[], object]) -> float:
    """CPU seconds a post, on all threads, of a started process that finds `backlog` waiting."""
    psutil.Process(pid).send_signal(signal.SIGSTOP)
    for value, key in backlog:
        line.produce(value, key)
    line.flush()
    before = cpu_seconds(pid)
    psutil.Process(pid).send_signal(signal.SIGCONT)
    wait_until_done()
    return (cpu_seconds(pid) - before) / len(backlog)


def our_cpu(broker: Kafka, client: str, delivery: str, backlog: Messages) -> float:
    with running(broker, client, delivery) as (line, worker):

        def wait_until_done() -> None:
            line.drained(worker)
            worker.wait_for_metric("review_buffered_posts", 0)

        cpu = backlog_cpu(line, worker.process.pid, backlog, wait_until_done)
        if worker.metric("posts_total", outcome="normalized") != len(backlog) + 1:
            sys.exit("the worker did not normalize every post")
        if dropped := worker.metric("review_dropped_total"):
            print(f"(Redis fell behind, and {dropped:,.0f} posts missed the review queue)", file=sys.stderr)
        return cpu


def quix_cpu(broker: Kafka, backlog: Messages) -> float:
    program = [peer_python("quix", QUIX), "-Wignore", PROGRAMS / "with_quix.py", broker.address]
    with closing(Line(broker.address, scratch())) as line, (scratch() / "quix.log").open("wb") as log:
        peer = subprocess.Popen(
            [*program, line.group, *line.topics[:2]],
            cwd=scratch(),
            stdout=log,
            stderr=log,
            preexec_fn=die_with_parent,
        )

        def wait_until_out(count: int) -> None:
            wait_for(lambda: sum(line.ends(line.output).values()) >= count, "Quix Streams", patience=600)

        try:
            line.send(post("first"))
            wait_until_out(1)
            return backlog_cpu(line, peer.pid, backlog, lambda: wait_until_out(len(backlog) + 1))
        finally:
            peer.kill()
            peer.wait()


def compare_cpu(broker: Kafka, workload: str) -> None:
    backlog = messages(workload)
    # In turns, so that a change in the machine's load reaches all of them.
    rounds = [
        [quix_cpu(broker, backlog), *(our_cpu(broker, *setup, backlog) for setup in SETUPS)]
        for _ in range(ROUNDS)
    ]
    best = [min(times) for times in zip(*rounds, strict=True)]
    names = ["Quix Streams with ekphrasis, at-least-once", *(", ".join(setup) for setup in SETUPS)]
    rows = [
        [name, f"{cpu * 1e6:.1f}", f"{1 / cpu:,.0f}", f"{best[0] / cpu:.2f}"]
        for name, cpu in zip(names, best, strict=True)
    ]
    print_table(
        [f"{len(backlog):,} {workload}", "CPU µs a post", "Posts a CPU-second", "Times the peer"], rows
    )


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
    for setup in SETUPS:
        half_load = int(0.5 / our_cpu(broker, *setup, stream[:50_000]))
        for name, rate in {"nearly idle": IDLE_RATE, "half load": half_load}.items():
            with running(broker, *setup) as (line, _):
                times = latencies(line, stream, rate)
            figures = [f"{times[math.ceil(share * len(times)) - 1]:.0f}" for share in (0.5, 0.99, 1)]
            yield [", ".join(setup), name, f"{rate:,}", *figures]


def main(parts: Sequence[str] = ("cpu", "latency")) -> None:
    with Kafka(scratch() / "kafka") as broker:
        if "cpu" in parts:
            compare_cpu(broker, "tweets")
        if "payloads" in parts:
            compare_cpu(broker, "payloads")
        if "latency" in parts:
            print_table(
                ["Worker", "Load", "Posts a second", "Median ms", "p99 ms", "Worst ms"], latency_rows(broker)
            )


if __name__ == "__main__":
    main(sys.argv[1:] or ("cpu", "payloads", "latency"))
