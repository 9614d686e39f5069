import socket

from prometheus_client import CollectorRegistry

from tests.worker.stream.harness import fetch
from unslang_worker.health import Health
from unslang_worker.stream import endpoint
from unslang_worker.stream.endpoint import serve


def test_readiness_names_the_first_thing_that_is_missing():
    health = Health(120)
    port = serve(health, CollectorRegistry(), "127.0.0.1", 0)
    for field, value, reason in [
        ("has_dictionary", True, "dictionary"),
        ("kafka_up", True, "Kafka"),
        ("positions", {}, "consumer group"),
    ]:
        status, text = fetch(port, "/readyz")
        assert (status, reason in text, fetch(port, "/healthz")[0]) == (503, True, 200)
        setattr(health, field, value)
    assert fetch(port, "/readyz") == (200, "ok\n")
    health.stall_timeout = 0
    assert (fetch(port, "/healthz")[0], fetch(port, "/readyz")[0], fetch(port, "/other")[0]) == (
        503,
        503,
        404,
    )


def test_a_second_worker_on_a_machine_gets_another_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as first:
        monkeypatch.setattr(endpoint, "DEFAULT_METRICS_PORT", first.getsockname()[1])
        port = serve(Health(120), CollectorRegistry(), "127.0.0.1", None)
    assert fetch(port, "/healthz")[0] == 200
