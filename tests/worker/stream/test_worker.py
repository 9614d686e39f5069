"""`unslang run` when nothing is broken."""

import json
import os
import re
import signal
import socket
from collections import Counter
from pathlib import Path

import confluent_kafka as ck
import pytest

from tests.worker.stream.messages import header, post, source_of
from tests.worker.stream.process import fetch, samples
from tests.worker.stream.waiting import wait_for
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.queue import QueueFilter, ReviewQueue
from unslang_worker.stream.metrics import REDIS, STREAM

pytestmark = pytest.mark.servers


def test_a_post_keeps_its_key_and_headers_and_gets_its_own_timestamp(line, client):
    line.send(post(1), key=b"k", partition=1, headers=[("trace", b"t"), ("null", None)], timestamp=1000)
    line.send(b'{"text": "no id here"}', partition=2)
    worker = line.start()
    line.drained(worker)
    messages = {message.key(): message for message in line.read(line.output)}
    keyed = messages[b"k"]
    assert json.loads(keyed.value())["normalized"] == "you are great"
    assert keyed.headers()[:2] == [("trace", b"t"), ("null", None)]
    assert (header(keyed, "source.topic"), source_of(keyed)) == (line.input, (1, 0))
    assert header(keyed, "source.timestamp") == "1000"
    assert keyed.timestamp()[1] >= messages[None].timestamp()[1] - 60_000 > 1000
    assert json.loads(messages[None].value())["id"] == f"{line.input}:2:0"
    assert not samples(worker.port, "unslang_redis_up"), "no Redis is configured"
    worker.stop()


def test_deletions_and_tombstones_pass_in_order_and_keep_alives_are_counted(line, client, exactly_once):
    line.send(post(7), b'{"delete": {"status": {"id_str": "7"}}}', None, b"\r\n", key=b"7", partition=0)
    line.send(None, partition=3)
    worker = line.start()
    line.drained(worker)
    output = line.read(line.output)
    record, deletion, tombstone = [message.value() for message in output if message.key() == b"7"]
    assert json.loads(record)["id"] == "7"
    assert json.loads(deletion) == {
        "schema": 1,
        "id": "7",
        "deleted": True,
        "post": {"delete": {"status": {"id_str": "7"}}},
    }
    assert tombstone is None
    assert [(m.partition(), m.value()) for m in output if m.key() is None] == [(3, None)]
    for outcome, count in {
        "normalized": 1,
        "deleted": 1,
        "tombstone": 2,
        "skipped": 1,
        "dead_letter": 0,
    }.items():
        worker.wait_for_metric("posts_total", count, outcome=outcome)


def test_a_deletion_notice_removes_the_posts_example_even_if_a_retweet_gave_it(line, own_redis):
    retweet = {"id_str": "3", "text": "RT @a: cut", "retweeted_status": {"id_str": "4", "text": "one zqxjv"}}
    line.send(post(1, "two zqxjv"), post(2, "three zqxjv"), json.dumps(retweet).encode(), partition=0)
    line.send(b'{"id": 1, "deleted": true}', b'{"delete": {"status": {"id_str": "4"}}}', partition=0)
    worker = line.start(lang="en")
    worker.wait_for_metric("posts_total", 5)
    worker.wait_for_metric("review_buffered_posts", 0)
    row = ReviewQueue(DictionarySettings(redis_url=own_redis.url)).row("en", "zqxjv")
    assert row.examples == ["three zqxjv"]


def test_each_bench_tweet_comes_out_once_and_the_queue_and_metrics_agree(line, own_redis, data):
    tweets = (data / "en/tweets.bench.txt").read_text("utf-8").removesuffix("\n").split("\n")
    line.send(*[post(number, text) for number, text in enumerate(tweets)])
    worker = line.start()
    line.drained(worker)
    worker.wait_for_metric("latency_seconds_count", 50_000)
    worker.wait_for_metric("review_buffered_posts", 0)
    records = line.records()
    assert sorted(int(record["id"]) for record in records) == list(range(50_000))
    assert all(record["text"] == tweets[int(record["id"])] for record in records)

    for name, amount_of in {
        "language_posts_total": lambda record: 1,
        "words_total": lambda record: record["words"],
        "oov_words_total": lambda record: record["oov"],
        "unresolved_words_total": lambda record: len(record["unknown"]),
    }.items():
        expected = Counter()
        for record in records:
            expected[record["lang"]] += amount_of(record)
        assert {s.labels["lang"]: s.value for s in samples(worker.port, f"unslang_{name}")} == dict(expected)
    edits = {
        (s.labels["lang"], s.labels["rule"]): s.value for s in samples(worker.port, "unslang_edits_total")
    }
    assert edits == Counter((record["lang"], edit["rule"]) for record in records for edit in record["edits"])
    assert worker.metric("posts_total") == worker.metric("messages_consumed_total") == 50_000
    assert worker.metric("review_dropped_total") == 0

    # The queue counts a text once, however often it is retweeted.
    distinct = {re.sub(r"^(RT @\w+:? *)+", "", record["text"]).strip(): record for record in records}
    in_posts = Counter((record["lang"], word) for record in records for word in record["unknown"])
    in_distinct = Counter(
        (record["lang"], word) for record in distinct.values() for word in record["unknown"]
    )
    rows = ReviewQueue(DictionarySettings(redis_url=own_redis.url)).page(QueueFilter(), limit=10**6).rows
    queue = {(row.lang, row.word): row.posts for row in rows}
    assert queue.keys() <= in_posts.keys()
    assert len(queue) > 0.99 * len(in_posts)  # A word that stands only in a masked part is not queued.
    assert all(in_distinct[word] <= count <= in_posts[word] for word, count in queue.items())
    worker.wait_for_metric("review_queue_size", len(queue))


def test_the_endpoint_has_every_declared_metric_and_the_log_has_no_post_text(line, own_redis):
    line.send(post(1, "u r gr8 zqxjvword"), b"zqxjvword is no JSON", b'{"zqxjvword": 1}')
    worker = line.start(log_level="debug").ready()
    worker.wait_for_metric("posts_total", 3)
    worker.wait_for(lambda: len(samples(worker.port, "unslang_consumer_lag")) == 4, "lag")
    page = worker.get("/metrics")[1]
    exported = {
        row.split()[2]: row.split()[3] for row in page.splitlines() if row.startswith("# TYPE unslang_")
    }
    assert exported == {f"unslang_{name}": declared.kind for name, declared in (STREAM | REDIS).items()}
    assert worker.get("/healthz") == (200, "ok\n")
    worker.stop()
    assert worker.logged("dead letter")
    assert "zqxjvword" not in worker.output + page
    assert all(json.loads(row)["level"] for row in worker.output.splitlines())


def test_a_batch_of_long_posts_is_delivered_in_order(line, client):
    line.send(*[post(number, "wonderful " * 2500) for number in range(120)], partition=0)
    worker = line.start()
    line.drained(worker)
    line.verify(exactly_once=True)


def test_posts_at_the_size_limit_keep_a_worker_under_400_mb(line, client):
    """Compressed, so that one fetch holds them all."""
    producer = ck.Producer(line.config | {"compression.type": "zstd", "linger.ms": 1000})
    for number in range(12):
        producer.produce(line.input, post(number, "u r " * 50_000), partition=0)
    producer.flush()
    worker = line.start()
    line.drained(worker)
    status = Path(f"/proc/{worker.process.pid}/status")
    if not status.exists():
        pytest.skip("only Linux keeps a process's peak memory")
    peak = int(re.search(r"VmHWM:\s*(\d+) kB", status.read_text())[1])
    assert peak < 400_000
    assert len(line.read(line.output) + line.read(line.dead)) == 12


def test_a_metrics_port_that_is_taken_is_a_clear_error(line):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = line.run("run", metrics_port=taken.getsockname()[1])
    assert done.returncode == 2
    assert "metrics_port" in done.stderr


def test_several_processes_share_the_partitions_and_one_that_dies_is_restarted(line):
    supervisor = line.start(processes=2, instance_id="host", delivery="exactly-once", session_timeout=6)

    def started(count):
        lines = supervisor.wait_for(lambda: supervisor.logged("started")[count - 1 :], f"{count} starts")
        return lines[0]

    def holds_two(worker):
        return [s.value for s in samples(worker["port"], "unslang_assigned_partitions")] == [2]

    with line.load():
        first, second = started(1), started(2)
        supervisor.wait_for(lambda: holds_two(first) and holds_two(second), "an even share")
        os.kill(first["pid"], signal.SIGKILL)
        third = started(3)
        supervisor.wait_for(lambda: holds_two(third), "the restarted worker's share")
    line.drained(supervisor)
    supervisor.stop()
    assert [fetch(worker["port"], "/healthz")[0] for worker in (second, third)] == [0, 0]
    line.verify(exactly_once=True)


def test_workers_stop_when_their_supervisor_is_killed(line):
    supervisor = line.start(processes=2)
    supervisor.wait_for(lambda: len(supervisor.logged("started")) == 2, "both starts")
    supervisor.kill()
    wait_for(lambda: len(supervisor.logged("stopped")) == 2, "both to stop")


def test_the_supervisor_gives_up_on_a_fault_that_a_restart_cannot_mend(line):
    done = line.run("run", processes=2, kafka_ca_file=line.folder / "missing.pem")
    assert done.returncode == 2
    assert "missing.pem" in done.stderr
    assert "restarting" not in done.stderr
