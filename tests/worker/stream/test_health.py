import socket

from prometheus_client import CollectorRegistry

from tests.worker.stream.process import fetch
from unslang_worker.stream import endpoint
from unslang_worker.stream.endpoint import serve
from unslang_worker.stream.health import Health


def test_readiness_names_the_first_thing_that_is_missing():
    health = Health(120)
    port = serve(health, CollectorRegistry(), "127.0.0.1", 0)
    for mend, reason in [
        (lambda: setattr(health, "has_dictionary", True), "dictionary"),
        (lambda: setattr(health, "kafka_up", True), "Kafka"),
        (lambda: health.set_positions({}), "consumer group"),
    ]:
        status, text = fetch(port, "/readyz")
        assert (status, reason in text, fetch(port, "/healthz")[0]) == (503, True, 200)
        mend()
    assert fetch(port, "/readyz") == (200, "ok\n")
    health.stall_timeout = 0
    assert (fetch(port, "/healthz")[0], fetch(port, "/readyz")[0], fetch(port, "/other")[0]) == (
        503,
        503,
        404,
    )


def test_a_worker_stays_ready_through_a_rebalance_but_not_outside_the_group_for_long(monkeypatch):
    health = Health(120)
    health.has_dictionary = health.kafka_up = True
    health.set_positions({0: None})
    health.set_positions(None)
    assert (health.why_not_ready(), health.positions) == (None, {0: None})
    monkeypatch.setattr("unslang_worker.stream.health.REJOIN_SECONDS", -1)
    assert (health.why_not_ready(), health.positions) == ("not in the consumer group", None)


def test_a_second_worker_on_a_machine_gets_another_port(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as first:
        monkeypatch.setattr(endpoint, "DEFAULT_METRICS_PORT", first.getsockname()[1])
        port = serve(Health(120), CollectorRegistry(), "127.0.0.1", None)
    assert fetch(port, "/healthz")[0] == 200
