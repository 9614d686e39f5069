from dataclasses import replace as with_settings

import pytest

from tests.worker.dictionary.support import counts, crowd, eventually, examples, own_redis, result, sightings
from unslang_worker.pipeline.posts import Post
from unslang_worker.review import feeder as feeder_module
from unslang_worker.review.feeder import QueueFeeder
from unslang_worker.review.queue import ReviewQueue

DAY = 86_400


@pytest.fixture
def key(settings):
    return lambda name: f"{settings.redis_prefix}:queue:{name}"


def ids(posts):
    return [str(n) for n in range(posts)]


def test_a_posts_examples_go_from_every_generation_with_the_words_that_only_it_had(queue, client, key):
    queue.add([result("an old zorp and blorp", "zorp", "blorp"), result("a kept zorp", "zorp")], ["1", "10"])
    client.expire(key("examples"), DAY)
    queue.add([result("a new zorp", "zorp")], ["2"])
    assert len(examples(queue)["zorp"]) == 3
    queue.forget(["1", "2", "never seen"])
    assert (examples(queue), counts(queue)) == ({"zorp": ["a kept zorp"]}, [("zorp", 3)])
    assert client.ttl(key("sources-before")) > 0
    queue.forget(["10"])
    assert set(client.keys(key("*"))) == {key(n).encode() for n in ("meta", "seen", "seen-before", "deleted")}


def test_a_word_goes_with_its_last_post_even_without_examples(settings):
    queue = ReviewQueue(with_settings(settings, example_days=0))
    queue.add(sightings("zorp", 8), ids(8))
    queue.forget(ids(7) * 2)
    assert counts(queue) == [("zorp", 8)]
    queue.forget(["7"])
    assert queue.row("en", "zorp") is None


def test_a_word_in_more_posts_than_are_traced_stays(queue):
    queue.add(sightings("zorp", 11), ids(11))
    queue.forget(ids(10))
    assert examples(queue) == {"zorp": []}


def test_an_account_takes_all_of_its_examples_and_the_words_that_only_it_used(settings, queue):
    posts = sightings("spam", 30) + sightings("zorp", 3) + crowd(1200)
    accounts = ["bot"] * 32 + ["ana"] + ["bot"] * 1200
    with QueueFeeder(settings) as feeder:
        feeder.feed(posts, [Post(str(n), "", account=account) for n, account in enumerate(accounts)])
        eventually(lambda: feeder.status().buffered == 0)
        queue.forget(ids(31))
        assert len(queue.row("en", "zorp").examples) == 2
        feeder.feed([], [], ["account:bot"])
        eventually(lambda: feeder.status().buffered == 0)
    assert examples(queue) == {"zorp": [posts[32].text]}


def test_a_post_that_comes_after_its_deletion_is_left_out(queue):
    queue.forget(["0", "account:bot"])
    posts = sightings("zorp", 3)
    queue.add(posts, ids(3), [None, "account:bot", "account:ana"])
    assert examples(queue) == {"zorp": [posts[2].text]}


@pytest.mark.parametrize("index", ["sources", "sources-before"])
def test_examples_whose_index_redis_evicted_are_not_shown_or_kept(queue, client, key, index):
    queue.add(sightings("zorp", 20), ids(20))
    if index == "sources-before":
        client.expire(key("examples"), DAY)
        queue.add([])
    assert client.delete(key(index))
    assert examples(queue) == {"zorp": []}
    queue.add([result("a new blorp", "blorp")], ["new"])
    assert not any(client.hexists(key(name), "en\tzorp") for name in ("examples", "examples-before"))


@pytest.mark.parametrize(("room", "left"), [(10**6, {"blorp": ["a blorp"]}), (1, {})])
def test_no_deletion_is_dropped_when_the_buffer_overflows(tmp_path, monkeypatch, room, left):
    monkeypatch.setattr(feeder_module, "MAX_BUFFERED_POSTS", 1)
    monkeypatch.setattr(feeder_module, "MAX_DELETION_BYTES", room, raising=False)
    with own_redis(tmp_path) as (server, settings), QueueFeeder(settings) as feeder:
        queue = ReviewQueue(with_settings(settings, redis_timeout=30))
        queue.add([result("a zorp", "zorp"), result("a blorp", "blorp")], ["1", "2"])
        server.freeze()
        eventually(lambda: not feeder.status().redis_up)
        feeder.feed([result("a buffered florp", "florp")], [Post("3", "")], ["other"])
        feeder.feed([result("a dropped glorp", "glorp")], [Post("4", "")], ["1", "3"])
        assert (feeder.status().buffered, feeder.status().dropped) == (4, 1)
        server.thaw()
        eventually(lambda: feeder.status().buffered == 0)
        assert examples(queue) == left
