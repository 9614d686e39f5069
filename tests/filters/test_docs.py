import doctest
from pathlib import Path


def test_the_manuals_examples_run():
    page = Path(__file__).parents[2] / "docs" / "filters.md"
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8") == (0, 4)
