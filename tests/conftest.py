import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.local_spark import local_spark
from tests.scheduling import schedule
from unslang import Normalizer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # Before `-m` looks at the marks.
def pytest_collection_modifyitems(items):
    schedule(items)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora, which is not part of the project."""
    folder = Path(os.environ.get("UNSLANG_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no public corpora at {folder}; set UNSLANG_DATA")
    return folder


@pytest.fixture(scope="session")
def normalizer():
    return Normalizer()


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    with local_spark(tmp_path_factory.mktemp("spark")) as session:
        yield session
