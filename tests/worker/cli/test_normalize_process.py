"""`unslang normalize` as a process: pipes, terminals, several cores and Redis."""

import gzip
import json
import os
import pty
import subprocess
import sys
import uuid
from contextlib import suppress
from subprocess import PIPE

import psutil
import pytest

from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.queue import QueueFilter, ReviewQueue

COMMAND = [sys.executable, "-m", "unslang_worker", "normalize"]
MANY = "".join(
    f'{{"text": "thank you {n}", "more": "{n:0100}"}}\n' if n % 1000 else "junk\n" for n in range(1, 4001)
).encode()


@pytest.mark.timeout(60)
@pytest.mark.parametrize("flags", [[], ["--processes", "2"]])
@pytest.mark.parametrize("line", [b"u r gr8\n", b'{"text": "u r gr8"}\n'])
def test_input_that_trickles_in_is_answered_line_by_line(line, flags):
    with subprocess.Popen([*COMMAND, *flags], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        for _ in range(3):
            process.stdin.write(line)
            answer = process.stdout.readline().decode()
            assert (json.loads(answer)["normalized"] if b"{" in line else answer.strip()) == "you are great"
        process.stdin.close()
        assert process.wait() == 0


def test_several_processes_give_the_same_output_and_reports_in_the_same_order(tmp_path):
    (tmp_path / "posts.jsonl.gz").write_bytes(gzip.compress(MANY)[:-6])
    one, two = (
        subprocess.run([*COMMAND, tmp_path / "posts.jsonl.gz", "--processes", count], capture_output=True)
        for count in ("1", "2")
    )
    assert (one.returncode, one.stdout.count(b"\n"), one.stderr.count(b"not JSON")) == (2, 3996, 4)
    assert (two.returncode, two.stdout, two.stderr) == (one.returncode, one.stdout, one.stderr)


@pytest.mark.parametrize("processes", ["1", "2"])
def test_a_closed_pipe_ends_quietly(tmp_path, processes):
    (tmp_path / "posts.txt").write_text(f"{'thank you ' * 10}\n" * 20_000)
    with subprocess.Popen(
        [*COMMAND, tmp_path / "posts.txt", "--processes", processes], stdout=PIPE, stderr=PIPE
    ) as p:
        p.stdout.read(500_000)
        p.stdout.close()
        assert (p.stderr.read(), p.wait()) == (b"", 0)


@pytest.mark.timeout(60)
def test_no_process_outlives_a_killed_command():
    with subprocess.Popen([*COMMAND, "--processes", "2"], stdin=PIPE, stdout=PIPE, bufsize=0) as process:
        for _ in range(2):
            process.stdin.write(b"hello\n")
            process.stdout.readline()
        assert len(psutil.Process(process.pid).children()) == 2
        process.kill()
        # The pipe ends only when every process that shares it has.
        assert process.stdout.read() == b""


def test_a_terminal_gets_a_summary_and_no_server_is_touched_unasked(request):
    screen, terminal = pty.openpty()
    done = subprocess.run(
        [*COMMAND, request.config.rootpath / "examples" / "posts.jsonl"],
        stdout=PIPE,
        stderr=terminal,
        env=os.environ | {"UNSLANG_REDIS_URL": "not even an address", "PYTHONIOENCODING": "ascii"},
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), open(screen, "rb", buffering=0) as reader:
        while more := reader.read(4096):
            shown += more
    assert done.returncode == 0
    assert f"{len(done.stdout.splitlines())} posts in".encode() in shown
    assert b"OOV rate" in shown


@pytest.mark.parametrize("flag", ["--live-dictionary", "--feed-queue"])
def test_a_redis_that_was_asked_for_and_is_absent_stops_the_run(tmp_path, flag):
    flags = [flag, "--redis-url", f"unix://{tmp_path}/none.sock"]
    done = subprocess.run([*COMMAND, *flags], input=b"hi\n", capture_output=True)
    assert (done.returncode, done.stdout) == (2, b"")
    assert b"Redis" in done.stderr


@pytest.mark.servers
def test_flags_apply_the_live_dictionary_and_feed_the_queue(tmp_path):
    prefix = f"files-{uuid.uuid4()}"
    shared = ["--redis-prefix", prefix, "--lang", "en"]
    subprocess.run([*COMMAND[:-1], "dictionary", "set", "zorp", "sleep", *shared], cwd=tmp_path, check=True)
    done = subprocess.run(
        [*COMMAND, "--live-dictionary", "--feed-queue", *shared],
        input=b"time to zorp in the qzxvk\nthe qzxvk is here\n",
        stdout=PIPE,
        check=True,
    )
    assert done.stdout == b"time to sleep in the qzxvk\nthe qzxvk is here\n"
    queue = ReviewQueue(DictionarySettings(redis_url=os.environ["UNSLANG_REDIS_URL"], redis_prefix=prefix))
    assert [(row.word, row.posts) for row in queue.page(QueueFilter(), limit=10).rows] == [("qzxvk", 2)]


@pytest.mark.servers
def test_a_deletion_in_a_file_takes_the_posts_example_out_of_the_queue():
    prefix = f"files-{uuid.uuid4()}"
    posts = b'{"id": 1, "text": "we like the qzxvk"}\n{"id": 2, "text": "the qzxvk is here"}\n'
    for lines in (posts, b'{"id": 1, "deleted": true}\n'):
        flags = ["--feed-queue", "--redis-prefix", prefix, "--lang", "en"]
        subprocess.run([*COMMAND, *flags], input=lines, stdout=PIPE, check=True)
    queue = ReviewQueue(DictionarySettings(redis_url=os.environ["UNSLANG_REDIS_URL"], redis_prefix=prefix))
    [row] = queue.page(QueueFilter(), limit=10).rows
    assert row.examples == ["the qzxvk is here"]
