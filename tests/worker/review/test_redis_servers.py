"""Redis as operators run it: with a replica, a memory limit, or an ACL."""

import re
import secrets
from contextlib import contextmanager
from dataclasses import replace as with_settings
from pathlib import Path

import pytest
import redis

from scripts.servers import Redis
from scripts.servers.process import HOST, free_port
from tests.worker.dictionary.support import (
    counts,
    crowd,
    decide,
    eventually,
    examples,
    own_redis,
    replace,
    sightings,
)
from unslang_worker.dictionary import connection
from unslang_worker.dictionary.cache import check_redis
from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.feeder import QueueFeeder
from unslang_worker.review.queue import ReviewQueue


@pytest.fixture
def server(tmp_path):
    """Settings for a Redis of this test's own, and a client that administers it."""
    with own_redis(tmp_path) as (server, settings), redis.Redis.from_url(server.url) as admin:
        yield with_settings(settings, redis_timeout=30), admin


@contextmanager
def failed_over(admin, folder):
    """A new primary takes the address. The old one keeps its connections, as a replica that lags."""
    port = admin.config_get("port")["port"]
    with Redis(folder / "successor") as successor, redis.Redis.from_url(successor.url) as new:
        admin.config_set("repl-diskless-sync-delay", 0)
        new.replicaof(HOST, port)
        eventually(lambda: new.info("replication")["master_link_status"] == "up")
        new.replicaof("NO", "ONE")
        admin.config_set("port", free_port())
        new.config_set("port", port)
        admin.replicaof(HOST, successor.port)
        yield


def test_after_a_failover_decisions_and_the_queue_reach_the_new_primary(server, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "CONNECTION_SECONDS", 3600, raising=False)
    settings, admin = server
    with open_decisions(settings) as decisions, QueueFeeder(settings) as feeder:
        decisions.queue.add(sightings("zorp", 1))
        decisions.keep_in_sync()
        eventually(lambda: feeder.status().redis_up and admin.exists("unslang:dictionary"))
        with failed_over(admin, tmp_path):
            decisions.decide([replace("zorp", "sleep")], "ana")
            feeder.feed(sightings("blorp", 2))
            eventually(lambda: "version 1" in check_redis(settings))
            eventually(lambda: counts(ReviewQueue(settings)) == [("blorp", 2)])


def test_a_worker_that_only_reads_follows_a_failover_too(server, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "CONNECTION_SECONDS", 0.5, raising=False)
    settings, admin = server
    with LiveDictionary(settings) as live:
        live.require()
        with failed_over(admin, tmp_path):
            decide(settings, replace("zorp", "sleep"))
            eventually(lambda: live.dictionary.version == 1)


def overfill(admin, by):
    admin.config_set("maxmemory", max(1, admin.info("memory")["used_memory"] - by))


def test_in_a_full_redis_the_queue_makes_room_for_posts_and_decisions(server):
    settings, admin = server
    queue = ReviewQueue(settings)
    queue.add(crowd(6000) + sightings("zorp", 2))
    overfill(admin, 500_000)
    queue.add(sightings("zorp", 3))
    size = queue.size()[0]
    assert (1000 < size < 6000, counts(queue)[0]) == (True, ("zorp", 3))
    overfill(admin, 500_000)
    decide(settings, replace("zorp", "sleep"))
    assert 1000 < queue.size()[0] < size - 1


def test_a_redis_that_stays_full_takes_deletions_and_a_lower_size_and_lets_workers_start(server):
    settings, admin = server
    decide(settings, replace("blorp", "eat"))
    queue, posts = ReviewQueue(with_settings(settings, queue_size=10)), sightings("zorp", 2)
    ReviewQueue(settings).add(posts + crowd(100), ["0", "1"])
    admin.config_set("maxmemory", 1)
    with QueueFeeder(with_settings(settings, queue_size=10)) as feeder:
        feeder.feed(sightings("florp", 1), deleted=["0"])
        eventually(lambda: queue.size()[0] == 10)
    assert examples(queue)["zorp"] == [posts[1].text]
    with pytest.raises(RedisUnavailableError, match="raise its maxmemory"):
        queue.add(posts)
    with LiveDictionary(settings) as live:
        assert live.require().version == 1


def test_the_manuals_acl_allows_all_that_unslang_does(server):
    settings, admin = server
    manual = (Path(__file__).parents[3] / "docs/deployment.md").read_text()
    [line] = re.findall("^ACL SETUSER .*", manual, re.MULTILINE)
    password = secrets.token_hex(8)
    admin.execute_command(*line.replace("PASSWORD", password).split())
    url = settings.redis_url.replace("//", f"//unslang:{password}@").removesuffix("0") + "3"
    settings = with_settings(settings, redis_url=url, queue_size=5)
    with LiveDictionary(settings) as live, open_decisions(settings) as decisions:
        for version, word in enumerate(("blorp", "florp"), 1):
            decisions.decide([replace(word, "eat")], "ana")
            eventually(lambda version=version: live.dictionary.version == version)
        queue = decisions.queue
        queue.add(crowd(10) + sightings("zorp", 2), [str(n) for n in range(12)])
        queue.connection.client.expire("unslang:queue:examples", 60)
        queue.add(sightings("zorp", 3))
        queue.forget(["10"])
        assert (queue.size()[0], counts(queue)[0]) == (5, ("zorp", 3))
        decisions.decide([replace("zorp", "sleep")], "ana")
        decisions.sync(verify=True)
        queue.clear()
        assert "version 3" in check_redis(settings)
        assert admin.acl_log() == []
        with pytest.raises(redis.exceptions.NoPermissionError):
            queue.connection.client.get("another:key")
