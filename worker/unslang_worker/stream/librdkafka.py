"""The optional adapter on librdkafka, through confluent-kafka."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition

from unslang_worker.stream.client import (
    FETCH_WAIT_MS,
    Interrupted,
    Message,
    OnLoss,
    Outgoing,
    Refused,
    Replaced,
    Topic,
    transactional_id,
)
from unslang_worker.stream.connection import ACL_ADVICE
from unslang_worker.stream.settings import StreamSettings

_BY_KEY = -1


class LibrdkafkaClient:
    """Keeps the contract of `Client`."""

    def __init__(self, settings: StreamSettings, topics: Mapping[str, Topic], on_loss: OnLoss) -> None:
        self._settings, self._on_loss = settings, on_loss
        self._transactional = transactional_id(settings) is not None
        self._in_transaction = False
        self._failures: list[KafkaError] = []
        self._generation: Any = None
        self._starts: dict[int, int] = {}
        self._revocations = 0
        with self._doing("connect"):
            self._producer = Producer(_producer_config(settings, topics) | {"on_delivery": self._on_failure})
            if self._transactional:
                self._producer.init_transactions(settings.kafka_timeout)
            self._consumer = Consumer(_consumer_config(settings))
            self._consumer.subscribe([settings.input_topic], self._on_assign, self._on_revoke)

    def poll(self, timeout: float) -> list[Message]:
        with self._doing(f"read {self._settings.input_topic}"):
            # `consume` alone would wait for a full batch.
            first = self._consumer.poll(timeout)
            if first is None:
                return []
            revocations = self._revocations
            polled: list[Any] = [first, *self._consumer.consume(self._settings.batch_size - 1, 0)]
            if revocations != self._revocations:
                if self._generation is not None:
                    raise Interrupted("the group changed in the middle of a batch")
                return []  # Their next owner reads them again.
            messages = []
            for item in polled:
                if item.error():
                    raise KafkaException(item.error())
                partition, offset, timestamp = item.partition(), item.offset(), item.timestamp()[1]
                key, value = item.key(), item.value()
                try:
                    messages.append(Message(partition, offset, timestamp, key, value, item.headers() or []))
                except (SystemError, UnicodeDecodeError):
                    # For a name that is not UTF-8, the binding leaves an error set for the next call to meet.
                    messages.append(Message(partition, offset, timestamp, key, value, None))
        return messages

    def positions(self) -> dict[int, int | None] | None:
        if self._generation is None:
            return None
        with self._doing("find the consumer's position"):
            places = self._consumer.position(self._places(self._starts))
        return {p.partition: p.offset if p.offset >= 0 else self._starts[p.partition] for p in places}

    def deliver(self, messages: Mapping[str, Sequence[Outgoing]], offsets: Mapping[int, int]) -> None:
        deadline = time.monotonic() + self._settings.kafka_timeout
        if self._transactional:
            with self._doing("begin a transaction"):
                self._producer.begin_transaction()
                self._in_transaction = True
        for topic, outgoing in messages.items():
            with self._doing(f"write to {topic}"):
                self._publish(topic, outgoing, deadline)
        with self._doing("commit"):
            commits = self._places(offsets)
            if self._transactional:
                self._producer.send_offsets_to_transaction(commits, self._generation, _left(deadline))
                self._producer.commit_transaction(_left(deadline))
                self._in_transaction = False
            else:
                for place in self._consumer.commit(offsets=commits, asynchronous=False):
                    if place.error:
                        raise KafkaException(place.error)

    def close(self) -> None:
        self._producer.purge(blocking=False)
        if self._in_transaction:  # Left open, it would hold up readers until it timed out.
            with suppress(KafkaException):
                self._producer.abort_transaction(1)
        with suppress(KafkaException):
            self._consumer.close()
        del self._producer  # It refers back to this client, so its threads would wait for a collection.

    def _publish(self, topic: str, messages: Sequence[Outgoing], deadline: float) -> None:
        produce: Any = self._producer.produce
        for partition, key, value, headers in messages:
            # No callbacks, and the present time. One keyword argument would add a fifth to this call's cost.
            produce(topic, value, key, _BY_KEY if partition is None else partition, None, None, 0, headers)
        unconfirmed = self._producer.flush(_left(deadline))
        if self._failures:  # `flush` counts a failed message as done.
            raise KafkaException(self._failures[0])
        if unconfirmed:
            raise Interrupted(f"can't write to {topic}: the broker did not confirm it in time")

    def _on_failure(self, error: KafkaError, _: object) -> None:
        self._failures.append(error)

    def _on_assign(self, consumer: Consumer, places: list[TopicPartition]) -> None:
        """Choose each start here, since librdkafka would pass over expired offsets in silence."""
        timeout = self._settings.kafka_timeout
        self._starts = {}
        for place in consumer.committed(places, timeout) if places else ():
            if place.error:
                raise KafkaException(place.error)
            low, high = _watermarks(consumer, place, time.monotonic() + timeout)
            is_held = low <= place.offset <= high
            if place.offset >= 0 and not is_held:
                self._on_loss(place.partition, place.offset, low)
            self._starts[place.partition] = place.offset if is_held else low
        consumer.assign(self._places(self._starts))
        # Taken now, so that a batch is committed under the generation in which it was read.
        self._generation = consumer.consumer_group_metadata()

    def _on_revoke(self, *_: object) -> None:
        self._generation = None
        self._revocations += 1

    def _places(self, offsets: Mapping[int, int]) -> list[TopicPartition]:
        return [TopicPartition(self._settings.input_topic, *place) for place in offsets.items()]

    @contextmanager
    def _doing(self, task: str) -> Iterator[None]:
        try:
            yield
        except SystemError as failure:
            # How the binding reports a fatal error, such as being fenced, while callbacks are due.
            raise Interrupted(f"can't {task}: {failure.__cause__ or 'the client failed'}") from None
        except (KafkaException, KafkaError) as failure:  # type: ignore[misc]
            error = failure if isinstance(failure, KafkaError) else failure.args[0]
            if error.code() == KafkaError.FENCED_INSTANCE_ID or "group.instance.id" in error.str():
                raise Replaced(self._settings) from None  # It may come wrapped in a general fatal error.
            if error.name().endswith("AUTHORIZATION_FAILED"):
                raise Refused(f"can't {task}: {error.str()}; {ACL_ADVICE}") from None
            raise Interrupted(f"can't {task}: {error.str()}") from None


def _watermarks(consumer: Consumer, place: TopicPartition, deadline: float) -> tuple[int, int]:
    """Unlike the library's other calls, this one doesn't wait for a partition to get its leader."""
    while True:
        try:
            return consumer.get_watermark_offsets(place, _left(deadline))
        except (KafkaException, KafkaError):  # type: ignore[misc]  # It is raised bare, too.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
            consumer.list_topics(place.topic, _left(deadline))  # Nor does it look for a new one.


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.1)


def _common_config(settings: StreamSettings) -> dict[str, Any]:
    config = {
        "bootstrap.servers": settings.brokers,
        "client.id": "unslang",
        "logger": logging.getLogger("librdkafka"),
        "allow.auto.create.topics": False,
        "enable.metrics.push": False,
        "reconnect.backoff.max.ms": 1000,
        "security.protocol": settings.security_protocol,
        "ssl.ca.location": settings.kafka_ca_file,
        "ssl.certificate.location": settings.kafka_cert_file,
        "ssl.key.location": settings.kafka_key_file or settings.kafka_cert_file,
        "ssl.key.password": settings.kafka_key_password,
        "sasl.mechanism": settings.kafka_sasl_mechanism,
        "sasl.username": settings.kafka_username,
        "sasl.password": settings.kafka_password,
        "socket.nagle.disable": True,
    }
    return {name: value for name, value in config.items() if value is not None}


def _producer_config(settings: StreamSettings, topics: Mapping[str, Topic]) -> dict[str, Any]:
    limits = [topics[name].max_bytes for name in (settings.output_topic, settings.dead_letter_topic)]
    config = _common_config(settings) | {
        "enable.idempotence": True,
        "partitioner": "murmur2_random",
        "compression.type": settings.compression,
        "message.max.bytes": min(max(*limits, 1000), 1_000_000_000),
        "batch.size": max(min(*limits, 1_000_000) - 1024, 1),
        "linger.ms": 500,  # Each batch ends with a flush, which doesn't wait for this.
        "queue.buffering.max.messages": 0,  # No limit: the loop bounds what is in flight.
        "retry.backoff.ms": 5,
        "delivery.report.only.error": True,
    }
    if name := transactional_id(settings):
        config |= {"transactional.id": name, "transaction.timeout.ms": int(settings.session_timeout * 1000)}
    return config


def _consumer_config(settings: StreamSettings) -> dict[str, Any]:
    config = _common_config(settings) | {
        "group.id": settings.group_id,
        "group.protocol": "classic",
        "partition.assignment.strategy": "range",
        "enable.auto.commit": False,
        "auto.offset.reset": "error",
        "isolation.level": "read_committed",
        "check.crcs": True,
        "session.timeout.ms": int(settings.session_timeout * 1000),
        "heartbeat.interval.ms": int(settings.heartbeat_interval * 1000),
        "socket.timeout.ms": int(settings.kafka_timeout * 1000),
        "fetch.wait.max.ms": FETCH_WAIT_MS,
        "fetch.queue.backoff.ms": 10,
        "queued.min.messages": 5 * settings.batch_size,
        "queued.max.messages.kbytes": 16 << 10,
    }
    if settings.instance_id:
        config["group.instance.id"] = settings.instance_id
    return config
