"""Which tests are slow. They start first in a parallel run, and `scripts/test --quick` leaves them out."""

import pytest

SLOW = (
    "tests/worker/stream/test_kills.py",
    "tests/worker/stream/test_broker_faults.py",
    "tests/worker/stream/test_three_brokers.py",
    "tests/worker/stream/test_faults.py",
    "tests/worker/pipeline/test_memory.py",
    "tests/worker/stream/test_continuity.py",
    "tests/deploy/test_running.py",
    "tests/deploy/test_demo.py",
    "tests/worker/cli/test_train_and_evaluate.py",
    "tests/normalizer/training/",
    "tests/normalizer/test_spark.py",
    "tests/test_docs.py::test_python_examples_hold",
)
"""The starts of their ids, the longest files first."""
SLOW_FIXTURES = {"browser", "spark", "own_broker", "line"}


def is_slow(item: pytest.Item) -> bool:
    needs_much = item.get_closest_marker("servers") or SLOW_FIXTURES.intersection(item.fixturenames)
    return bool(needs_much) or item.nodeid.startswith(SLOW)


def schedule(items: list[pytest.Item]) -> None:
    """Mark the slow tests, and move their files to the front, lest one process end with a long file alone.

    Within a file the order stays.
    """
    slow_files = set()
    for item in filter(is_slow, items):
        item.add_marker("slow")
        slow_files.add(item.path)

    def turn(item: pytest.Item) -> tuple[int, bool]:
        file = item.nodeid.partition("::")[0]
        listed = next((place for place, start in enumerate(SLOW) if file.startswith(start)), len(SLOW))
        return listed, item.path not in slow_files

    items.sort(key=turn)
