"""Opens kafka-python's clients, and words their failures so that an operator can mend them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from kafka import KafkaConsumer, KafkaProducer, errors
from kafka.net.sasl.oauth import AbstractTokenProvider

from unslang.errors import OptionError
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
from unslang_worker.stream.tokens import Tokens, tokens_for

Connected = TypeVar("Connected")

_WITHOUT_DEFAULTS = {"receive_buffer_bytes": 0, "send_buffer_bytes": 0, "proxy_url": ""}
"""A value of the right type, for the options whose default is None."""


class _TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """Asked on the I/O thread, at each login and each time that a broker wants a new one."""

    def __init__(self, tokens: Tokens, extensions: dict[str, str]) -> None:
        self._tokens, self._extensions = tokens, extensions

    def token(self) -> str:
        if not (token := self._tokens.latest) or not token.is_valid:
            # A broker's refusal would stop the worker, which should wait for the token's source instead.
            raise errors.KafkaConnectionError("the token has expired")
        return token.value

    def extensions(self) -> dict[str, str]:
        return self._extensions


def further_options(settings: StreamSettings) -> dict[str, Any]:
    """`kafka_properties`, by this library's names and types. Raises `OptionError`."""
    defaults = {**KafkaProducer.DEFAULT_CONFIG, **KafkaConsumer.DEFAULT_CONFIG, **_WITHOUT_DEFAULTS}
    options = {}
    for given, value in settings.client_properties.items():
        name = given.replace(".", "_")
        kind = type(defaults.get(name))
        if kind not in (str, int, float, bool):
            raise OptionError(
                f"kafka-python takes no property {given} from kafka_properties; check its spelling, "
                "or set kafka_client to librdkafka if it is that library's"
            )
        try:
            options[name] = msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError:
            raise OptionError(f"in kafka_properties, {given} takes a value of type {kind.__name__}") from None
    return options


def connect(kind: Callable[..., Connected], settings: StreamSettings, **options: Any) -> Connected:
    """A consumer, producer or admin client that has reached a broker. Call it inside `translated`."""
    networks: list[Network] = []

    def open_network(**config: Any) -> Network:
        networks.append(Network(**config))
        return networks[-1]

    servers = settings.brokers.split(",")
    if tokens := tokens_for(settings):
        tokens.require()
    config = {
        "bootstrap_servers": servers,
        "client_id": "unslang",
        "bootstrap_timeout_ms": min(len(servers), 3) * CONNECT_SECONDS * 1000,
        "request_timeout_ms": int(settings.request_timeout * 1000),
        "metadata_max_age_ms": METADATA_AGE_MS,
        "reconnect_backoff_max_ms": 1000,
        "security_protocol": settings.security_protocol,
        "ssl_context": tls_context(settings),
        "sasl_mechanism": settings.sasl_mechanism,
        "sasl_plain_username": settings.kafka_username,
        "sasl_plain_password": settings.kafka_password,
        "sasl_oauth_token_provider": tokens and _TokenProvider(tokens, settings.oauth_extensions),
        "kafka_client": open_network,
    }
    known = kind.DEFAULT_CONFIG  # type: ignore[attr-defined]
    further = {name: value for name, value in further_options(settings).items() if name in known}
    try:
        return kind(**config | options | further)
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
    except errors.KafkaConfigurationError as error:
        raise Refused(f"can't {task}: {error}; check kafka_properties") from None
    except errors.AuthorizationError as error:
        raise Refused(f"can't {task}: {error}; {ACL_ADVICE}") from None
    except errors.InvalidRecordError as error:
        raise Interrupted(f"can't {task}: {error}; {KEY_ADVICE}") from None
    except errors.KafkaError as error:
        raise Interrupted(f"can't {task}: {error}") from None
