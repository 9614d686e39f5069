"""What Avro input and smaller records cost a worker, Kafka to Kafka, against JSON in and full records out.

The workers of a round run at once on the same real tweets, so that a change in the machine's load reaches
them all. They have no Redis. The registry is the tests' stand-in, which is asked once for each schema.
"""

import json
import signal
from contextlib import ExitStack, closing

from benchmarks.corpora import posts, scratch
from benchmarks.kafka_to_kafka import cpu_seconds
from benchmarks.measuring import ROUNDS, print_table
from scripts.servers import Kafka
from tests.worker.stream.harness import CLIENTS, Line
from tests.worker.stream.registry.support import avro_writer
from tests.worker.stream.stand_ins import SchemaRegistry
from unslang_worker.stream.client import size_of

SMALL = {"fields": "id,normalized"}
CASES = {
    "JSON in, full records": ("json", {}),
    "Avro in": ("avro", {}),
    "Avro in and out": ("avro", {"output_format": "avro"}),
    "`--fields id,normalized`": ("json", SMALL),
    "That, and `--no-source-headers`": ("json", SMALL | {"source_headers": "false"}),
    "`--enrich`": ("json", {"enrich": "true"}),
}


def one_round(
    broker: str, registry: str, client: str, inputs: dict[str, list[bytes]]
) -> list[tuple[float, float]]:
    """For each case, the CPU seconds and the output's bytes for a post."""
    with ExitStack() as stack:
        runs = []
        for kind, settings in CASES.values():
            line = stack.enter_context(closing(Line(broker, scratch())))
            line.settings |= {"schema_registry_url": registry} if kind == "avro" else {}
            line.send(inputs[kind][0])
            # Its session must outlast the pause in which the backlogs are written.
            runs.append(
                (line, line.start(kafka_client=client, session_timeout=120, **settings), inputs[kind])
            )
        for line, worker, _ in runs:
            line.drained(worker)
            worker.signal(signal.SIGSTOP)
        for line, _, values in runs:
            line.send(*values)
        before = [cpu_seconds(worker.process.pid) for _, worker, _ in runs]
        for _, worker, _ in runs:
            worker.signal(signal.SIGCONT)
        for line, worker, _ in runs:
            line.drained(worker)
        after = [cpu_seconds(worker.process.pid) for _, worker, _ in runs]
        found = []
        for (line, worker, values), start, end in zip(runs, before, after, strict=True):
            worker.wait_for_metric("posts_total", len(values) + 1, outcome="normalized")
            sizes = [
                size_of(None, m.value(), m.headers() or ()) - size_of(None, None, ())
                for m in line.read(line.output)
            ]
            found.append(((end - start) / len(values), sum(sizes) / len(sizes)))
        return found


def main() -> None:
    with Kafka(scratch() / "kafka") as broker, SchemaRegistry() as registry:
        tweets, write = posts("tweets"), avro_writer(registry, "tweets")
        inputs = {
            "json": [json.dumps(tweet, ensure_ascii=False).encode() for tweet in tweets],
            "avro": [write(tweet["id"], tweet["text"]) for tweet in tweets],
        }
        for client in CLIENTS:
            rounds = [one_round(broker.address, registry.url, client, inputs) for _ in range(ROUNDS)]
            best = [min(each) for each in zip(*rounds, strict=True)]
            rows = [
                [name, f"{cpu * 1e6:.1f}", f"{cpu / best[0][0]:.2f}", f"{size:.0f}"]
                for name, (cpu, size) in zip(CASES, best, strict=True)
            ]
            print_table([client, "CPU µs a post", "Of the first", "Bytes out, with headers"], rows)
