"""Several input topics, a pattern, and where a new group begins."""

import json
import re
from collections import defaultdict
from types import SimpleNamespace

import confluent_kafka as ck
import pytest

from tests.worker.stream.line import CLIENTS
from tests.worker.stream.messages import header, post, source_of
from tests.worker.stream.process import samples
from tests.worker.stream.waiting import wait_for
from unslang_worker.stream.backends.kafka_python.assignor import EvenAssignor

servers = pytest.mark.servers


def lag_series(worker):
    found = samples(worker.port, "unslang_consumer_lag")
    return {(sample.labels["topic"], int(sample.labels["partition"])) for sample in found}


@servers
def test_order_headers_lag_and_replay_hold_for_each_topic(line, client):
    other = line.add_input("other", partitions=2)
    line.settings |= {"delivery": "exactly-once", "input_topic": f"{line.input},{other}"}
    for number in range(300):
        for topic in line.inputs:
            line.produce(b'{"text": "u r gr8"}', topic=topic, partition=number % 2)
    for topic in line.inputs:
        line.send(b"junk of " + topic.encode(), topic=topic, partition=1)
    worker = line.start()
    line.drained(worker)
    offsets = defaultdict(list)
    for message in line.read(line.output):
        topic, (partition, offset) = header(message, "source.topic"), source_of(message)
        assert json.loads(message.value())["id"] == f"{topic}:{partition}:{offset}"
        offsets[topic, partition].append(offset)
    assert offsets == {(topic, partition): list(range(150)) for topic in line.inputs for partition in (0, 1)}
    places = {(line.input, partition) for partition in range(4)} | {(other, 0), (other, 1)}
    worker.wait_for(lambda: lag_series(worker) == places, "a lag series for each partition")
    worker.stop()

    wrong = line.run(f"replay --dry-run --input-topic {other}")
    assert (wrong.returncode, f"a letter from {line.input}" in wrong.stderr) == (2, True)
    done = line.run(f"replay --input-topic {line.input} --input-topic {other}")
    assert done.stdout.startswith(f"Replayed 2 dead letters into {line.input}, {other}")
    for topic in line.inputs:
        junk = [(m.partition(), m.value()) for m in line.read(topic) if m.value().startswith(b"junk")]
        assert junk == [(1, b"junk of " + topic.encode())] * 2


@servers
def test_a_pattern_follows_topics_that_come_and_go_and_never_reads_the_workers_own(line, client):
    del line.settings["input_topic"]
    line.settings |= {"input_pattern": re.escape(line.group) + ".*", "session_timeout": 120}
    line.send(post("first"), b"junk")
    worker = line.start(instance_id="only")
    line.drained(worker)
    late = line.add_input("late")
    line.send(post("late"), topic=late)
    line.drained(worker)
    with line.admin() as admin:
        admin.delete_topics([line.inputs.pop(0)])
    worker.wait_for(lambda: {topic for topic, _ in lag_series(worker)} == {late}, "the deleted topic to go")
    line.send(post("last"), topic=late)
    line.drained(worker)
    assert sorted(line.ids()) == ["first", "last", "late"]
    assert len(line.read(line.dead)) == 1
    worker.ready()


@servers
def test_a_restart_under_the_same_instance_id_takes_up_a_change_of_topics(line, client):
    line.settings |= {"instance_id": "only", "session_timeout": 300}  # So no timeout makes it rebalance.
    line.add_input("second")  # From one topic to two the assignor changes, which forces a rebalance anyway.
    line.start(input_topic=",".join(line.inputs)).ready().stop()
    third = line.add_input("third")
    line.send(post("added"), topic=third)
    worker = line.start(input_topic=",".join(line.inputs))
    line.drained(worker)
    worker.stop()
    line.send(post("dropped"), topic=line.inputs.pop(0))
    line.send(post("kept"), topic=third)
    line.drained(line.start(input_topic=",".join(line.inputs)))
    assert sorted(line.ids()) == ["added", "kept"]


@servers
def test_both_clients_share_topics_of_one_partition_evenly(line):
    names = ",".join(line.add_input(name, partitions=1) for name in "abcd")
    workers = [line.start(kafka_client=client, input_topic=names) for client in CLIENTS]
    for worker in workers:
        worker.wait_for_metric("assigned_partitions", 2)


def test_members_that_read_different_topics_each_get_only_their_own():
    members = [
        SimpleNamespace(member_id=name, group_instance_id=instance, metadata=SimpleNamespace(topics=topics))
        for name, instance, topics in [("m1", None, ["a"]), ("m2", "x", ["a", "b"]), ("m3", None, ["a"])]
    ]
    cluster = SimpleNamespace(partitions_for_topic=lambda topic: {0, 1})
    shares = {name: share.partitions() for name, share in EvenAssignor.assign(cluster, members).items()}
    assert shares == {"m1": [("a", 0)], "m3": [("a", 1)], "m2": [("b", 0), ("b", 1)]}


@servers
def test_a_sound_topic_does_not_hide_one_whose_text_field_is_wrong(line):
    other = line.add_input("other")
    line.settings["input_topic"] = f"{line.input},{other}"
    line.send(*map(post, range(3000)))
    line.send(*[b'{"words": "u r gr8"}'] * 1000, topic=other)
    done = line.run("run")
    assert (done.returncode, f"the newest of {other}" in done.stderr) == (2, True)
    assert sum(line.committed(other).values()) < 400
    [failure] = [row for row in line.run("doctor").stdout.splitlines() if row.startswith("FAIL")]
    assert other in failure


@servers
def test_a_pattern_that_matches_only_the_output_is_named(line, client):
    del line.settings["input_topic"]
    done = line.run("doctor", input_pattern=re.escape(line.output))
    assert (done.returncode, "it must match a whole name" in done.stdout) == (1, True)


@servers
def test_latest_passes_over_only_what_came_before_the_group(line, client):
    line.settings |= {"start_at": "latest", "session_timeout": 6}
    line.send(post("before"), partition=0)
    first = line.start()
    first.wait_for(lambda: first.logged("begins at the end"), "its beginning")
    first.kill()
    line.send(post("while down"), partition=1)
    with line.admin() as admin:
        admin.create_partitions({line.input: 5})
        wait_for(lambda: len(admin.describe_topics([line.input])[0]["partitions"]) == 5, "five partitions")
    producer = ck.Producer(line.config)
    producer.produce(line.input, post("new partition"), partition=4)
    assert producer.flush(60) == 0
    second = line.start()
    second.wait_for_metric("posts_total", 2)
    line.drained(second)
    assert sorted(line.ids()) == ["new partition", "while down"]
