"""What /healthz and /readyz say."""

import time

from unslang_worker.stream.client import Place, Position

REJOIN_SECONDS = 30
"""A worker that is outside the group for less than this is only rebalancing or reconnecting."""


class Health:
    """Each field has one writer, so there is no lock."""

    def __init__(self, stall_timeout: float) -> None:
        self.stall_timeout = stall_timeout
        self.has_dictionary = False
        self.kafka_up = False
        self.waits_for_registry = False
        self.stopping = False
        self._positions: dict[Place, Position | None] | None = None
        self._left_group_at: float | None = None
        self.beat()

    @property
    def positions(self) -> dict[Place, Position | None] | None:
        """In each partition held. None before joining the consumer group, or long after leaving it."""
        left_at = self._left_group_at
        return None if left_at and time.monotonic() - left_at > REJOIN_SECONDS else self._positions

    def set_positions(self, positions: dict[Place, Position | None] | None) -> None:
        if positions is not None:
            self._positions, self._left_group_at = positions, None
        elif self._left_group_at is None:
            self._left_group_at = time.monotonic()

    def beat(self) -> None:
        """The loop is turning. Waiting for a server counts: a restart would not bring that back."""
        self._last_beat = time.monotonic()

    def stalled_for(self) -> float:
        return time.monotonic() - self._last_beat

    def why_unhealthy(self) -> str | None:
        if self.stalled_for() > self.stall_timeout:
            return f"the loop has made no progress for {self.stalled_for():.0f} seconds"
        return None

    def why_not_ready(self) -> str | None:
        if self.stopping:
            return "stopping"
        if not self.has_dictionary:
            return "waiting for the dictionary from Redis"
        if self.waits_for_registry:
            return "waiting for the Schema Registry"
        if not self.kafka_up:
            return "waiting for Kafka and the input topic"
        if self.positions is None:
            return "not in the consumer group"
        return self.why_unhealthy()
