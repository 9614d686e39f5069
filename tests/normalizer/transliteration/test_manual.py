import re
import shlex
from pathlib import Path

import pytest

from unslang_worker.cli.main import main

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("page", ["transliteration.md", "digest.md"])
def test_the_manuals_python_examples_hold(page):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


def test_the_manuals_commands_print_what_it_shows(tmp_path, capsys):
    shown = re.findall(
        r'\$ echo "(.*)" \| unslang (.*)\n(.*\n)', (DOCS / "transliteration.md").read_text("utf-8")
    )
    assert shown
    for text, command, output in shown:
        (tmp_path / "post").write_text(text)
        main([*shlex.split(command), str(tmp_path / "post")])
        assert capsys.readouterr().out == output
