import pytest

from tests.worker.stream.messages import post

pytestmark = pytest.mark.servers


def test_every_command_works_on_librdkafka_while_kafka_python_is_broken(line, tmp_path, monkeypatch):
    (tmp_path / "kafka.py").write_text("raise ImportError('broken')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    refused = line.run("run")
    assert (refused.returncode, "set kafka_client to librdkafka" in refused.stderr) == (2, True)
    line.settings["kafka_client"] = "librdkafka"
    line.send(post(1), b"junk", partition=0)
    worker = line.start().ready()
    line.drained(worker)
    worker.stop()
    assert line.run("replay").stdout.startswith("Replayed 1 ")
    assert [line.run(name).returncode for name in ("doctor", "digest --since 1h")] == [0, 0]
