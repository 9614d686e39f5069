import pytest

from tests.worker.stream.stand_ins import SchemaRegistry


@pytest.fixture
def registry():
    with SchemaRegistry() as made:
        yield made
