import time
from dataclasses import replace as with_settings

import pytest

from tests.worker.dictionary.support import decide, eventually, own_redis, replace
from unslang.entries import Entry
from unslang_worker.dictionary.cache import MAX_STEP_ENTRIES
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.review.decisions import open_decisions


def english(dictionary):
    return {word: decision.to for word, decision in dictionary.entries.get("en", {}).items()}


def key(settings):
    return f"{settings.redis_prefix}:dictionary"


def wait_until_in_sync(live):
    now = time.time()
    eventually(lambda: live.status().last_sync > now)


def sync(settings):
    with open_decisions(settings) as decisions:
        decisions.sync(verify=True)
        assert decisions.problem is None
        return decisions.store.dictionary()


def test_an_empty_redis_is_version_zero_unless_told_to_wait(settings):
    with (
        LiveDictionary(settings) as live,
        LiveDictionary(with_settings(settings, wait_for_dictionary=True)) as waiting,
    ):
        assert live.require().version == 0
        with pytest.raises(RedisUnavailableError, match="no dictionary"):
            waiting.require()
        decide(settings, replace("a", "1"))
        assert waiting.wait_ready(30)
        assert english(waiting.dictionary) == {"a": "1"}


def test_a_first_install_without_decisions_releases_waiting_workers(settings):
    with LiveDictionary(with_settings(settings, wait_for_dictionary=True)) as waiting:
        sync(settings)
        assert waiting.wait_ready(30)
        assert waiting.dictionary.version == 0
        decide(settings, replace("a", "1"))
        eventually(lambda: english(waiting.dictionary) == {"a": "1"})


def test_an_empty_store_is_published_by_a_server_but_not_by_a_passing_command(settings, client):
    with open_decisions(settings) as decisions:
        assert not client.exists(key(settings))
        decisions.keep_in_sync()
        for _ in range(2):
            eventually(lambda: client.delete(key(settings)))


def test_small_changes_arrive_without_a_reload_and_share_other_languages(settings):
    decide(settings, replace("a", "1"), replace("x", "y", "ms"))
    with LiveDictionary(settings) as live:
        first = live.require()
        decide(settings, replace("b", "2"))
        decide(settings, Entry("en", "a", None))
        eventually(lambda: live.dictionary.version == 3)
        assert (english(first), english(live.dictionary)) == ({"a": "1"}, {"b": "2"})
        assert live.dictionary.entries["ms"] is first.entries["ms"]


def test_a_change_too_large_for_a_step_arrives_whole(settings):
    decide(settings, replace("a", "1"))
    with LiveDictionary(settings) as live:
        live.require()
        decide(settings, Entry("en", "a", None), *(replace(f"w{n}", "x") for n in range(MAX_STEP_ENTRIES)))
        eventually(lambda: live.dictionary.version == 2)
        assert live.status().entries == MAX_STEP_ENTRIES


def test_an_emptied_redis_is_refilled_and_the_worker_never_falls_back(settings, client, caplog):
    decide(settings, replace("a", "1"))
    with LiveDictionary(settings) as live, open_decisions(settings) as decisions:
        snapshot = live.require()
        client.delete(key(settings))
        eventually(lambda: "keeping version 1" in caplog.text)
        assert live.status().redis_up
        decisions.keep_in_sync()
        wait_until_in_sync(live)
        assert live.dictionary is snapshot


def test_an_older_backup_of_redis_is_not_followed(settings, client, caplog):
    decide(settings, replace("a", "1"))
    backup = client.dump(key(settings))
    decide(settings, replace("a", "2"))
    with LiveDictionary(settings) as live:
        live.require()
        client.restore(key(settings), 0, backup, replace=True)
        eventually(lambda: "older" in caplog.text)
        assert english(live.dictionary) == {"a": "2"}
        sync(settings)
        wait_until_in_sync(live)


@pytest.mark.parametrize("junk", [b"\xff", b"{}", b'{"decision":{"action":"replace"},"author":"","time":1}'])
def test_a_bad_entry_is_counted_and_skipped_until_it_is_mended(settings, client, junk):
    decide(settings, replace("a", "1"), replace("b", "2"))
    client.hset(key(settings), "en\ta", junk)
    with LiveDictionary(settings) as live:
        assert english(live.require()) == {"b": "2"}
        assert (live.status().bad_entries, live.status().last_sync) == (1, 0)
        sync(settings)
        wait_until_in_sync(live)
        assert (english(live.dictionary), live.status().bad_entries) == ({"a": "1", "b": "2"}, 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda client, key: client.set(key, "junk"),
        lambda client, key: client.hset(key, "head", "junk"),
        lambda client, key: client.hset(key, "junk", "junk"),
        lambda client, key: client.hdel(key, "en\ta"),
    ],
)
def test_a_damaged_cache_costs_a_running_worker_nothing_and_is_mended(settings, client, damage, caplog):
    decide(settings, replace("a", "1"))
    with LiveDictionary(settings) as live:
        live.require()
        damage(client, key(settings))
        eventually(lambda: "keeping version 1" in caplog.text)
        assert english(live.dictionary) == {"a": "1"}
        decide(settings, replace("b", "2"))
        wait_until_in_sync(live)
        assert english(live.dictionary) == {"a": "1", "b": "2"}


def test_a_newer_format_is_refused_and_not_overwritten(settings, client):
    client.hset(key(settings), "head", '{"format":2}')
    with LiveDictionary(settings) as live, pytest.raises(RedisUnavailableError, match="upgrade unslang"):
        live.require()
    with open_decisions(settings) as decisions:
        decisions.decide([replace("a", "1")], "ana")
        assert "upgrade unslang" in decisions.problem
    assert client.hgetall(key(settings)) == {b"head": b'{"format":2}'}


def test_a_worker_waits_for_an_absent_redis_and_outlives_a_frozen_one(tmp_path):
    with own_redis(tmp_path) as (server, settings):
        server.kill()
        with LiveDictionary(settings) as live:
            with pytest.raises(RedisUnavailableError, match=str(server.port)):
                live.require()
            assert not live.wait_ready(0)
            server.start()
            decide(settings, replace("a", "1"))
            eventually(lambda: live.dictionary.version == 1)
            server.freeze()
            eventually(lambda: not live.status().redis_up)
            assert (live.wait_ready(0), english(live.dictionary)) == (True, {"a": "1"})
            server.thaw()
            wait_until_in_sync(live)


def test_a_new_store_takes_over_a_filled_redis(settings, tmp_path):
    decide(settings, replace("a", "1"), author="ana")
    new = with_settings(settings, store=str(tmp_path / "new.db"))
    assert decide(new, replace("b", "2"), author="ben").version == 2
    with LiveDictionary(settings) as live, open_decisions(new) as decisions:
        assert english(live.require()) == {"a": "1", "b": "2"}
        assert decisions.store.get("en", "a").author == "ana"


def test_a_new_store_that_fills_an_emptied_redis_takes_nothing_from_a_worker(
    settings, client, tmp_path, caplog
):
    decide(settings, replace("a", "1"))
    with LiveDictionary(settings) as live:
        live.require()
        client.delete(key(settings))
        decide(with_settings(settings, store=str(tmp_path / "new.db")), replace("b", "2"))
        eventually(lambda: "earlier store" in caplog.text)
        assert english(live.dictionary) == {"a": "1"}
        sync(settings)
        eventually(lambda: english(live.dictionary) == {"a": "1", "b": "2"})


def test_two_stores_that_drifted_apart_merge_and_come_to_rest(settings, tmp_path):
    other = with_settings(settings, store=str(tmp_path / "other.db"))
    decide(settings, replace("both", "old"), replace("gone", "x"))
    sync(other)
    decide(with_settings(other, redis_url=None), replace("theirs", "1"), replace("both", "earlier"))
    decide(settings, replace("ours", "2"), replace("both", "later"))
    decide(settings, Entry("en", "gone", None))
    with LiveDictionary(settings) as live:
        live.require()
        merged = sync(other)
        assert english(merged) == {"both": "later", "theirs": "1", "ours": "2"}
        assert [sync(each) for each in (settings, other, settings)] == [merged] * 3
        eventually(lambda: live.dictionary == merged)
