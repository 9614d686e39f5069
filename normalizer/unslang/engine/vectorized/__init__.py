"""The fast path: scans a large batch with array operations, and changes no result."""
