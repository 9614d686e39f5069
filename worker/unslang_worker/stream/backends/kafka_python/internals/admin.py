"""An admin client that does not wait long for a frozen broker."""

from collections.abc import Sequence
from typing import Any

from kafka import KafkaAdminClient

from unslang_worker.stream.cluster import ANSWER_SECONDS


class PromptAdmin(KafkaAdminClient):  # type: ignore[misc]
    """Every call ends within `ANSWER_SECONDS`. The next avoids a broker that still owes an answer."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._manager.run = self._run_promptly

    def metadata(self, topics: Sequence[str]) -> Any:
        """The whole answer, of which `describe_topics` leaves out the cluster's id."""
        return self._run_promptly(self._get_cluster_metadata, list(topics))

    def _run_promptly(self, coroutine: Any, *args: Any) -> Any:
        outcome = self._manager.call_soon(coroutine, *args)
        return self._net.run(self._manager.wait_for, outcome, ANSWER_SECONDS * 1000)
