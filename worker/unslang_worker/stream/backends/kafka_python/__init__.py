"""The default backend, on kafka-python."""
