"""Loads the backend that the settings name, and no other."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from unslang.errors import OptionError
from unslang_worker.stream.backends.kafka_python.compatibility import check_library
from unslang_worker.stream.client import Client, OnJump, OnThrottle, Topics
from unslang_worker.stream.cluster import Cluster
from unslang_worker.stream.settings import StreamSettings


class Backend(NamedTuple):
    cluster: Callable[[StreamSettings], Cluster]
    client: Callable[[StreamSettings, Topics, OnJump, OnThrottle], Client]


def choose_backend(settings: StreamSettings) -> Backend:
    """Raises `OptionError` if its library is missing or of another version, or refuses a property."""
    if settings.kafka_client == "kafka-python":
        check_library()
        from unslang_worker.stream.backends.kafka_python.client import KafkaPythonClient
        from unslang_worker.stream.backends.kafka_python.cluster import KafkaPythonCluster
        from unslang_worker.stream.backends.kafka_python.connection import further_options

        further_options(settings)
        return Backend(KafkaPythonCluster, KafkaPythonClient)
    if find_spec("confluent_kafka") is None:
        raise OptionError("librdkafka is an extra: run `pip install '.[librdkafka]'` in the project's folder")
    from unslang_worker.stream.backends.librdkafka.client import LibrdkafkaClient
    from unslang_worker.stream.backends.librdkafka.cluster import LibrdkafkaCluster
    from unslang_worker.stream.backends.librdkafka.connection import check_properties

    check_properties(settings)
    return Backend(LibrdkafkaCluster, LibrdkafkaClient)
