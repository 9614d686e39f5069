"""The Kafka loop, and the two client libraries that it can run on."""
