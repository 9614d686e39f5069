import os
from contextlib import closing

import pytest

from scripts.servers import Kafka, Redis
from tests.worker.stream.line import CLIENTS, DELIVERIES, Line


@pytest.fixture(autouse=True)
def show_logs(tmp_path):
    """pytest shows these when a test fails."""
    yield
    for log in sorted(tmp_path.glob("test-*.log"))[-8:]:
        print(f"--- {log.name}\n{log.read_text()[-4000:]}")


@pytest.fixture
def line(tmp_path):
    """Topics of the test's own on the shared broker."""
    address = os.environ.get("UNSLANG_KAFKA_BOOTSTRAP_SERVERS")
    if not address:
        pytest.skip("needs a broker: run under scripts/stack")
    with closing(Line(address, tmp_path)) as made:
        yield made


@pytest.fixture(params=CLIENTS)
def client(request, line):
    """Runs the test with each client."""
    line.settings["kafka_client"] = request.param
    return request.param


@pytest.fixture(params=DELIVERIES)
def exactly_once(request, line):
    """Runs the test in each delivery mode."""
    line.settings["delivery"] = request.param
    return request.param == "exactly-once"


@pytest.fixture
def own_broker(tmp_path):
    """A broker that the test may break. It is not started yet."""
    broker = Kafka(tmp_path / "kafka")
    yield broker
    broker.kill()


@pytest.fixture
def own_redis(tmp_path, line):
    """A running Redis that the test may break, and which the line's workers use."""
    with Redis(tmp_path / "redis") as redis:
        line.settings |= {"redis_url": redis.url, "store": tmp_path / "unslang.db"}
        yield redis
