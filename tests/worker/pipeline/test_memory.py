"""English posts with an edit for every word, as long as the limit allows, keep a process under 400 MB."""

import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.worker.web.support import served, served_here
from unslang_worker.dictionary.settings import DictionarySettings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

POST = {"text": "c u " * 50_000}
LIMIT = 400 * 10**6


def peak(status):
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def peak_of(program):
    """The greatest of the program's own and its children's."""
    program += """
import resource
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, open("/proc/self/status").read())"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    return max(peak(said), int(said.split()[0]) * 1024)


def test_a_batch_of_the_kafka_workers_size():
    program = """
from unslang_worker.pipeline.pipeline import Pipeline, TextSettings
batch = Pipeline(TextSettings()).process([b'{"text": "%b"}' % (b"c u " * 50_000)] * 12, str)
assert [len(result.edits) > 90_000 for result in batch.results] == [True] * 12"""
    assert peak_of(program) < LIMIT


def test_a_page_in_a_file_that_another_process_hands_back(tmp_path):
    posts, out = tmp_path / "posts.jsonl", tmp_path / "out.jsonl"
    posts.write_text(f'{{"text": "a"}}\n{json.dumps({"data": [POST] * 12})}\n{{"text": "z"}}\n')
    arguments = ["normalize", str(posts), "-o", str(out), "--processes", "2"]
    assert peak_of(f"from unslang_worker.cli.main import main; assert main({arguments}) == 0") < LIMIT
    with out.open() as records:
        ids = [record[:40].split('"')[5] for record in records]
    assert ids == ["1", *(f"2.{number}" for number in range(1, 13)), "3"]


def test_several_requests_at_once(tmp_path):
    with served(DictionarySettings(store=str(tmp_path / "db")), tmp_path / "log") as (process, http):

        def records(count):
            answer = http.post("/v1/normalize", json={"posts": [POST] * count}, timeout=240).content
            assert answer.endswith(b"}]}")
            return answer.count(b'{"schema":1')

        with ThreadPoolExecutor(5) as pool:
            assert list(pool.map(records, [6, 2, 2, 1, 1])) == [6, 2, 2, 1, 1]
        with open(f"/proc/{process.pid}/status") as status:
            assert peak(status.read()) < LIMIT


@pytest.mark.parametrize("withheld", [0, 10], ids=["takes no answer", "sends part of its body"])
def test_a_caller_that_stalls_loses_its_turn(tmp_path, normalizer, monkeypatch, withheld):
    for module in ("turns", "exchange"):
        monkeypatch.setattr(f"unslang_worker.web.{module}.STALL_SECONDS", 2)
    body = json.dumps({"posts": [{"text": "hi", "padding": "x" * 15 * 2**20}]}).encode()
    head = b"POST /v1/normalize HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
    with (
        served_here(DictionarySettings(store=str(tmp_path / "db")), normalizer) as http,
        socket.create_connection((http.base_url.host, http.base_url.port)) as stalled,
    ):
        stalled.sendall(head + body[: len(body) - withheld])
        assert len(http.post("/v1/normalize", content=body).json()["posts"]) == 1
