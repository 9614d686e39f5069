"""Workers pause, come, go and meet unusable topics while a verifier counts."""

import signal

import confluent_kafka as ck
import pytest
from kafka import TopicPartition

from tests.worker.stream.line import CLIENTS
from tests.worker.stream.messages import post
from tests.worker.stream.process import samples
from tests.worker.stream.waiting import wait_for

pytestmark = pytest.mark.servers


def test_a_worker_paused_past_its_session_spoils_nothing_when_it_resumes(line, client, exactly_once):
    line.settings |= {"session_timeout": 3}
    line.send_mixture(5000)
    with line.load():
        sleeper = line.start(batch_size=100, linger=0).working()
        sleeper.signal(signal.SIGSTOP)
        successor = line.start()
        successor.wait_for_metric("assigned_partitions", 4)
        successor.working()
        sleeper.signal(signal.SIGCONT)
        successor.wait_for_metric("assigned_partitions", 2)
        sleeper.wait_for_metric("assigned_partitions", 2)
        sleeper.working()
    line.finish(successor)


def test_a_successor_with_the_same_instance_id_fences_a_paused_worker(line, client, exactly_once):
    line.settings |= {"instance_id": "stable", "session_timeout": 300}  # So no timeout hands it over.
    line.send_mixture(5000)
    with line.load():
        predecessor = line.start(batch_size=100, linger=0).working()
        predecessor.signal(signal.SIGSTOP)
        successor = line.start().working()
        predecessor.signal(signal.SIGCONT)
        assert predecessor.exit_status() == 2
        assert predecessor.logged("another worker has taken the instance id 'stable'")
    line.finish(successor)


def test_an_idle_worker_learns_that_it_was_replaced(line, client):
    predecessor = line.start(instance_id="stable").ready()
    line.start(instance_id="stable").ready()
    assert predecessor.exit_status() == 2
    assert predecessor.logged("another worker has taken the instance id")


def test_scaling_from_one_to_three_to_one_under_load(line, client, exactly_once):
    def lag_series(worker):
        return len(samples(worker.port, "unslang_consumer_lag"))

    with line.load():
        first = line.start().working()
        first.wait_for(lambda: lag_series(first) == 4, "four lag series")
        workers = [first, line.start(), line.start()]
        first.wait_for(lambda: sorted(map(lag_series, workers)) == [1, 1, 2], "lag to follow the partitions")
        for worker in workers:
            worker.working()
        first.stop()
        workers[1].stop()
        workers[2].wait_for_metric("assigned_partitions", 4)
    line.finish(workers[2])


def test_both_clients_can_share_a_group_during_a_changeover(line):
    line.settings["delivery"] = "exactly-once"
    with line.load():
        old, new = [line.start(kafka_client=client) for client in CLIENTS]
        for worker in (old, new):
            worker.wait_for_metric("assigned_partitions", 2)
            worker.working()
        old.stop()
    line.finish(new)


def test_aborted_upstream_posts_never_come_out_and_leave_no_lag(line, client, exactly_once):
    upstream = ck.Producer(line.config | {"transactional.id": f"{line.group}-upstream"})
    upstream.init_transactions()
    worker = line.start()
    for batch in range(6):
        upstream.begin_transaction()
        for number in range(20):
            upstream.produce(line.input, post(f"{batch}-{number}"), partition=number % 4)
        upstream.flush()
        upstream.abort_transaction() if batch % 2 else upstream.commit_transaction()
    wait_for(lambda: sum(line.ends(line.input).values()) == 6 * 24, "the last markers")
    line.finish(worker)
    assert {record["id"][0] for record in line.records()} == {"0", "2", "4"}
    worker.wait_for_metric("consumer_lag", 0)


def test_an_unwritable_dead_letter_topic_stops_the_worker_with_nothing_lost(line, client, exactly_once):
    line.configure(line.dead, {"segment.bytes": str(1 << 20), "max.message.bytes": str(3 << 20)})
    line.configure(line.input, {"max.message.bytes": str(3 << 20)})
    line.send(post(1), b"junk" * 300_000, post(2), partition=0)  # No segment can hold its letter.
    worker = line.start()
    assert worker.exit_status() == 2
    assert worker.logged(f"can't write to {line.dead}")[-1]["level"] == "error"
    assert line.committed()[0] <= 1
    line.configure(line.dead, {"segment.bytes": str(3 << 20)})
    line.drained(line.start())
    line.verify(exactly_once=True)


def test_a_missing_topic_is_named_and_not_created(line):
    worker = line.start(dead_letter_topic=f"{line.dead}-typo", kafka_timeout=2)
    assert worker.exit_status() == 2
    assert worker.logged(f"Kafka has no topic {line.dead}-typo")
    with line.admin() as admin:
        assert f"{line.dead}-typo" not in admin.list_topics()


def test_offsets_that_expire_under_a_running_worker_are_logged_and_counted(line, client):
    line.send(*[post(number) for number in range(10)], partition=0)
    worker = line.start(session_timeout=60)
    line.drained(worker)
    worker.signal(signal.SIGSTOP)
    # More than the one fetch that the worker may have left waiting at the broker.
    line.send(*[post(number, "word " * 2000) for number in range(10, 410)], partition=0)
    with line.admin() as admin:
        admin.delete_records({TopicPartition(line.input, 0): 400})
    worker.signal(signal.SIGCONT)
    line.drained(worker)
    lost = 410 - len(line.records())
    assert lost > 0
    assert worker.metric("offsets_lost_total") == lost
    assert worker.logged(f"{lost} offsets expired unread")[0]["level"] == "error"
