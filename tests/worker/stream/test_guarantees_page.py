import re
from pathlib import Path

HERE = Path(__file__).parent


def test_every_test_that_the_guarantees_name_exists():
    named = set(re.findall(r"`(test_\w+)`", (HERE / "README.md").read_text()))
    written = {
        name for file in HERE.rglob("test_*.py") for name in re.findall(r"def (test_\w+)", file.read_text())
    }
    assert named
    assert named - written == set()
