import dataclasses
import os
import time
import uuid
from contextlib import contextmanager

import pytest
import redis

from scripts.servers import Redis
from unslang import Decision, Result
from unslang.entries import Entry
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.queue import QueueFilter, ReviewQueue


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def replace(word, to, lang="en"):
    return Entry(lang, word, Decision("replace", to))


def decide(settings, *entries, author="ana"):
    with open_decisions(dataclasses.replace(settings, redis_timeout=30)) as decisions:
        change = decisions.decide(entries, author)
        assert decisions.problem is None
    return change


def result(text, *unknown, lang="en"):
    """A normalized post whose unknown words are as given, whatever a pack would make of it."""
    return Result(text, text, lang, [], [], list(unknown), len(text.split()), len(unknown), "test", 0)


def sightings(word, posts, lang="en"):
    return [result(f"we saw the {word} in the garden {n} times", word, lang=lang) for n in range(posts)]


def crowd(words):
    """Posts with a new word each."""
    return [result(f"what is a w{n}x", f"w{n}x") for n in range(words)]


def counts(queue, **where):
    return [(row.word, row.posts) for row in queue.page(QueueFilter(**where)).rows]


def examples(queue):
    return {row.word: row.examples for row in queue.page(QueueFilter()).rows}


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def settings(redis_server, tmp_path):
    return DictionarySettings(
        redis_url=redis_server.url,
        redis_timeout=30,
        redis_prefix=uuid.uuid4().hex,
        store=str(tmp_path / "store.db"),
    )


@pytest.fixture
def client(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        yield client


@pytest.fixture
def queue(settings):
    return ReviewQueue(settings)


@contextmanager
def own_redis(folder, **options):
    """A server that a test may kill or freeze, and impatient settings for it."""
    with Redis(folder / "redis", **options) as server:
        yield (
            server,
            DictionarySettings(redis_url=server.url, redis_timeout=1, store=str(folder / "own.db")),
        )


def clean_environment():
    return {name: value for name, value in os.environ.items() if not name.startswith("UNSLANG_")}


def flags(settings):
    redis_flags = ["--redis-url", settings.redis_url, "--redis-prefix", settings.redis_prefix]
    return ["--store", settings.store, *(redis_flags if settings.redis_url else [])]
