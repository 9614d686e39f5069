"""`python -m unslang_worker.metrics` prints the table in docs/operating.md."""

from itertools import chain

from unslang_worker.stream.metrics import REDIS, STREAM


def table() -> str:
    """The metrics as a Markdown table."""
    rows = ["| Metric | Type | Labels | Meaning |", "| --- | --- | --- | --- |"]
    for name, (kind, help, labels) in chain(STREAM.items(), REDIS.items()):
        rows.append(f"| `unslang_{name}` | {kind} | {', '.join(f'`{label}`' for label in labels)} | {help} |")
    return "\n".join(rows)


if __name__ == "__main__":
    print(table())
