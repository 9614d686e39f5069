"""Kafka to Kafka through a real broker, with Redis and every default feature on.

For some parts only: python -m benchmarks.bench_kafka [cpu] [payloads] [latency]
"""

import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing

from benchmarks.corpora import scratch
from benchmarks.kafka_latency import show_latency
from benchmarks.kafka_to_kafka import SETUPS, Messages, backlog_cpu, messages, setup_cpu
from benchmarks.measuring import PROGRAMS, ROUNDS, print_table
from benchmarks.peers import EKPHRASIS, peer_python
from scripts.servers import Kafka, die_with_parent
from tests.worker.stream.line import Line
from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for

QUIX = (*EKPHRASIS, "quixstreams==3.28.1")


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
        [quix_cpu(broker, backlog), *(setup_cpu(broker, setup, backlog) for setup in SETUPS)]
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


def main(parts: Sequence[str] = ("cpu", "latency")) -> None:
    with Kafka(scratch() / "kafka") as broker:
        if "cpu" in parts:
            compare_cpu(broker, "tweets")
        if "payloads" in parts:
            compare_cpu(broker, "payloads")
        if "latency" in parts:
            show_latency(broker)


if __name__ == "__main__":
    main(sys.argv[1:] or ("cpu", "payloads", "latency"))
