"""Configures librdkafka's clients, and words their failures so that an operator can mend them."""

import logging
import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from confluent_kafka import KafkaError, KafkaException, Producer

from unslang.errors import OptionError
from unslang_worker.stream.client import FETCH_WAIT_MS, METADATA_AGE_MS, Topic, transactional_id
from unslang_worker.stream.errors import ACL_ADVICE, KEY_ADVICE, Interrupted, Refused
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.tokens import Tokens, tokens_for


@contextmanager
def translated(task: str) -> Iterator[None]:
    """Turn librdkafka's errors into `Interrupted` and `Refused`."""
    try:
        yield
    except SystemError as failure:
        # How the binding reports a fatal error, such as being fenced, while callbacks are due.
        raise Interrupted(f"can't {task}: {failure.__cause__ or 'the client failed'}") from None
    except (KafkaException, KafkaError) as failure:  # type: ignore[misc]  # It is raised bare, too.
        error = failure if isinstance(failure, KafkaError) else failure.args[0]
        if error.name().endswith("AUTHORIZATION_FAILED"):
            raise Refused(f"can't {task}: {error.str()}; {ACL_ADVICE}") from None
        if error.code() == KafkaError._INVALID_ARG and error.str().startswith("Failed to create"):
            raise Refused(f"can't {task}: {error.str()}; check kafka_properties") from None
        advice = f"; {KEY_ADVICE}" if error.code() == KafkaError.INVALID_RECORD else ""
        raise Interrupted(f"can't {task}: {error.str()}{advice}") from None


def common_config(settings: StreamSettings) -> dict[str, Any]:
    config = {
        "bootstrap.servers": settings.brokers,
        "client.id": "unslang",
        "logger": logging.getLogger("librdkafka"),
        "allow.auto.create.topics": False,
        "enable.metrics.push": False,
        "reconnect.backoff.max.ms": 1000,
        "socket.timeout.ms": int(settings.request_timeout * 1000),
        "topic.metadata.refresh.interval.ms": METADATA_AGE_MS,
        "metadata.max.age.ms": 900_000,  # Its default, which would shrink with the interval.
        "security.protocol": settings.security_protocol,
        "ssl.ca.location": settings.kafka_ca_file,
        "ssl.certificate.location": settings.kafka_cert_file,
        "ssl.key.location": settings.kafka_key_file or settings.kafka_cert_file,
        "ssl.key.password": settings.kafka_key_password,
        "sasl.mechanism": settings.sasl_mechanism,
        "sasl.username": settings.kafka_username,
        "sasl.password": settings.kafka_password,
        "socket.nagle.disable": True,
    }
    if tokens := tokens_for(settings):
        tokens.require()
        config["oauth_cb"] = partial(_give_token, tokens, settings.oauth_extensions)
    return {name: value for name, value in config.items() if value is not None} | settings.client_properties


def _give_token(tokens: Tokens, extensions: dict[str, str], _: str) -> tuple[str, float, str, dict[str, str]]:
    """Runs on the library's own thread, which asks again after four fifths of the time that it is told.

    An expired token is given too. The library then fails to log in, and the worker waits for a new one.
    """
    now, token = time.time(), tokens.latest or tokens.require()
    return token.value, now + min(max((token.expires or math.inf) - now, 2), 30), "unslang", extensions


def check_properties(settings: StreamSettings) -> None:
    """Raises `OptionError`. The library judges each of `kafka_properties` on a client without brokers."""
    for name, value in settings.client_properties.items():
        try:
            Producer({"log_level": 0, name: value})
        except (KafkaException, TypeError, ValueError) as error:
            # The library's own words quote the value, which may be a secret.
            fault = "has no property" if "No such configuration" in str(error) else "refuses the value of"
            raise OptionError(f"librdkafka {fault} {name}; check kafka_properties") from None


def producer_config(settings: StreamSettings, outputs: Mapping[str, Topic]) -> dict[str, Any]:
    limits = [topic.max_bytes for topic in outputs.values()]
    config = common_config(settings) | {
        "enable.idempotence": True,
        "partitioner": "murmur2_random",
        "compression.type": settings.compression,
        "message.max.bytes": min(max(*limits, 1000), 1_000_000_000),
        "batch.size": max(min(*limits, 1_000_000) - 1024, 1),
        "linger.ms": 500,  # Each batch ends with a flush, which doesn't wait for this.
        "queue.buffering.max.messages": 0,  # No limit: the loop bounds what is in flight.
        "retry.backoff.ms": 5,
        "delivery.report.only.error": True,
        # After it has bootstrapped again, the library sends a transaction's offsets over a connection that
        # it has discarded, and gets no answer. A producer that fails is replaced anyway.
        "metadata.recovery.strategy": "none",
    }
    if name := transactional_id(settings):
        session_ms = int(settings.session_timeout * 1000)
        config |= {"transactional.id": name, "transaction.timeout.ms": session_ms}
        del config["socket.timeout.ms"]  # It then follows the transaction's.
    return config | settings.client_properties


def reader_config(settings: StreamSettings) -> dict[str, Any]:
    """For a consumer that is assigned its partitions. It must name a group, which it never joins."""
    config = common_config(settings) | {
        "group.id": settings.group_id,
        "enable.auto.commit": False,
        # With "error" a partition stops for good, and a truncated log is not resumed where it diverged.
        "auto.offset.reset": "earliest",
        "enable.partition.eof": True,
        "isolation.level": "read_committed",
        "check.crcs": True,
        "fetch.wait.max.ms": FETCH_WAIT_MS,
        "fetch.queue.backoff.ms": 10,
        "queued.min.messages": 5 * settings.batch_size,
        "queued.max.messages.kbytes": 16 << 10,
    }
    return config | settings.client_properties


def member_config(settings: StreamSettings, topic_count: int) -> dict[str, Any]:
    config = reader_config(settings) | {
        "group.protocol": "classic",
        # By ranges, the first member would get the first partition of every topic.
        "partition.assignment.strategy": "roundrobin,range" if topic_count > 1 else "range",
        "session.timeout.ms": int(settings.session_timeout * 1000),
        "heartbeat.interval.ms": int(settings.heartbeat_interval * 1000),
    }
    if settings.instance_id:
        config["group.instance.id"] = settings.instance_id
    return config | settings.client_properties
