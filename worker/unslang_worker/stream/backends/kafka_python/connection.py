"""Opens kafka-python's clients, and words their failures so that an operator can mend them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from kafka import errors

from unslang_worker.stream.backends.kafka_python.internals.network import Network
from unslang_worker.stream.client import METADATA_AGE_MS
from unslang_worker.stream.cluster import CONNECT_SECONDS
from unslang_worker.stream.errors import (
    ACL_ADVICE,
    KEY_ADVICE,
    Interrupted,
    Refused,
    login_refused,
    why_unreachable,
)
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.tls import tls_context

Connected = TypeVar("Connected")


def connect(kind: Callable[..., Connected], settings: StreamSettings, **options: Any) -> Connected:
    """A consumer, producer or admin client that has reached a broker. Call it inside `translated`."""
    networks: list[Network] = []

    def open_network(**config: Any) -> Network:
        networks.append(Network(**config))
        return networks[-1]

    servers = settings.brokers.split(",")
    try:
        return kind(
            bootstrap_servers=servers,
            client_id="unslang",
            bootstrap_timeout_ms=min(len(servers), 3) * CONNECT_SECONDS * 1000,
            request_timeout_ms=int(settings.request_timeout * 1000),
            metadata_max_age_ms=METADATA_AGE_MS,
            reconnect_backoff_max_ms=1000,
            security_protocol=settings.security_protocol,
            ssl_context=tls_context(settings),
            sasl_mechanism=settings.kafka_sasl_mechanism,
            sasl_plain_username=settings.kafka_username,
            sasl_plain_password=settings.kafka_password,
            kafka_client=open_network,
            **options,
        )
    except errors.KafkaError as error:
        for network in networks:  # A constructor that fails leaves its thread and its sockets behind.
            network.close()
        if isinstance(error, errors.KafkaTimeoutError):  # Which says nothing of the cause.
            causes = networks[0].bootstrap_failures
            refusals = errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError
            logins = [str(cause) for cause in causes if isinstance(cause, refusals)]
            raise why_unreachable(settings, list(map(str, causes)), logins) from None
        raise


@contextmanager
def translated(task: str) -> Iterator[None]:
    """Turn kafka-python's errors into `Interrupted` and `Refused`."""
    try:
        yield
    except errors.SaslAuthenticationFailedError as error:
        raise login_refused(error) from None
    except errors.AuthorizationError as error:
        raise Refused(f"can't {task}: {error}; {ACL_ADVICE}") from None
    except errors.InvalidRecordError as error:
        raise Interrupted(f"can't {task}: {error}; {KEY_ADVICE}") from None
    except errors.KafkaError as error:
        raise Interrupted(f"can't {task}: {error}") from None
