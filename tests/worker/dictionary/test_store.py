import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.worker.dictionary.support import replace
from unslang import Decision
from unslang.entries import Entry
from unslang.errors import OptionError
from unslang_worker.dictionary.database import StoreError
from unslang_worker.dictionary.store import ConflictError, NotFoundError, Store


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "store.db")) as store:
        yield store


def english(store):
    return {word: decision.to for word, decision in store.dictionary().entries.get("en", {}).items()}


def test_another_connection_sees_a_decision_under_its_folded_word(store):
    with closing(Store(store.path)) as other:
        assert other.dictionary().version == 0
        store.decide([replace("  Y’Know ", "you  know", "EN")], "ana")
        assert english(other) == {"y'know": "you know"}


def test_a_decision_that_changes_nothing_makes_no_version(store):
    store.decide([replace("a", "b")], "ana")
    snapshot = store.dictionary()
    assert store.decide([replace("a", "b")], "ben").size == 0
    assert store.dictionary() is snapshot


def test_a_snapshot_never_changes(store):
    store.decide([replace("a", "b")], "ana")
    snapshot = store.dictionary()
    store.decide([Entry("en", "a", None)], "ana")
    assert (list(snapshot.entries["en"]), english(store)) == (["a"], {})


@pytest.mark.parametrize(
    "bad",
    [
        replace(" ", "x"),
        replace("x", " "),
        replace("x", "y", "english!"),
        replace("x" * 201, "y"),
        replace("x", "y\x00"),
        replace("x\ud83d", "y"),
        Entry("en", "x", Decision("word", "y")),
    ],
)
def test_one_bad_entry_refuses_the_whole_change(store, bad):
    with pytest.raises(OptionError):
        store.decide([replace("a", "b"), bad], "ana")
    assert store.history() == []


def test_of_reviewers_who_decide_one_word_at_once_only_one_succeeds(tmp_path):
    def attempt(number):
        with closing(Store(tmp_path / "new.db")) as store:
            try:
                return store.decide(
                    [replace("a", str(number))], str(number), expected={("en", "a"): 0}
                ).author
            except ConflictError as error:
                return error

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(attempt, range(8)))
    [winner] = [outcome for outcome in outcomes if isinstance(outcome, str)]
    assert all(outcome == winner or outcome.current[0].author == winner for outcome in outcomes)


def test_undo_reverses_one_change_and_refuses_if_its_word_moved_on(store):
    store.decide([replace("a", "1")], "ana")
    store.decide([replace("a", "2")], "ben")
    store.decide([replace("b", "3")], "ana")
    with pytest.raises(ConflictError, match="ben"):
        store.undo(1, "ana")
    store.undo(2, "ben")
    assert english(store) == {"a": "1", "b": "3"}
    store.undo(1, "ana")
    assert english(store) == {"b": "3"}
    with pytest.raises(NotFoundError):
        store.undo(10**30, "ana")


def test_rollback_is_a_newer_version_that_can_be_undone(store):
    for entry in (replace("a", "1"), replace("a", "2"), replace("a", "3"), replace("b", "4")):
        store.decide([entry], "ana")
    with pytest.raises(ConflictError):
        store.roll_back(1, "ben", latest=3)
    assert store.roll_back(1, "ben", latest=4).version == 5
    assert english(store) == {"a": "1"}
    store.undo(5, "ben")
    assert english(store) == {"a": "3", "b": "4"}


def test_history_has_author_and_time_and_can_follow_one_word(store):
    first = store.decide([replace("a", "1"), replace("b", "2")], "ana")
    store.decide([replace("b", "3")], "ben")
    assert [change.author for change in store.history()] == ["ben", "ana"]
    [change] = store.history(word="a")
    assert [difference.word for difference in change.differences] == ["a"]
    assert change.time == pytest.approx(first.time, abs=60)


@pytest.mark.parametrize(
    ("pragma", "message"),
    [("user_version = 2", "upgrade unslang"), ("application_id = 1", "another program")],
)
def test_a_newer_or_foreign_database_is_refused(store, pragma, message):
    with closing(sqlite3.connect(store.path)) as db:
        db.execute(f"PRAGMA {pragma}")
    with pytest.raises(StoreError, match=message):
        Store(store.path)


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("u,you\n" * 100)
    with pytest.raises(StoreError, match="not a database"):
        Store(path)
    assert path.read_text() == "u,you\n" * 100
