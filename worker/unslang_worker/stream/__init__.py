"""The Kafka loop and its client adapters."""
