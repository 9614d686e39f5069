"""Messages in the framing of a Schema Registry. All but `framing` need the extra `registry`."""
