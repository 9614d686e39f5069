"""Messages that give no record: where they go, when the worker stops for them, and `unslang replay`."""

import json
import random

import confluent_kafka as ck
import pytest

from tests.worker.stream.messages import header, post, source_of
from unslang_worker.stream.client import Message, Topic
from unslang_worker.stream.dead_letters import Letter, LetterReader, write_letter
from unslang_worker.stream.errors import Refused

SOURCE = [(f"unslang.source.{name}", b"1") for name in ("topic", "partition", "offset", "timestamp")]


def other_shape(number):
    return json.dumps({"id": str(number), "words": "u r gr8"}).encode()


@pytest.mark.servers
def test_an_undecodable_message_keeps_its_bytes_and_gains_a_reason(line, client):
    values = {"not-utf8": b'{"text": "\xff"}', "not-json": b"{oops", "no-text": b'{"a": 1}'}
    line.send(*values.values(), key=b"k", partition=1, headers=[("trace", b"t")])
    worker = line.start()
    line.drained(worker)
    letters = line.read(line.dead)
    assert {header(letter, "error.reason"): letter.value() for letter in letters} == values
    assert [source_of(letter) for letter in letters] == [(1, 0), (1, 1), (1, 2)]
    assert all(letter.key() == b"k" and letter.headers()[0] == ("trace", b"t") for letter in letters)
    assert "--text-field" in header(letters[2], "error.detail")
    worker.wait_for_metric("dead_letters_total", 1, reason="not-json")


@pytest.mark.servers
def test_a_record_too_large_to_publish_is_a_dead_letter_and_its_neighbours_pass(line, client, exactly_once):
    line.configure(line.output, {"max.message.bytes": "50000"})
    long, padded = post("long", "word " * 5000), post("padded")
    line.send(post(1), long, post(2), partition=0)
    line.send(padded, partition=0, headers=[("padding", b"x" * 49_800)])
    line.drained(line.start())
    assert [record["id"] for record in line.records()] == ["1", "2"]
    letters = [(letter.value(), header(letter, "error.reason")) for letter in line.read(line.dead)]
    assert letters == [(long, "record-too-large"), (padded, "record-too-large")]


@pytest.mark.servers
def test_a_message_too_large_even_for_a_dead_letter_is_kept_in_parts_and_replayed_whole(line, client):
    line.configure(line.dead, {"max.message.bytes": "100000"})
    junk = random.Random(0).randbytes(900_000)
    line.send(junk, key=b"k", partition=2, headers=[("trace", None)])
    worker = line.start()
    line.drained(worker)
    worker.stop()
    assert [header(part, "error.part") for part in line.read(line.dead)] == [f"{n}/10" for n in range(1, 11)]
    assert line.run("replay", batch_size=3).returncode == 0
    found = [(m.partition(), m.key(), m.value(), m.headers()) for m in line.read(line.input)]
    assert found == [(2, b"k", junk, [("trace", None)])] * 2


@pytest.mark.servers
def test_a_wrong_text_field_stops_the_worker_and_restarts_drain_nothing(line):
    line.send(*map(other_shape, range(3000)))
    for _ in range(2):
        done = line.run("run")
        assert done.returncode == 2
        assert "no field 'text' (the fields are 'id', 'words')" in done.stderr
        assert "--text-field" in done.stderr
    assert sum(line.committed().values()) < 400
    line.drained(line.start(text_field="words"))
    assert len(line.records()) + len(line.read(line.dead)) == 3000


@pytest.mark.servers
def test_a_burst_of_junk_does_not_stop_the_worker(line):
    line.send(*map(other_shape, range(1000)), *[b"junk"] * 11_000, post(1), partition=0)
    worker = line.start()
    line.drained(worker)
    line.send(*map(other_shape, range(1000)), partition=0)  # This time with no post behind it.
    line.drained(worker)
    worker.wait_for_metric("posts_total", 13_000, outcome="dead_letter")
    assert len(line.records()) == 1


@pytest.mark.servers
def test_endless_junk_stops_the_worker_but_a_restart_gets_past_it(line):
    line.send(*[b"junk"] * 600, partition=0)
    done = line.run("run", dead_letter_limit=10)
    assert done.returncode == 2
    assert "--plain-text" in done.stderr
    line.send(post(1), partition=0)
    line.drained(line.start(dead_letter_limit=10))
    line.verify(exactly_once=True)


@pytest.mark.servers
def test_replay_feeds_each_letter_back_once(line, client, exactly_once):
    line.send(*map(other_shape, range(5)), key=b"k", partition=3, headers=[("trace", b"t")])
    worker = line.start()
    line.drained(worker)
    worker.stop()
    assert line.run("replay --dry-run").stdout.split("\n")[:2] == [
        f"Would replay 5 dead letters into {line.input}",
        "         5  no-text",
    ]
    assert line.run("replay").stdout.startswith("Replayed 5 ")
    assert line.run("replay").stdout.startswith("Replayed 0 ")
    line.start(text_field="words").wait_for_metric("posts_total", 5, outcome="normalized")
    output = line.read(line.output)
    assert [json.loads(message.value())["id"] for message in output] == list("01234")
    assert [name for name, _ in output[0].headers() if "source" not in name] == ["trace"]


@pytest.mark.servers
def test_replay_reports_a_message_that_is_no_dead_letter(line):
    stranger = ck.Producer(line.config)
    stranger.produce(line.dead, b"hello", partition=1)
    stranger.flush()
    done = line.run("replay")
    assert done.returncode == 1
    assert "partition 1, offset 0 was not replayed" in done.stderr
    assert line.read(line.input) == []


def as_messages(outgoing):
    return [
        Message("in", 0, offset, 0, key, value, headers)
        for offset, (_, key, value, headers) in enumerate(outgoing)
    ]


def test_a_letter_that_was_begun_twice_is_read_once():
    letter = Letter(Message("1", 1, 1, 1, b"k", b"x" * 10_000, [("a", None)]), "not-json", "why")
    parts = list(write_letter(letter, SOURCE, Topic(1, 5000)))
    reader = LetterReader()
    messages = as_messages(parts[:2] + parts)
    assert [reader.read(message) for message in messages[:-1]] == [None] * (len(parts) + 1)
    assert reader.first_unfinished(0) == 2
    assert reader.read(messages[-1]) == letter
    assert reader.first_unfinished(0) is None


def test_a_letter_of_a_newer_format_is_refused():
    with pytest.raises(Refused, match="newer"):
        LetterReader().read(Message("in", 0, 0, 0, None, b"", [("unslang.error.schema", b"2")]))
