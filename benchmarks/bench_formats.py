"""What Avro input and smaller records cost, against JSON in and full records out.

In Kafka, the workers of a round run at once on the same posts, so that a change in the machine's load reaches
them all. They have no Redis. The registry is the tests' stand-in, which is asked once for each schema.
For some parts only: python -m benchmarks.bench_formats [files] [kafka-python] [librdkafka]
"""

import json
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing

from benchmarks.corpora import posts, scratch
from benchmarks.kafka_to_kafka import cpu_seconds
from benchmarks.measuring import ONE_PROCESS, ROUNDS, normalize_run, print_table
from scripts.servers import Kafka
from tests.worker.stream.line import CLIENTS, Line
from tests.worker.stream.registry.support import avro_writer
from tests.worker.stream.stand_ins import SchemaRegistry
from unslang_worker.stream.client import size_of

SMALL = {"fields": "id,normalized"}
FULL, CHOSEN = "JSON in, full records", "`--fields id,normalized`"
CASES = {
    FULL: ("json", {}),
    "Avro in": ("avro", {}),
    "Avro in and out": ("avro", {"output_format": "avro"}),
    CHOSEN: ("json", SMALL),
    "That, and `--no-source-headers`": ("json", SMALL | {"source_headers": "false"}),
    "`--enrich`": ("json", {"enrich": "true"}),
}
WORKLOADS = {"tweets": list(CASES), "payloads": [FULL, CHOSEN]}


def one_round(
    broker: str, registry: str, client: str, names: Sequence[str], inputs: dict[str, list[bytes]]
) -> list[tuple[float, float]]:
    """For each case, the CPU seconds and the output's bytes for a post."""
    with ExitStack() as stack:
        runs = []
        for kind, settings in map(CASES.__getitem__, names):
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


def compare_workers(broker: Kafka, registry: SchemaRegistry, client: str, workload: str) -> None:
    names, messages, write = WORKLOADS[workload], posts(workload), avro_writer(registry, "tweets")
    inputs = {
        "json": [json.dumps(each, ensure_ascii=False).encode() for each in messages],
        "avro": [write(each["id"], each["text"]) for each in messages],
    }
    rounds = [one_round(broker.address, registry.url, client, names, inputs) for _ in range(ROUNDS)]
    best = [min(each) for each in zip(*rounds, strict=True)]
    rows = [
        [name, f"{cpu * 1e6:.1f}", f"{cpu / best[0][0]:.2f}", f"{size:,.0f}"]
        for name, (cpu, size) in zip(names, best, strict=True)
    ]
    print_table([f"{workload}, {client}", "CPU µs a post", "Of the first", "Bytes out, with headers"], rows)


def compare_files() -> None:
    rows = []
    start_up = normalize_run("one", ".jsonl")[0].cpu
    for workload in WORKLOADS:
        full, small = (
            normalize_run(workload, ".jsonl", *ONE_PROCESS, *flags)[0].cpu - start_up
            for flags in ((), ("--fields", SMALL["fields"]))
        )
        rows.append([workload, f"{full:.2f}", f"{small:.2f}", f"{small / full:.2f}"])
    print_table(["`unslang normalize`, without start-up", "Full, CPU-s", CHOSEN, "Of the full"], rows)


def main(parts: Sequence[str] = ("files", *CLIENTS)) -> None:
    if "files" in parts:
        compare_files()
    if clients := [client for client in CLIENTS if client in parts]:
        with Kafka(scratch() / "kafka") as broker, SchemaRegistry() as registry:
            for client in clients:
                for workload in WORKLOADS:
                    compare_workers(broker, registry, client, workload)


if __name__ == "__main__":
    main(sys.argv[1:] or ("files", *CLIENTS))
