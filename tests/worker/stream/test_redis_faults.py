"""Whatever happens to Redis, the stream goes on with its last dictionary and says so."""

import time

import pytest
from redis import Redis

from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.queue import ReviewQueue

pytestmark = pytest.mark.servers


def teach(line, word, meaning):
    done = line.run(f"dictionary set {word} {meaning} --lang en")
    assert done.returncode == 0, done.stderr


def normalized(line, worker, text):
    id = str(time.monotonic_ns())
    line.send(post(id, text))
    line.drained(worker)
    return next(record["normalized"] for record in line.records() if record["id"] == id)


@pytest.fixture
def worker(line, own_redis):
    """A running worker that knows one word of the operator's."""
    teach(line, "zorp", "sleep")
    return line.start(lang="en", redis_timeout=2).ready()


def test_a_decision_reaches_a_running_worker(line, worker):
    assert normalized(line, worker, "zorp then blarg") == "sleep then blarg"
    version = worker.metric("dictionary_version")
    teach(line, "blarg", "eat")
    worker.wait_for_metric("dictionary_version", version + 1)
    assert normalized(line, worker, "zorp then blarg") == "sleep then eat"


def test_a_dead_redis_stops_nothing_and_the_queue_catches_up(line, worker, own_redis):
    own_redis.kill()
    worker.wait_for_metric("redis_up", 0)
    assert normalized(line, worker, "zorp zqxjv") == "sleep zqxjv"
    assert worker.get("/readyz")[0] == 200
    worker.wait_for_metric("review_buffered_posts", 1)
    own_redis.start()
    worker.wait_for_metric("review_buffered_posts", 0)
    assert ReviewQueue(DictionarySettings(redis_url=own_redis.url)).row("en", "zqxjv").posts == 1


def test_a_frozen_redis_holds_up_no_batch_and_no_scrape(line, own_redis):
    teach(line, "zorp", "sleep")
    # If anything in the stream's way waited for Redis, it would wait for longer than this test does.
    worker = line.start(lang="en", redis_timeout=3000).ready()
    own_redis.freeze()
    for number in range(5):
        assert normalized(line, worker, f"zorp zqxjv {number}") == f"sleep zqxjv {number}"
    worker.wait_for(lambda: worker.metric("dictionary_staleness_seconds") > 1, "staleness")
    worker.stop()


def test_counts_sent_to_a_frozen_redis_are_not_doubled_by_the_retry(line, worker, own_redis):
    normalized(line, worker, "first wvxkq")
    worker.wait_for_metric("review_buffered_posts", 0)
    own_redis.freeze()
    line.send(*[post(number, f"zqxjv number {number}") for number in range(50)])
    line.drained(worker)
    worker.wait_for(lambda: worker.logged("review queue"), "a call to time out")
    worker.wait_for_metric("redis_up", 0)
    own_redis.thaw()  # It now runs the call that timed out, and then the retry.
    worker.wait_for_metric("review_buffered_posts", 0)
    assert ReviewQueue(DictionarySettings(redis_url=own_redis.url)).row("en", "zqxjv").posts == 50


def test_the_buffer_is_bounded_and_what_it_drops_is_counted(line, worker, own_redis):
    own_redis.kill()
    line.send(*[post(number, f"zqxjv {number}") for number in range(40_000)])
    worker.wait_for_metric("posts_total", 40_000)
    buffered = worker.metric("review_buffered_posts")
    assert buffered <= 32_000
    assert buffered + worker.metric("review_dropped_total") == 40_000


def test_an_emptied_redis_leaves_the_worker_its_dictionary(line, worker, own_redis):
    with Redis.from_url(own_redis.url) as redis:
        redis.flushall()
    worker.wait_for(lambda: worker.metric("dictionary_staleness_seconds") > 1, "staleness")
    assert worker.metric("redis_up") == worker.metric("dictionary_entries") == 1
    assert normalized(line, worker, "zorp") == "sleep"


def test_a_bad_entry_is_counted_and_the_good_ones_hold(line, worker, own_redis):
    with Redis.from_url(own_redis.url) as redis:
        redis.hset("unslang:dictionary", "en\tbroken", b"\xff not JSON")
    worker.wait_for_metric("dictionary_bad_entries", 1)
    assert normalized(line, worker, "zorp broken") == "sleep broken"


def test_a_worker_that_starts_without_redis_waits_and_publishes_nothing(line, own_redis):
    teach(line, "zorp", "sleep")
    line.send(post(1, "zorp"))
    own_redis.freeze()
    worker = line.start(lang="en", redis_timeout=1)
    worker.wait_for(lambda: worker.logged("none is loaded yet"), "its complaint")
    assert worker.get("/readyz") == (503, "waiting for the dictionary from Redis\n")
    assert worker.get("/healthz")[0] == 200
    assert worker.metric("messages_consumed_total") == 0
    own_redis.thaw()
    assert wait_for(line.records, "the record")[0]["normalized"] == "sleep"


def test_an_empty_redis_is_version_zero_unless_the_worker_is_told_to_wait(line, own_redis):
    patient = line.start(wait_for_dictionary=True)
    eager = line.start()
    normalized(line, eager, "hello")
    assert line.records()[0]["dictionary"] == 0
    assert patient.get("/readyz")[0] == 503
    teach(line, "zorp", "sleep")
    patient.ready()
