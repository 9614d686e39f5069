import ast
import tomllib
from pathlib import Path

import pytest

from unslang.errors import OptionError
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.backends.kafka_python import compatibility, internals
from unslang_worker.stream.settings import StreamSettings


@pytest.fixture(autouse=True)
def unchecked():
    compatibility.check_library.cache_clear()


def test_the_checked_version_is_the_pinned_one():
    project = tomllib.loads((Path(__file__).parents[5] / "pyproject.toml").read_text())["project"]
    [pin] = [name for name in project["dependencies"] if name.startswith("kafka-python")]
    assert pin.endswith(f"=={compatibility.VERSION}")


def test_another_version_is_refused_with_the_remedy(monkeypatch):
    monkeypatch.setattr("kafka.__version__", "3.0.14")
    with pytest.raises(OptionError, match=r"this is 3\.0\.14; run `pip install .*, or set kafka_client"):
        choose_backend(StreamSettings())


def test_a_missing_private_part_is_named(monkeypatch):
    monkeypatch.delattr("kafka.producer.sender.Sender._can_split")
    with pytest.raises(OptionError, match=r"lacks .*Sender\._can_split"):
        choose_backend(StreamSettings())


def test_every_private_part_that_is_used_is_checked():
    files = Path(internals.__file__).parent.glob("*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    private = {node.attr for node in attributes if node.attr.startswith("_") and not node.attr.endswith("__")}
    ours = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    ours |= {a.attr for a in attributes if isinstance(a.ctx, ast.Store) and ast.unparse(a.value) == "self"}
    assert private - ours - set(" ".join(compatibility.PRIVATE_PARTS.values()).split()) == set()
