"""`Client` on librdkafka.

The binding keeps the state of the call in progress in a slot, and a callback that finds the slot empty
aborts the process (an assertion in `CallState_get`). Calls that serve callbacks, and `list_topics`, empty it
as they end, so no callback may make one. The garbage collector deletes the slot of a handle in a reference
cycle before it destroys the handle, so no callback may refer to a handle, or to this client.
"""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, Producer, TopicPartition

from unslang_worker.stream.backends.librdkafka.assignment import Assignment
from unslang_worker.stream.backends.librdkafka.connection import member_config, producer_config, translated
from unslang_worker.stream.client import (
    Message,
    OnJump,
    OnThrottle,
    Outgoing,
    Place,
    Position,
    Topics,
    transactional_id,
)
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.threads import in_background

_BY_KEY = -1


class LibrdkafkaClient:
    def __init__(
        self, settings: StreamSettings, topics: Topics, on_jump: OnJump, on_throttle: OnThrottle
    ) -> None:
        self._settings, self._inputs = settings, list(topics.inputs)
        self._transactional = transactional_id(settings) is not None
        self._in_transaction = False
        self._assignment = assignment = Assignment(settings, topics.inputs, on_jump)
        failures: list[KafkaError] = []
        self._failures = failures
        callbacks = {
            "on_delivery": lambda error, _: failures.append(error),
            "throttle_cb": lambda event: on_throttle(event.throttle_time) if event.throttle_time else None,
        }
        with translated("connect"):
            self._producer = Producer(producer_config(settings, topics.outputs) | callbacks)
            try:
                if self._transactional:
                    self._producer.init_transactions(settings.kafka_timeout)
                self._consumer = Consumer(member_config(settings, len(topics.inputs)))
            except BaseException:
                del self._producer  # See `close`.
                raise
            self._consumer.subscribe(self._inputs, assignment.on_assign, assignment.on_revoke)

    def poll(self, timeout: float, limit: int) -> list[Message]:
        with translated(f"read {', '.join(self._inputs)}"):
            # `consume` alone would wait for a full batch.
            first = self._consumer.poll(timeout)
            if first is None:
                return []
            changes = self._assignment.changes
            items = [first, *self._consumer.consume(limit - 1, 0)]
            if changes == self._assignment.changes:
                return self._assignment.follow(self._consumer, items)
            if self._assignment.generation is not None:
                raise Interrupted("the group changed in the middle of a batch")
            return []  # Their next owner reads them again.

    def positions(self) -> dict[Place, Position | None] | None:
        with translated("find the consumer's position"):
            return None if self._assignment.generation is None else self._assignment.positions(self._consumer)

    def deliver(
        self, messages: Mapping[str, Sequence[Outgoing]], positions: Mapping[Place, Position]
    ) -> None:
        deadline = time.monotonic() + self._settings.kafka_timeout
        if self._transactional:
            with translated("begin a transaction"):
                self._producer.begin_transaction()
                self._in_transaction = True
        for topic, outgoing in messages.items():
            with translated(f"write to {topic}"):
                self._publish(topic, outgoing, deadline)
        with translated("commit"):
            commits = [self._assignment.place(place, at) for place, at in positions.items()]
            if self._transactional:
                self._add_to_transaction(commits, min(_left(deadline), self._settings.session_timeout))
                self._producer.commit_transaction(_left(deadline))
                self._in_transaction = False
            else:
                for place in self._consumer.commit(offsets=commits, asynchronous=False):
                    if place.error:
                        raise KafkaException(place.error)

    def member_ids(self) -> set[str]:
        self._assignment.note_member_id(self._consumer)
        return self._assignment.member_ids

    def close(self) -> None:
        with suppress(KafkaException):
            self._producer.purge(blocking=False)
            if self._in_transaction:  # Left open, it would hold up readers until it timed out.
                self._producer.abort_transaction(1)
        with suppress(KafkaException, SystemError):
            self._consumer.close()
        # Its own `close` waits for the broker without end. A traceback may keep this client in a cycle.
        del self._producer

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

    def _add_to_transaction(self, commits: list[TopicPartition], timeout: float) -> None:
        """The library ignores the timeout while it waits for a coordinator that has left the cluster."""
        send = partial(
            self._producer.send_offsets_to_transaction, commits, self._assignment.generation, timeout
        )
        try:
            in_background("offsets", send).result(timeout)
        except TimeoutError:
            raise Interrupted("can't commit: the group's coordinator did not answer in time") from None


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.1)
