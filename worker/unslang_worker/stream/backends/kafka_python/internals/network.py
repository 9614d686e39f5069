"""The connections under each of kafka-python's clients."""

import random
from itertools import cycle
from typing import Any

from kafka.errors import KafkaConnectionError, SaslAuthenticationFailedError
from kafka.net.compat import KafkaNetClient

from unslang_worker.stream.cluster import CONNECT_SECONDS


class Network(KafkaNetClient):  # type: ignore[misc]
    """A client's connections. It never creates a topic, and remembers why the first ones failed."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        # The clients accept this option, but never hand it to the part that asks for metadata.
        self.cluster.config["allow_auto_create_topics"] = False
        # The library picks a server at random each time, and would give all its time to one that is frozen.
        servers = self.cluster.bootstrap_brokers()
        in_turn = cycle(random.sample(servers, len(servers)))
        self.cluster.bootstrap_brokers = lambda: [next(in_turn)]
        self.bootstrap_failures: list[Exception] = []
        self._get_connection = self._manager.get_connection
        self._manager.get_connection = self._get_watched_connection

    def await_ready(self, *args: Any, **options: Any) -> bool:
        """The producer retries a transaction's request after `False`, but drops it after an error."""
        try:
            return bool(super().await_ready(*args, **options))
        except KafkaConnectionError:
            return False

    def _get_watched_connection(self, *args: Any, **options: Any) -> Any:
        if options.get("timeout_ms"):
            options["timeout_ms"] = min(options["timeout_ms"], CONNECT_SECONDS * 1000)
        connection = self._get_connection(*args, **options)
        if not self._manager.bootstrapped:
            connection.init_future.add_errback(self._note_failure, connection)
        return connection

    def _note_failure(self, connection: Any, error: Exception) -> None:
        # A broker hangs up as it refuses a login, and the library then drops the refusal unread.
        was_logging_in = connection.sasl_enabled and connection.broker_version_data is not None
        if was_logging_in and isinstance(error, KafkaConnectionError):
            error = SaslAuthenticationFailedError("the broker hung up")
        self.bootstrap_failures.append(error)
