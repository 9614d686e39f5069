"""A real Kafka broker and a real Redis on loopback, for `scripts/stack` and for tests that break them.

Only the standard library is used, so this works before the project is installed.
"""

from .kafka import JVM, POM, Kafka, install_kafka, three_brokers
from .process import HOST, Certificate, Server, ServerError, die_with_parent, free_port
from .protocol import create_topics, limit_producers
from .redis import Redis, Sentinel, valkey_program

__all__ = [
    "HOST",
    "JVM",
    "POM",
    "Certificate",
    "Kafka",
    "Redis",
    "Sentinel",
    "Server",
    "ServerError",
    "create_topics",
    "die_with_parent",
    "free_port",
    "install_kafka",
    "limit_producers",
    "three_brokers",
    "valkey_program",
]
