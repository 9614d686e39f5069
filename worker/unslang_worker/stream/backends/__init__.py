"""Each library's `Client` and `Cluster`. Nothing outside this package imports a Kafka library."""
