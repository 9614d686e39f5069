"""Several files and folders into a folder."""

import fcntl
import gzip
import json
import os
import pty
import re
import signal
import struct
import subprocess
import sys
import termios
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.worker.stream.waiting import wait_for

COMMAND = [sys.executable, "-m", "unslang_worker", "normalize"]
FILES = {
    "raw/a.csv": b"id,text\n1,u r gr8\n",
    "raw/day=1/b.jsonl.gz": gzip.compress(b'{"text": "thx"}\n'),
    "raw/day=1/c.txt": b'{"text": "json in a txt"}\n',
    "raw/_SUCCESS": b"",
    "raw/.hidden": b"\0" * 99,
}


def make(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def listing(folder="out"):
    """Each file but the journal, and what tells whether it was written again."""
    files = [path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".unslang-finished"]
    return {str(path.relative_to(folder)): (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}


@pytest.mark.parametrize("processes", [1, 2])
def test_each_output_keeps_its_inputs_name_place_and_format(normalize, processes):
    make(FILES)
    pq.write_table(pa.table({"text": ["gr8"]}), "d.parquet")
    status, _, err = normalize(f"raw d.parquet -o out --summary --processes {processes}")
    assert (status, err.startswith("4 files written to out\n4 posts in")) == (0, True), err
    assert sorted(listing()) == ["a.csv", "d.parquet", "day=1/b.jsonl.gz", "day=1/c.txt"]
    assert Path("out/a.csv").read_text().splitlines()[1] == "1,u r gr8,you are great,en,"
    assert json.loads(gzip.decompress(Path("out/day=1/b.jsonl.gz").read_bytes()))["normalized"] == "thanks"
    assert json.loads(Path("out/day=1/c.txt").read_text())["text"] == "json in a txt"
    assert pq.read_table("out/d.parquet")["normalized"].to_pylist() == ["great"]


@pytest.mark.parametrize(
    ("to", "names"),
    [
        ("parquet", ["a.parquet", "day=1/b.parquet", "day=1/c.parquet"]),
        ("csv", ["a.csv", "day=1/b.csv.gz", "day=1/c.csv"]),
    ],
)
def test_another_format_changes_the_suffix(normalize, to, names):
    make(FILES)
    assert normalize(f"raw -o out --to {to} --fields id,normalized")[0] == 0
    assert sorted(listing()) == names


def test_a_rerun_skips_a_finished_file_unless_its_input_or_the_settings_changed(normalize):
    make(FILES | {"own.csv": b"word,to\nzorp,sleep\n"})

    def redone(flags):
        before = listing()
        assert normalize(f"raw -o out --dictionary own.csv {flags}")[0] == 0
        return sorted(name for name, state in listing().items() if state != before.get(name))

    everything = redone("")
    assert (len(everything), redone(""), redone("--processes 2")) == (3, [], [])
    make({"raw/a.csv": b"id,text\n1,u r gr8\n2,thx\n"})
    Path("out/day=1/c.txt").unlink()
    assert redone("") == ["a.csv", "day=1/c.txt"]
    make({"own.csv": b"word,to\nzorp,rest\n"})
    assert redone("") == redone("--preset bare") == redone("--preset bare --overwrite") == everything


def test_an_output_of_unknown_origin_is_kept_and_reported(normalize):
    make(FILES | {"out/a.csv": b"mine"})
    assert "Keeping 1 output of unknown origin" in normalize("raw -o out")[2]
    assert Path("out/a.csv").read_text() == "mine"


@pytest.mark.parametrize("processes", [1, 2])
def test_a_bad_file_stops_no_other_and_a_rerun_still_tells_of_bad_lines(normalize, processes):
    make({"raw/a.gz": gzip.compress(b"thx\n")[:-5], "raw/b.jsonl": b'{"text": "thx"}\njunk\n'})
    status, _, err = normalize(f"raw -o out --processes {processes}")
    assert (status, list(listing())) == (2, ["b.jsonl"])
    assert "raw/a.gz is a damaged" in err
    assert "raw/b.jsonl, line 2: not JSON" in err
    make({"raw/a.gz": gzip.compress(b"thx\n")})
    assert normalize("raw -o out") == (1, "", "Skipping 1 finished file, in which 1 bad line had no result\n")


def test_an_output_folder_inside_the_input_is_not_read_again(normalize):
    make(FILES)
    os.symlink("..", "raw/day=1/up")
    for _ in range(2):
        assert normalize("raw -o raw/out")[0] == 0
    assert len(listing("raw/out")) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("raw", "-o FOLDER"),
        ("raw/a.csv other/a.csv -o all.csv", "-o FOLDER"),
        ("raw other -o out", "would both become out/a.csv"),
        ("raw -o raw", "a folder that this command reads"),
        ("raw/a.csv -o raw --overwrite", "a file that this command reads"),
        ("raw -o other --dictionary other/a.csv --overwrite", "a file that this command reads"),
        ("raw missing.csv -o out", "missing.csv: No such file"),
        ("empty -o out", "no files in empty"),
        ("-o out/", "a pipe has no name"),
    ],
)
def test_a_plan_that_would_lose_something_is_refused_before_any_work(normalize, arguments, message):
    make(FILES | {"other/a.csv": b"word,to\n", "empty/_SUCCESS": b""})
    before = listing(".")
    status, _, err = normalize(arguments)
    assert (status, message in err, listing(".")) == (2, True, before), err


def test_a_replaced_output_keeps_its_link_and_its_permissions(normalize):
    make({"a.txt": b"thx\n", "private.txt": b""})
    os.chmod("private.txt", 0o600)
    os.symlink("private.txt", "link.txt")
    assert normalize("a.txt -o link.txt")[0] == 0
    assert (Path("private.txt").read_text(), os.stat("private.txt").st_mode & 0o777) == ("thanks\n", 0o600)


def test_what_comes_through_a_pipe_reaches_the_output_at_once(tmp_path):
    output = tmp_path / "out.txt"
    with subprocess.Popen([*COMMAND, "-o", output], stdin=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"thx\n")
        wait_for(lambda: output.exists() and output.read_text() == "thanks\n", "the line")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_showed_the_time_left_and_leaves_only_whole_outputs(normalize, stop):
    make({"raw/small.txt": b"thx\n"})
    assert normalize("raw -o out")[0] == 0
    finished = listing()
    # Far more work than is done before the signal comes.
    make(dict.fromkeys(["raw/a.gz", "raw/b.gz"], gzip.compress(b"u r gr8\n" * 100_000) * 500))
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    command = [*COMMAND, "raw", "-o", "out", "--processes", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        shown = b""
        while not re.search(rb"<\d+:\d\d.* posts", shown) or len(listing()) < 3:
            shown += os.read(screen, 4096)
        process.send_signal(stop)
        process.stdout.read()  # It ends when every process has.
    os.close(screen)
    os.close(terminal)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert {
        name: state for name, state in listing().items() if stop == signal.SIGINT or name[0] != "."
    } == finished
    make(dict.fromkeys(["raw/a.gz", "raw/b.gz"], gzip.compress(b"thx\n")))
    assert normalize("raw -o out") == (0, "", "Skipping 1 finished file\n")
    assert sorted(listing()) == ["a.gz", "b.gz", "small.txt"]
    assert listing().items() >= finished.items()
