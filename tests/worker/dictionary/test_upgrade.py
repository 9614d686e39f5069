"""Release 0.1 beside this one. How it reads and writes is spelled out here, and must never change."""

import sqlite3
from contextlib import closing
from typing import Literal

import msgspec
from msgspec import Struct

from tests.worker.dictionary.support import decide, eventually, replace
from unslang import Decision
from unslang.entries import Entry
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.dictionary.store import Store
from unslang_worker.review.decisions import open_decisions

NARROW = [
    Entry("en", "ur", Decision("fallback", "your")),
    Entry("en", "pt", Decision("replace", "price target", "pt")),
]


class ReleasedDecision(Struct):
    action: Literal["replace", "word", "name", "ignore", "term"]
    to: str | None = None


class ReleasedValue(Struct):
    decision: ReleasedDecision | None
    author: str
    time: float


class ReleasedRevision(ReleasedValue):
    lang: str
    word: str


class ReleasedStep(Struct):
    revisions: list[ReleasedRevision]


def test_a_released_worker_finds_no_entry_where_this_one_finds_a_narrow_one(settings, client):
    key = f"{settings.redis_prefix}:dictionary"
    decide(settings, replace("ur", "your"), replace("zorp", "sleep"))
    with LiveDictionary(settings) as running:
        running.require()
        decide(settings, *NARROW)
        eventually(lambda: running.dictionary.version == 2)
        with LiveDictionary(settings) as new:
            assert new.require() == running.dictionary
    assert all(running.dictionary.entries["en"][entry.word] == entry.decision for entry in NARROW)
    values = client.hmget(key, "en\tur", "en\tpt", "en\tzorp")
    assert [msgspec.json.decode(value, type=ReleasedValue).decision for value in values] == [
        None,
        None,
        ReleasedDecision("replace", "sleep"),
    ]
    [step] = [
        msgspec.json.decode(client.get(each), type=ReleasedStep) for each in client.keys(f"{key}:after:*")
    ]
    assert [revision.decision for revision in step.revisions] == [None, None]


def test_narrow_entries_return_after_the_released_server_has_refilled_redis_without_them(settings, client):
    key = f"{settings.redis_prefix}:dictionary"
    decide(settings, *NARROW)
    for field in ("en\tur", "en\tpt"):
        client.hset(
            key, field, msgspec.json.encode(msgspec.json.decode(client.hget(key, field), type=ReleasedValue))
        )
    with LiveDictionary(settings) as live, open_decisions(settings) as decisions:
        assert not any(live.require().entries.values())
        decisions.sync(verify=True)
        eventually(lambda: len(live.dictionary.entries["en"]) == 2)


def test_both_releases_can_use_one_store(settings):
    decide(settings, replace("zorp", "sleep"))
    with closing(sqlite3.connect(settings.store, isolation_level=None)) as released:
        released.execute("DROP TABLE requests")  # Which leaves the store as that release made it.
        with closing(Store(settings.store)) as store:
            assert store.decide(NARROW, "ana", request="a key").version == 2
            assert released.execute("PRAGMA user_version").fetchone() == (1,)
            seen = released.execute("SELECT word, action FROM entries ORDER BY word").fetchall()
            assert seen == [("pt", None), ("ur", None), ("zorp", "replace")]
            released.execute("INSERT INTO changes VALUES (3, 'stamp', 0, 'ben', '', 1)")
            released.execute("INSERT OR REPLACE INTO entries VALUES ('en', 'ur', 'word', NULL, 'ben', 0, 3)")
            assert store.dictionary().entries["en"] == {
                "zorp": Decision("replace", "sleep"),
                "pt": NARROW[1].decision,
                "ur": Decision("word"),
            }
