"""Opens kafka-python's clients, and words their failures so that an operator can mend them."""

import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from kafka import errors
from kafka.cluster import get_ip_port_afi
from kafka.net.compat import KafkaNetClient

from unslang.errors import OptionError
from unslang_worker.stream.client import Interrupted, Refused, Replaced
from unslang_worker.stream.settings import StreamSettings

Connected = TypeVar("Connected")

CONNECT_SECONDS = 4
ACL_ADVICE = "docs/worker.md lists the ACLs that the worker needs"


def connect(kind: Callable[..., Connected], settings: StreamSettings, **options: Any) -> Connected:
    """A consumer, producer or admin client that has reached a broker. Call it inside `translated`."""
    networks = []

    def open_network(**config: Any) -> Any:
        networks.append(KafkaNetClient(**config))
        # The clients accept this option, but never hand it to the part that asks for metadata.
        networks[-1].cluster.config["allow_auto_create_topics"] = False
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
            raise _why_unreachable(settings) from None
        raise


@contextmanager
def translated(settings: StreamSettings, task: str) -> Iterator[None]:
    """Turn kafka-python's errors into `Interrupted` and `Refused`."""
    try:
        yield
    except errors.FencedInstanceIdError:
        raise Replaced(settings) from None
    except errors.SaslAuthenticationFailedError:
        raise Refused("Kafka refused the login; check kafka_username and kafka_password") from None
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


def _why_unreachable(settings: StreamSettings) -> Interrupted | Refused:
    """The library reports only a timeout, so take its first steps again and see which one fails."""
    address = settings.brokers.split(",")[0]
    host, port, _ = get_ip_port_afi(address)
    advice = "check that it runs, and kafka_bootstrap_servers"
    try:
        with socket.create_connection((host, port), CONNECT_SECONDS / 2) as plain:
            if context := tls_context(settings):
                advice = "check that this port speaks TLS"
                context.wrap_socket(plain, server_hostname=host).close()
    except ssl.SSLCertVerificationError as error:
        return Refused(
            f"the certificate of {address} is not trusted ({error.verify_message}); check kafka_ca_file"
        )
    except OSError as error:
        return Interrupted(f"can't reach Kafka at {address}: {error}; {advice}")
    return Interrupted(
        f"{address} does not answer as Kafka over {settings.security_protocol}; unless it is still starting, "
        "check kafka_tls, kafka_cert_file and kafka_sasl_mechanism against its listener"
    )
