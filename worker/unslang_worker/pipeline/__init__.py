"""From a message's bytes to its records: what Kafka, files and HTTP share."""
