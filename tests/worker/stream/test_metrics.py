import time
from pathlib import Path

import pytest

from unslang_worker.metrics import table
from unslang_worker.stream.health import Health
from unslang_worker.stream.metrics import Metrics
from unslang_worker.stream.settings import StreamSettings


@pytest.fixture
def metrics():
    return Metrics(StreamSettings(), Health(120))


def test_the_manual_has_the_declared_table():
    assert table() in (Path(__file__).parents[3] / "docs" / "operating.md").read_text()


def test_latency_counts_each_message_and_copes_with_odd_timestamps(metrics):
    now = int(time.time() * 1000)
    two_minutes_old, a_day_old, from_the_future, without = now - 120_000, now - 86_400_000, now + 10**7, -1
    metrics.latency.observe_since([two_minutes_old, a_day_old, from_the_future, without])
    metrics.latency.observe_since([two_minutes_old])
    value = metrics.registry.get_sample_value
    buckets = [
        value("unslang_latency_seconds_bucket", {"le": le}) for le in ("0.005", "60.0", "300.0", "+Inf")
    ]
    assert buckets == [1, 1, 3, 4]
    assert value("unslang_latency_seconds_sum") == pytest.approx(86_400 + 240, abs=100)


def test_a_lag_series_goes_with_its_partition(metrics):
    metrics.show_lag({("in", 0): 5, ("in", 1): 7})
    metrics.show_lag({("in", 1): 2})
    value = metrics.registry.get_sample_value
    assert [value("unslang_consumer_lag", {"topic": "in", "partition": p}) for p in "01"] == [None, 2]
