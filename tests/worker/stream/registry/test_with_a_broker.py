import json
import random
import time
from collections import Counter

import pytest

from tests.worker.stream.messages import header, post, source_of
from tests.worker.stream.registry.support import avro_reader, avro_writer, with_fields

pytestmark = pytest.mark.servers


def test_avro_from_two_topics_comes_out_once_through_kills(line, client, registry):
    other = line.add_input("other")
    line.settings |= {"input_topic": f"{line.input},{other}", "schema_registry_url": registry.url}
    line.settings |= {"delivery": "exactly-once", "instance_id": "only", "output_format": "avro"}
    writers = {
        line.input: avro_writer(registry, line.input),
        other: avro_writer(registry, other, with_fields(n="int")),
    }
    sent = []
    for _ in range(8):
        for topic, write in writers.items():
            for _ in range(1000 - sum(line.ends(topic).values()) + sum(line.committed(topic).values())):
                sent.append(str(len(sent)))
                line.produce(write(sent[-1]), topic=topic, partition=len(sent) % 4)
        line.flush()
        # Small batches and no pause keep a delivery in progress at nearly every moment.
        worker = line.start(batch_size=25, linger=0).working()
        time.sleep(random.uniform(0, 0.05))
        worker.kill()
    line.drained(line.start())
    read, output, latest = avro_reader(registry, line.output), line.read(line.output), {}
    records = [read(message.value()) for message in output]
    assert Counter(record["id"] for record in records) == Counter(sent)
    assert {record["normalized"] for record in records} == {"you are great"}
    for message in output:
        topic, (partition, offset) = header(message, "source.topic"), source_of(message)
        assert offset == latest.get((topic, partition), -1) + 1
        latest[topic, partition] = offset
    assert line.read(line.dead) == []


def test_an_unreachable_registry_makes_the_worker_wait(line, client, registry):
    def waits():
        before = worker.metric("registry_failures_total")
        # More often than any other failure may come in a row.
        worker.wait_for(lambda: worker.metric("registry_failures_total") > before + 5, "its attempts")
        assert worker.get("/readyz") == (503, "waiting for the Schema Registry\n")
        assert (worker.get("/healthz")[0], worker.metric("registry_waiting")) == (200, 1)

    first, second = avro_writer(registry, "a")(1), avro_writer(registry, "b", with_fields(n="int"))(2)
    registry.fault = "hang up"
    line.send(first, partition=0)
    worker = line.start(schema_registry_url=registry.url, delivery="exactly-once")
    worker.wait_for_metric("registry_waiting", 1)
    registry.fault = None
    line.drained(worker)
    registry.fault = 503
    line.send(first, partition=0)
    line.drained(worker)  # A schema that it knows needs no registry.
    line.send(second, post(3), partition=0)
    waits()
    registry.fault = None
    line.drained(worker)
    assert (line.ids(), line.read(line.dead)) == (["1", "1", "2", "3"], [])
    worker.ready()


def test_without_the_setting_doctor_and_the_worker_name_it_and_nothing_is_drained(line, registry):
    line.send(*map(avro_writer(registry, line.input), range(300)), partition=0)
    for name, status in (("doctor", 1), ("run", 2)):
        done = line.run(name)
        assert (done.returncode, "set --schema-registry-url" in done.stdout + done.stderr) == (status, True)
        assert "--plain-text" not in done.stdout + done.stderr
    assert line.committed()[0] == 0


def test_doctor_registers_nothing_and_digest_reads_avro_records(line, registry):
    line.settings |= {"schema_registry_url": registry.url, "output_format": "avro"}
    write = avro_writer(registry, line.input)
    line.send(*[write(number, "the council voted to close three libraries") for number in range(4)])
    done = line.run("doctor")
    assert (done.returncode, "will register" in done.stdout, len(registry.schemas)) == (0, True, 1)
    assert "the newest 4 messages can be read" in done.stdout
    line.drained(line.start())
    [topic] = json.loads(line.run("digest --json --since 1h").stdout)["topics"]
    assert sorted(topic["ids"]) == list("0123")
    registry.fault = 503
    [failure] = [row for row in line.run("doctor").stdout.splitlines() if row.startswith("FAIL")]
    assert "can't use the Schema Registry" in failure
