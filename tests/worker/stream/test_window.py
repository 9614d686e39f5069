import json
import subprocess
import sys
import time

import pytest

from unslang_worker.cli.main import main
from unslang_worker.pipeline.posts import Post
from unslang_worker.pipeline.records import encode_record, post_records

pytestmark = pytest.mark.servers


def test_a_digest_covers_its_window_of_the_output_topic(line, client, normalizer, capsys, monkeypatch):
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    result = normalizer.normalize("the council voted to close three libraries")
    # A line writes only to its input topic, so that one is read as the output.
    settings = line.stream_settings()
    for hours in (5, 3, 1):
        then = int((time.time() - hours * 3600) * 1000)
        for n in range(4):
            [record] = post_records([Post(f"{hours}.{n}", result.text)], [result], [None], False, ())
            line.produce(encode_record(record), partition=n % 3, timestamp=then)
    line.produce(None, key=b"1.0", partition=0)
    line.produce(b"not a record", partition=0)
    line.flush()

    def digest(window, topic=settings.input_topic[0]):
        where = ["--kafka-bootstrap-servers", settings.brokers, "--output-topic", topic]
        monkeypatch.setenv("UNSLANG_KAFKA_CLIENT", client)
        status = main(["digest", "--json", *where, *window.split()])
        out, err = capsys.readouterr()
        topics = json.loads(out or '{"topics": []}')["topics"]
        return status, sorted(id for topic in topics for id in topic["ids"]), err

    assert digest("--since 4h --until 2h") == (0, ["3.0", "3.1", "3.2", "3.3"], "")
    assert digest("--since 2d --until 1d") == (0, [], "")
    status, ids, err = digest("--since 2h")
    assert (status, ids) == (1, ["1.1", "1.2", "1.3"])
    assert "1 message" in err
    assert "has no topic" in digest("--since 1h", f"{settings.input_topic[0]}-none")[2]


def test_a_worker_publishes_native_forms_and_its_output_can_be_digested(line):
    line.send(*(json.dumps({"id": n, "text": "naanu Bengaluru inda bandiddene"}).encode() for n in range(3)))
    line.drained(line.start(lang="kn-Latn", native_script="true"))
    assert [record["native"] for record in line.records()] == ["ನಾನು ಬೆಂಗಳೂರು ಇಂದ ಬಂದಿದ್ದೇನೆ"] * 3
    command = [sys.executable, "-m", "unslang_worker", "digest", "--since", "1h", "--json"]
    where = ["--kafka-bootstrap-servers", line.address, "--output-topic", line.output]
    [topic] = json.loads(subprocess.run([*command, *where], capture_output=True, check=True).stdout)["topics"]
    assert sorted(topic["ids"]) == ["0", "1", "2"]
