"""Opens kafka-python's clients, and words their failures so that an operator can mend them."""

import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from kafka import errors

from unslang.errors import OptionError
from unslang_worker.stream.client import Interrupted, Refused, Replaced
from unslang_worker.stream.kafka_python_internals.network import Network
from unslang_worker.stream.settings import StreamSettings

Connected = TypeVar("Connected")

CONNECT_SECONDS = 4
ACL_ADVICE = "docs/worker.md lists the ACLs that the worker needs"
_LOGIN_ADVICE = "check kafka_username and kafka_password, and kafka_sasl_mechanism"


def connect(kind: Callable[..., Connected], settings: StreamSettings, **options: Any) -> Connected:
    """A consumer, producer or admin client that has reached a broker. Call it inside `translated`."""
    networks: list[Network] = []

    def open_network(**config: Any) -> Network:
        networks.append(Network(**config))
        return networks[-1]

    try:
        return kind(
            bootstrap_servers=settings.brokers.split(","),
            client_id="unslang",
            bootstrap_timeout_ms=CONNECT_SECONDS * 1000,
            request_timeout_ms=int(settings.kafka_timeout * 1000),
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
        if isinstance(error, errors.KafkaTimeoutError):
            raise _why_unreachable(settings, networks[0].bootstrap_failures) from None
        raise


@contextmanager
def translated(settings: StreamSettings, task: str) -> Iterator[None]:
    """Turn kafka-python's errors into `Interrupted` and `Refused`."""
    try:
        yield
    except errors.FencedInstanceIdError:
        raise Replaced(settings) from None
    except errors.SaslAuthenticationFailedError:
        raise Refused(f"Kafka refused the login; {_LOGIN_ADVICE}") from None
    except errors.AuthorizationError as error:
        raise Refused(f"can't {task}: {error}; {ACL_ADVICE}") from None
    except errors.KafkaError as error:
        raise Interrupted(f"can't {task}: {error}") from None


@cache
def tls_context(settings: StreamSettings) -> ssl.SSLContext | None:
    """Verifies the broker's certificate and name. Raises `OptionError`."""
    if not settings.uses_tls:
        return None
    ca, cert, key = settings.kafka_ca_file, settings.kafka_cert_file, settings.kafka_key_file
    try:
        context = ssl.create_default_context(cafile=ca)
        if cert:
            context.load_cert_chain(cert, key, settings.kafka_key_password or "")
    except OSError as error:
        files = ", ".join(filter(None, (ca, cert, key)))
        raise OptionError(f"can't load the PEM files for Kafka ({files}): {error}") from None
    return context


def _why_unreachable(settings: StreamSettings, causes: list[Exception]) -> Exception:
    """The library's own error is only a timeout. `causes` are those of each attempt."""
    refusals = errors.SaslAuthenticationFailedError, errors.UnsupportedSaslMechanismError
    logins = [cause for cause in causes if isinstance(cause, refusals)]
    if len(logins) > 1:  # One alone may be a broker that was just stopping.
        return Refused(f"Kafka refused the login ({logins[0]}); {_LOGIN_ADVICE}")
    for cause in causes:
        if "CERTIFICATE_VERIFY_FAILED" in str(cause):
            return Refused(f"Kafka's certificate is not trusted ({cause}); check kafka_ca_file")
    return Interrupted(
        f"can't reach Kafka at {settings.brokers} over {settings.security_protocol} "
        f"({causes[0] if causes else 'no answer'}); check that it runs, and that kafka_bootstrap_servers, "
        "kafka_tls and kafka_sasl_mechanism match its listener"
    )
