"""What /healthz and /readyz say."""

import time


class Health:
    """Each field has one writer, so there is no lock."""

    def __init__(self, stall_timeout: float) -> None:
        self.stall_timeout = stall_timeout
        self.has_dictionary = False
        self.kafka_up = False
        self.stopping = False
        self.positions: dict[int, int | None] | None = None
        """The next offset of each partition held. None while outside the consumer group."""
        self.beat()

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
        if not self.kafka_up:
            return "waiting for Kafka and the input topic"
        if self.positions is None:
            return "not in the consumer group"
        return self.why_unhealthy()
