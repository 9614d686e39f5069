"""The optional backend on librdkafka, through confluent-kafka. It uses nothing of kafka-python."""
