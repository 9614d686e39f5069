"""The broker is absent, killed, frozen or slow. Each test has a broker of its own."""

import signal
import time
from contextlib import ExitStack

import pytest

from scripts.servers import limit_producers
from tests.worker.stream.line import four_lines
from tests.worker.stream.messages import post
from tests.worker.stream.process import fetch
from tests.worker.stream.waiting import wait_for

pytestmark = pytest.mark.servers


@pytest.fixture
def lines(own_broker, tmp_path):
    with four_lines(own_broker.address, tmp_path, create=False, session_timeout=6) as made:
        yield made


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
