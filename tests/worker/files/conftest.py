import pytest

from unslang_worker.cli.main import main


@pytest.fixture
def normalize(tmp_path, capfd, monkeypatch):
    """Runs the command in this process, in an empty folder. Gives its status, output and errors."""
    monkeypatch.setattr("unslang_worker.cli.normalize.collect_garbage_rarely", lambda: None)
    monkeypatch.chdir(tmp_path)
    return lambda arguments: (main(["normalize", *arguments.split()]), *capfd.readouterr())
