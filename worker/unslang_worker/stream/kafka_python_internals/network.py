"""The connections under each of kafka-python's clients."""

from typing import Any

from kafka.errors import KafkaConnectionError, SaslAuthenticationFailedError
from kafka.net.compat import KafkaNetClient


class Network(KafkaNetClient):  # type: ignore[misc]
    """A client's connections. It never creates a topic, and remembers why the first ones failed."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        # The clients accept this option, but never hand it to the part that asks for metadata.
        self.cluster.config["allow_auto_create_topics"] = False
        self.bootstrap_failures: list[Exception] = []
        self._get_connection = self._manager.get_connection
        self._manager.get_connection = self._get_watched_connection

    def _get_watched_connection(self, *args: Any, **options: Any) -> Any:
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
