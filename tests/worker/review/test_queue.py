import time
from dataclasses import replace as with_settings

import pytest

from tests.worker.dictionary.support import (
    counts,
    crowd,
    decide,
    eventually,
    own_redis,
    replace,
    result,
    sightings,
)
from unslang import Decision
from unslang.entries import Entry
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.review import feeder as feeder_module
from unslang_worker.review.examples import MAX_EXAMPLE_LENGTH, occurrences
from unslang_worker.review.feeder import QueueFeeder
from unslang_worker.review.queue import QueueFilter, ReviewQueue

DAY = 86_400


def days_from_now(settings, days):
    return ReviewQueue(settings, lambda: time.time() + days * DAY)


def test_words_rank_by_distinct_posts_and_retweets_and_replays_count_once(queue):
    viral = [result(f"RT @fan{n}: such a blorp", "blorp") for n in range(9)] + [
        result("such a blorp", "blorp")
    ]
    for _ in range(2):
        queue.add(viral + sightings("zorp", 7) + sightings("zorp", 2, "ms"))
    assert counts(queue) == [("zorp", 7), ("zorp", 2), ("blorp", 1)]
    assert [len(row.examples) for row in queue.page(QueueFilter()).rows] == [5, 2, 1]
    assert queue.size()[0] == 3


def test_replays_are_still_known_after_the_filter_of_seen_posts_turns_over(settings, queue, client):
    client.hset(f"{settings.redis_prefix}:queue:meta", "seen", 999_999)
    queue.add(sightings("zorp", 3))
    assert client.hget(f"{settings.redis_prefix}:queue:meta", "seen") == b"0"
    queue.add(sightings("zorp", 4))
    assert counts(queue) == [("zorp", 4)]


def test_growth_puts_a_new_word_above_a_steady_one_and_a_faded_one(settings, queue):
    steady = sightings("steady", 100)
    days_from_now(settings, -5).add(sightings("faded", 60))
    days_from_now(settings, -1).add(steady[:50])
    queue.add(steady[50:] + sightings("rising", 10))
    assert [word for word, _ in counts(queue)] == ["steady", "faded", "rising"]
    assert counts(queue, sort="growth")[0] == ("rising", 10)
    assert (queue.row("en", "steady").last_day, queue.row("en", "steady").day_before) == (50, 50)
    assert ("faded", 60) not in counts(queue, new=True)
    assert queue.size()[1] == pytest.approx(5 * DAY, abs=600)


def test_filters_and_pages(queue):
    names = [
        result(f"we met {name} today", "mcblorp") for name in ("McBlorp", "MCBLORP", "Mcblorp", "mcblorp")
    ]
    queue.add(names + sightings("z.rp", 3) + sightings("zorp", 2, "ms"))
    assert queue.row("en", "mcblorp").capitalized == 0.75
    assert counts(queue, case="capitalized") == [("mcblorp", 4)]
    assert counts(queue, case="lower", min_posts=3, sort="growth") == [("z.rp", 3)]
    assert counts(queue, search="Z.") == [("z.rp", 3)]
    assert counts(queue, search="en") == []
    assert counts(queue, lang="ms") == [("zorp", 2)]
    first = queue.page(QueueFilter(), limit=2)
    second = queue.page(QueueFilter(), first.next, 2)
    assert ([row.word for row in second.rows], second.next) == (["zorp"], None)


def test_a_search_goes_through_a_long_queue_in_parts(queue, client):
    queue.add([*crowd(12_000), result("a zorp", "a-zorp")])
    client.config_resetstat()
    assert counts(queue, search="zorp") == [("a-zorp", 1)]
    assert client.info("commandstats")["cmdstat_evalsha"]["calls"] >= 3


def test_a_lowered_size_is_reached_in_parts(settings, queue, client):
    queue.add(crowd(3000))
    client.config_resetstat()
    ReviewQueue(with_settings(settings, queue_size=100)).add(sightings("zorp", 3))
    assert client.info("commandstats")["cmdstat_evalsha"]["calls"] >= 6
    assert (queue.size()[0], counts(queue)[0]) == (100, ("zorp", 3))


def test_posts_full_of_unknown_words_are_sent_a_few_at_a_time(settings, queue, client):
    client.config_resetstat()
    with QueueFeeder(settings) as feeder:
        feeder.feed([result(f"post {n}", *(f"w{n}x{k}" for k in range(200))) for n in range(30)])
        eventually(lambda: feeder.status().buffered == 0)
    assert queue.size()[0] == 6000
    assert client.info("commandstats")["cmdstat_hincrby"]["calls"] >= 3  # One for each call that adds.


def test_redis_never_sees_a_mention_url_or_address(settings, queue, normalizer):
    post = normalizer.normalize(
        "RT @eve: @alice &amp; &#64;bob: the zorblax is at https://example.org/x, ask bo@example.net \ud83d"
    )
    post.unknown = ["zorblax"]
    queue.add([post])
    assert queue.row(post.lang, "zorblax").examples == [
        "@user & @user: the zorblax is at http, ask user@example.com ?"
    ]


def test_the_example_of_a_long_post_is_the_part_around_the_word(queue):
    queue.add([result("so on " * 2000 + "Zorp" + " so forth" * 2000, "zorp")])
    [example] = queue.row("en", "zorp").examples
    assert len(example) == MAX_EXAMPLE_LENGTH + 2
    assert [example[start:end] for start, end in occurrences("zorp", example)] == ["Zorp"]


def test_examples_expire_even_while_new_ones_come_and_counts_stay(settings, queue, client):
    key, posts = f"{settings.redis_prefix}:queue:examples", sightings("zorp", 3)
    queue.add(posts[:2])
    assert client.ttl(key) == pytest.approx(7 * DAY, abs=600)
    client.expire(key, DAY)
    queue.add(posts[2:])
    assert len(queue.row("en", "zorp").examples) == 3
    assert 0 < client.ttl(f"{key}-before") <= DAY
    client.expire(f"{key}-before", 0)
    assert (queue.row("en", "zorp").posts, queue.row("en", "zorp").examples) == (3, [posts[2].text])


def test_any_text_comes_back_as_it_went_in(queue):
    text = 'zorp \x00 \\ " \n \x7f 😀 ಕನ್ನಡ'
    queue.add([result(text, "zorp")])
    assert queue.row("en", "zorp").examples == [text]


def test_no_examples_are_kept_if_so_set(settings, client):
    ReviewQueue(with_settings(settings, example_days=0)).add(sightings("zorp", 3))
    assert client.keys(f"{settings.redis_prefix}:queue:examples*") == []


def test_a_flood_of_new_words_takes_no_more_memory_and_spares_the_frequent(settings, client):
    queue = ReviewQueue(with_settings(settings, queue_size=200))
    queue.add(sightings("zorp", 3))

    def flood(first):
        words = [f"w{n}" for n in range(first, first + 2000)]
        queue.add([result(f"what is {word}", word) for word in words], words)
        keys = client.keys(f"{settings.redis_prefix}:*")
        sizes = {b"hash": client.hlen, b"zset": client.zcard, b"string": client.strlen}
        return {key: sizes[client.type(key)](key) for key in keys if b"examples" not in key}, keys

    (before, _), (after, keys) = flood(0), flood(2000)
    assert before == after
    assert all(client.hlen(key) <= 200 for key in keys if b"examples" in key)
    assert (queue.size()[0], counts(queue)[0]) == (200, ("zorp", 3))


def test_a_decided_word_leaves_and_returns_with_its_counts_when_undone(settings, queue):
    queue.add(sightings("zorp", 3) + sightings("zorp", 1, "ms"))
    decide(settings, Entry("*", "zorp", Decision("ignore")))
    queue.add(sightings("zorp", 4))
    assert (counts(queue), queue.size()[0]) == ([], 0)
    decide(settings, Entry("*", "zorp", None), replace("zorp", "x", "ms"))
    assert counts(queue) == [("zorp", 4)]


def test_a_damaged_queue_holds_up_no_decision_and_can_be_cleared(settings, queue, client):
    queue.add(sightings("zorp", 3))
    client.set(f"{settings.redis_prefix}:queue:rows", "junk")
    assert decide(settings, replace("zorp", "x")).version == 1
    with pytest.raises(RedisUnavailableError, match="review clear"):
        counts(queue)
    queue.clear()
    assert counts(queue) == []


def test_a_newer_format_is_refused(settings, queue, client):
    client.hset(f"{settings.redis_prefix}:queue:meta", "format", 2)
    with pytest.raises(RedisUnavailableError, match="newer unslang"):
        queue.add(sightings("zorp", 1))


def test_the_feeder_reports_the_queue_and_drops_nothing_when_told_to_wait(settings, queue, monkeypatch):
    monkeypatch.setattr(feeder_module, "MAX_BUFFERED_POSTS", 1000)
    posts = sightings("zorp", 2500)
    feeder = QueueFeeder(settings)
    for start in range(0, len(posts), 500):
        feeder.feed([*posts[start : start + 500], result("all is well")], wait=True)
    eventually(lambda: feeder.status().queue_size == 1)
    feeder.close(30)
    assert (feeder.status().dropped, counts(queue)) == (0, [("zorp", 2500)])


def test_a_frozen_redis_costs_only_the_overflow_and_retries_double_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(feeder_module, "MAX_BUFFERED_POSTS", 100)
    posts = sightings("zorp", 150)
    with own_redis(tmp_path) as (server, settings), QueueFeeder(settings) as feeder:
        eventually(lambda: feeder.status().redis_up)
        server.freeze()
        for start in range(0, 150, 50):
            feeder.feed(posts[start : start + 50])
        eventually(lambda: not feeder.status().redis_up)
        assert (feeder.status().buffered, feeder.status().dropped) == (100, 50)
        server.thaw()
        eventually(lambda: feeder.status().buffered == 0)
        assert counts(ReviewQueue(settings)) == [("zorp", 100)]


def test_closing_without_redis_counts_what_is_lost(tmp_path):
    with own_redis(tmp_path) as (server, settings):
        server.kill()
        feeder = QueueFeeder(settings)
        feeder.feed(sightings("zorp", 5), wait=True)
        feeder.close(600)
        assert (feeder.status().buffered, feeder.status().dropped) == (0, 5)


@pytest.mark.parametrize(
    ("text", "word", "share"),
    [
        ("won 1place", "1place", 0),
        ("cali is California #Cali", "cali", 0),
        ("y’all", "y'all", 0),
        ("Cali or cali", "cali", 1),
        ("S/O to you", "s/o", 1),
    ],
)
def test_only_the_word_itself_with_a_capital_counts_as_capitalized(queue, text, word, share):
    queue.add([result(text, word)])
    assert queue.row("en", word).capitalized == share
