import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_packages(tmp_path, monkeypatch):
    backend = pytest.importorskip("hatchling.build")
    monkeypatch.chdir(ROOT)
    with zipfile.ZipFile(tmp_path / backend.build_wheel(str(tmp_path))) as wheel:
        held = set(wheel.namelist())
    wanted = {
        path.relative_to(ROOT / folder).as_posix()
        for folder in ("filters", "normalizer", "worker")
        for path in (ROOT / folder).glob("unslang*/**/*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {"unslang/packs/en/pack.json", "unslang_worker/web/static/index.html"} <= wanted
    assert wanted - held == set()
