"""Whatever runs as a process: the Kafka worker, the file pipeline, the review server, the commands."""
