"""Kill things while a verifier counts. Each test ends with `Line.verify`: nothing lost, and order kept."""

import random
import signal
import time
from contextlib import ExitStack

import confluent_kafka as ck
import pytest
from kafka import TopicPartition

from scripts.servers import limit_producers
from tests.worker.stream.line import CLIENTS, four_lines
from tests.worker.stream.messages import post
from tests.worker.stream.process import fetch, samples
from tests.worker.stream.waiting import wait_for

pytestmark = pytest.mark.servers


@pytest.fixture
def lines(own_broker, tmp_path):
    with four_lines(own_broker.address, tmp_path, create=False, session_timeout=6) as made:
        yield made


def test_twenty_kills_at_random_moments_lose_nothing(line, client, exactly_once):
    moments = random.Random()
    # Small batches and no pause keep a delivery in progress at nearly every moment.
    settings = {"instance_id": "only", "batch_size": 25, "linger": 0}
    for _ in range(20):
        line.send_mixture(max(1500 - (line.sent - sum(line.committed().values())), 0))
        line.flush()
        worker = line.start(**settings).working()
        time.sleep(moments.uniform(0, 0.05))
        worker.kill()
    line.finish(line.start(instance_id="only"))


def test_a_kill_without_an_instance_id_loses_nothing(line, client):
    line.settings |= {"delivery": "exactly-once", "session_timeout": 3}
    line.send_mixture(5000)
    line.flush()
    line.start(batch_size=25, linger=0).working().kill()
    line.finish(line.start())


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


def test_workers_wait_for_an_absent_broker_and_outlast_its_kill(own_broker, lines):
    workers = [line.start(kafka_timeout=15) for line in lines]
    for worker in workers:
        worker.wait_for(lambda w=worker: w.logged("can't reach Kafka"), "its complaint")
        assert (worker.get("/healthz")[0], worker.get("/readyz")[0]) == (200, 503)
    own_broker.start()
    for line in lines:
        line.create()
    with ExitStack() as loads:
        for line, worker in zip(lines, workers, strict=True):
            loads.enter_context(line.load(250))
            worker.working()
        own_broker.kill()
        for worker in workers:
            worker.wait_for_metric("kafka_up", 0)
            assert (worker.get("/healthz")[0], worker.get("/readyz")[0]) == (200, 503)
        own_broker.start()
        for worker in workers:
            worker.ready().working()
    for line, worker in zip(lines, workers, strict=True):
        line.finish(worker)


def test_workers_with_instance_ids_outlast_a_broker_that_freezes_for_longer_than_their_session(
    own_broker, tmp_path
):
    own_broker.start()
    with four_lines(own_broker.address, tmp_path, instance_id="only", session_timeout=4) as lines:
        for line in lines:
            line.send_mixture(4000)
            line.flush()
        # Small batches and no pause keep a delivery in progress at nearly every moment.
        workers = [line.start(batch_size=5, linger=0) for line in lines]
        for worker in workers:
            worker.wait_for(lambda w=worker: w.metric("posts_total"), "a batch")
        own_broker.freeze()
        time.sleep(6)  # The fault itself: longer than the workers' sessions, and as long as the broker's own.
        own_broker.thaw()
        for line, worker in zip(lines, workers, strict=True):
            line.finish(worker)


def test_batches_shrink_to_fit_a_producer_quota_and_the_log_names_it(own_broker, tmp_path):
    own_broker.start()
    limit_producers(own_broker.address, "unslang", 100_000)  # For all four together.
    with four_lines(own_broker.address, tmp_path) as lines:
        for line in lines:
            line.send(*[post(number, "u r gr8 " * 2) for number in range(3000)])
        workers = [line.start() for line in lines]
        for worker in workers:
            worker.wait_for(lambda w=worker: w.logged("producer_byte_rate"), "its complaint")
        for worker in workers:
            worker.working()
            assert worker.metric("kafka_throttled_seconds_total") > 0
        limit_producers(own_broker.address, "unslang", 1e9)
        for line, worker in zip(lines, workers, strict=True):
            line.finish(worker)


def test_sigterm_ends_a_disconnected_worker_within_ten_seconds(own_broker, lines):
    own_broker.start()
    for line in lines:
        line.create()
        line.send_mixture(5000)
        line.flush()
    workers = [line.start(instance_id="only", batch_size=5, linger=0) for line in lines]
    for worker in workers:
        worker.working()
    own_broker.freeze()  # Worse than a kill: no connection is ever closed.
    workers.append(lines[0].start())
    assert workers[-1].port
    deadline = time.monotonic() + 10
    for worker in workers:
        worker.signal(signal.SIGTERM)
    assert [worker.process.wait(deadline - time.monotonic()) for worker in workers] == [0] * 5
    own_broker.thaw()
    successors = [line.start(instance_id="only") for line in lines]
    for line, worker in zip(lines, successors, strict=True):
        line.finish(worker)


def test_a_stuck_loop_fails_its_health_check_and_exits(own_broker, lines):
    own_broker.start()
    stuck = lines[1::2]
    for line in stuck:
        line.create()
        line.send_mixture(20_000)
        line.flush()
    # With these settings a frozen broker holds one call for longer than the watchdog allows.
    timeouts = {"stall_timeout": 8, "kafka_timeout": 200, "session_timeout": 200}
    workers = [line.start(batch_size=5, linger=0, **timeouts) for line in stuck]
    ports = [worker.working().port for worker in workers]
    own_broker.freeze()
    for port in ports:
        wait_for(lambda p=port: fetch(p, "/healthz")[0] == 503, "the health check to fail")
    for worker in workers:
        assert worker.exit_status() == 1
        assert worker.logged("no progress")


def test_sigterm_when_idle_or_busy_finishes_the_batch_and_repeats_nothing(line, client, exactly_once):
    line.start().ready().stop()
    line.send_mixture(20_000)
    line.flush()
    line.start(batch_size=50).working().stop()
    assert 0 < sum(line.committed().values()) < 20_000
    line.verify(exactly_once=True)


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
