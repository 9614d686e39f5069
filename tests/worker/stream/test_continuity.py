"""The input's log changes under the workers: it is cut short, recreated, compacted or widened."""

import signal
from contextlib import ExitStack, closing

import confluent_kafka as ck
import pytest
from kafka.record.memory_records import MemoryRecords

from scripts.servers import Kafka, create_topics
from tests.worker.stream.line import CLIENTS, Line, four_lines
from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for
from unslang_worker.stream.client import Position, Topic, resume_from


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Kafka(tmp_path_factory.mktemp("kafka"), properties={"log.cleaner.backoff.ms": 100}) as made:
        yield made


def segments(broker, line, partition):
    return sorted((broker.folder / "data" / f"{line.input}-{partition}").glob("*.log"))


def send(line, ids, partition=0):
    """With a new producer, since an old one remembers what the log has forgotten."""
    producer = ck.Producer(line.config | {"enable.idempotence": True})
    for id in ids:
        producer.produce(line.input, post(id), partition=partition)
    assert producer.flush(60) == 0
    return ids


def named(prefix, count):
    return [f"{prefix}-{number}" for number in range(count)]


@pytest.mark.servers
def test_a_truncated_log_is_read_on_from_where_it_diverged(broker, tmp_path):
    """Partition 0 has grown past the old end by the time that a worker sees it. Partition 1 has not."""
    with ExitStack() as stack:
        paused, restarted = [
            stack.enter_context(four_lines(broker.address, tmp_path, session_timeout=120)) for _ in range(2)
        ]
        sent, cuts, workers = {}, {}, {}
        for line in paused + restarted:
            sent[line] = send(line, named("old0", 1000), 0) + send(line, named("old1", 1000), 1)
            for partition in (0, 1):
                [segment] = segments(broker, line, partition)
                cuts[segment] = segment.stat().st_size
                sent[line] += send(line, named(f"cut{partition}", 10), partition)
            workers[line] = line.start()
        for line in paused + restarted:
            line.drained(workers[line])
            workers[line].signal(signal.SIGSTOP) if line in paused else workers[line].stop()
        broker.kill()
        for segment, size in cuts.items():
            with segment.open("r+b") as file:
                file.truncate(size)
        broker.start()
        for line in paused + restarted:
            sent[line] += send(line, named("new0", 50), 0)
            if line in paused:
                workers[line].signal(signal.SIGCONT)
            else:
                workers[line] = line.start()
        for line, worker in workers.items():
            line.drained(worker)
            sent[line] += send(line, named("new1", 5), 1)
            line.drained(worker)
            assert sorted(line.ids()) == sorted(sent[line])
            events = {(e["partition"], e["offset"], e["resumed"]) for e in worker.logged("was truncated")}
            assert events == {(0, 1010, 1000), (1, 1010, 1000)}
            assert worker.metric("input_rewinds_total", cause="truncated") >= 2


@pytest.mark.servers
def test_a_recreated_topic_is_read_from_its_start(broker, tmp_path):
    with four_lines(broker.address, tmp_path, session_timeout=120) as lines:
        workers = {line: line.start() for line in lines}
        for line, worker in workers.items():
            old = send(line, named("old", 200))
            line.drained(worker)
            worker.signal(signal.SIGSTOP)
            with line.admin() as admin:
                admin.delete_topics([line.input])
            create_topics(line.address, [line.input])
            new = send(line, named("new", 500))
        for worker in workers.values():
            worker.signal(signal.SIGCONT)
        for line, worker in workers.items():
            worker.wait_for(lambda line=line: line.committed()[0] == 500, "the new posts")
            assert line.ids() == old + new
            assert worker.logged("was deleted and created again")[0]["level"] == "error"
            assert (
                worker.metric("input_rewinds_total")
                == worker.metric("input_rewinds_total", cause="recreated")
                == 1
            )


@pytest.mark.parametrize(
    ("note", "start"),
    [
        ("here/this", Position(7, 2)),
        ("here/this\0", Position(7, 2)),
        ("", Position(7, 2)),
        ("here/deleted", None),
        ("mirror/other", Position(7)),
    ],
)
def test_a_commit_counts_unless_it_was_made_for_a_deleted_topic(note, start):
    assert resume_from(Position(7, 2), note, Topic(1, 1000, id="here/this")) == start


@pytest.mark.servers
def test_a_marker_that_compaction_has_emptied_is_passed_over(broker, tmp_path):
    def has_an_empty_marker():
        line.send(post("filler"), key=b"filler", partition=0)  # A segment is cleaned once another follows it.
        try:
            records = MemoryRecords(segments(broker, line, 0)[0].read_bytes())
        except (FileNotFoundError, IndexError):  # The cleaner is swapping it.
            return False
        return any(
            batch.is_control_batch and not batch.records_count for batch in iter(records.next_batch, None)
        )

    with closing(Line(broker.address, tmp_path)) as line:
        eager = {"segment.ms": "100", "delete.retention.ms": "0", "min.cleanable.dirty.ratio": "0.0"}
        line.configure(line.input, {"cleanup.policy": "compact", **eager})
        upstream = line.config | {"transactional.id": line.group}
        crashed = ck.Producer(upstream)
        crashed.init_transactions()
        crashed.begin_transaction()
        crashed.produce(line.input, post("aborted"), b"aborted", partition=0)
        crashed.flush()
        ck.Producer(upstream).init_transactions()
        wait_for(has_an_empty_marker, "the cleaner")
        for client in CLIENTS:
            line.send(post(client), key=client.encode(), partition=0)
            worker = line.start(kafka_client=client, group_id=f"{line.group}-{client}")
            worker.wait_for(lambda client=client: client in line.ids(), "the last post")
        assert "aborted" not in line.ids()


@pytest.mark.servers
def test_new_partitions_are_read_within_thirty_seconds_even_after_a_restart(broker, tmp_path):
    """A worker that takes back its instance id is given its partitions without a rebalance."""
    with four_lines(broker.address, tmp_path, instance_id="only") as lines:
        for worker in [line.start() for line in lines]:
            worker.ready().stop()
        workers = [line.start() for line in lines]
        for line, worker in zip(lines, workers, strict=True):
            worker.ready()
            with line.admin() as admin:
                admin.create_partitions({line.input: 5})
                wait_for(lambda: len(admin.describe_topics([line.input])[0]["partitions"]) == 5, "five")  # noqa: B023
            send(line, ["late"], partition=4)
        wait_for(lambda: all(line.ids() == ["late"] for line in lines), "the new partitions", patience=30)
