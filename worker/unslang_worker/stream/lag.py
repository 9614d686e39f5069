"""Asks where the input ends, on a thread of its own, so that lag stays true while the loop is held up."""

import logging
import threading
from contextlib import closing

from unslang.errors import UnslangError
from unslang_worker.health import Health
from unslang_worker.metrics import Metrics
from unslang_worker.stream.reader import TopicReader
from unslang_worker.stream.settings import StreamSettings

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 1.0


def watch_lag(settings: StreamSettings, metrics: Metrics, health: Health, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            with closing(TopicReader(settings, settings.input_topic)) as reader:
                while not stopping.is_set():
                    # Holding no partition, it asks about the first, to learn whether Kafka answers.
                    ends = reader.ends(health.positions or [0])
                    health.kafka_up = True
                    positions = (health.positions or {}).items()
                    lags = {p: max(ends[p] - at, 0) for p, at in positions if at is not None and p in ends}
                    metrics.show_lag(settings.input_topic, lags)
                    stopping.wait(INTERVAL_SECONDS)
        except UnslangError as error:
            if health.kafka_up:
                log.warning("%s", error)
            health.kafka_up = False
            metrics.show_lag(settings.input_topic, {})
            stopping.wait(INTERVAL_SECONDS)
