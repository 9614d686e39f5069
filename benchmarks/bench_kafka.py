"""Kafka to Kafka through a real broker, with Redis and every default feature on."""

from benchmarks.kafka_to_kafka import main

__all__ = ["main"]
