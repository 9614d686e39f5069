"""Workers are killed or stopped while a verifier counts: nothing is lost, and order is kept."""

import random
import time

import pytest

pytestmark = pytest.mark.servers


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


def test_sigterm_when_idle_or_busy_finishes_the_batch_and_repeats_nothing(line, client, exactly_once):
    line.start().ready().stop()
    line.send_mixture(20_000)
    line.flush()
    line.start(batch_size=50).working().stop()
    assert 0 < sum(line.committed().values()) < 20_000
    line.verify(exactly_once=True)
