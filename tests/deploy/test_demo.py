import json
import os
import shutil
import subprocess

from tests.deploy.files import ROOT, need, output_of


def test_the_demo_shows_the_whole_way_of_a_post_and_ends_by_itself(tmp_path):
    need("java", "mvn", "redis-server")
    store = tmp_path / "the-users-own.db"
    environment = os.environ | {"UNSLANG_STORE": str(store), "UNSLANG_INPUT_TOPIC": "the-users-own"}
    shown = output_of(ROOT / "scripts/demo", cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL)
    for line in (ROOT / "examples/posts.jsonl").read_bytes().splitlines():
        assert f"{json.loads(line)['text']}\n  -> " in shown
    for expected in ("-> you are great\n", "zorpy (en)", "was so tricky", "dead letter, not-json"):
        assert expected in shown
    assert ("OOV rate before" if shutil.which("prometheus") else "prometheus is not installed") in shown
    assert list(tmp_path.iterdir()) == []
