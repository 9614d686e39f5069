"""A large change goes through in parts, and is still one change. Here a part has two entries."""

import io
import tracemalloc
from contextlib import closing

import pytest

from tests.worker.dictionary.support import decide, eventually, flags, own_redis, replace
from unslang.entries import Entry, Revision
from unslang.entry_files import to_csv
from unslang.errors import OptionError
from unslang_worker.cli.main import main
from unslang_worker.dictionary import cache, revisions
from unslang_worker.dictionary.connection import Connection
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.dictionary.staging import stage
from unslang_worker.dictionary.store import ConflictError, Store
from unslang_worker.review.decisions import open_decisions


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(revisions, "PART_SIZE", 2)
    monkeypatch.setattr(cache, "_FIELDS_A_CALL", 2)


@pytest.fixture
def store(settings):
    with closing(Store(settings.store)) as store:
        yield store


@pytest.fixture
def dictionary(settings, capfd):
    def run(*arguments):
        assert main(["dictionary", *map(str, arguments), *flags(settings)]) == 0
        return capfd.readouterr()

    return run


def invented(count, to="x"):
    return [replace(f"w{number}", to) for number in range(count)]


def staged(text):
    return stage(io.BytesIO(text.encode()), "own.csv", lang="en", terms=False)


def test_an_import_is_previewed_published_exported_and_undone_whole(dictionary, settings, store, tmp_path):
    decide(settings, replace("w3", "old"), replace("w4", "x"))
    before, file = store.dictionary().entries, tmp_path / "own.csv"
    file.write_text("".join(f"w{number},x\n" for number in [*range(15), 0]))
    preview = dictionary("import", file, "--lang", "en", "--dry-run").out.splitlines()
    assert (len(preview), preview[-1][:8]) == (15, "14 of 15")
    report = dictionary("import", file, "--lang", "en").out.splitlines()
    assert report[:11] == [*preview[:10], "and 4 more"]
    after = {"en": {entry.word: entry.decision for entry in invented(15)}}
    with LiveDictionary(settings) as live:
        assert (live.require().entries, live.dictionary.version) == (after, 2)
        dictionary("export", file)
        assert file.read_bytes() == to_csv(live.dictionary)
        for version, command, entries in [(3, ["undo"], before), (4, ["rollback", 2], after)]:
            dictionary(*command)
            eventually(lambda version=version: live.dictionary.version == version)
            assert live.dictionary.entries == store.dictionary().entries == entries


def test_a_warning_knows_of_the_store_and_of_the_files_other_parts(dictionary, settings, tmp_path):
    decide(settings, replace("blorf", "eat"))
    file = tmp_path / "own.csv"
    file.write_text("lang,word,to\n*,zorp,sleep\n*,blorf,dine\nen,qqa,a\nen,qqb,b\nen,zorp,rest\n")
    warnings = dictionary("import", file, "--dry-run").err.splitlines()
    assert [line.partition(":")[2].split(":")[0] for line in warnings] == [
        " 'zorp' has no effect in en",
        " 'blorf' has no effect in en",
    ]


def test_two_meanings_are_refused_however_far_apart():
    text = "".join(f"w{number},x\n" for number in range(300)) + "W0,y\n"
    with pytest.raises(OptionError, match="line 301: 'w0' has another meaning on line 1"), staged(text):
        pass


def test_the_longest_import_may_have_a_header_too(monkeypatch):
    monkeypatch.setattr("unslang.entry_files.MAX_IMPORTED_LINES", 2)
    with staged("word,to\na,b\nc,d\n") as entries:
        assert entries.size == 2
    with pytest.raises(OptionError, match="import it in parts"), staged("word,to\na,b\nc,d\ne,f\n"):
        pass


def test_an_import_that_fails_half_way_saves_nothing(store):
    def entries():
        yield from invented(5)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.take(entries(), "ana", "", shown=0)
    assert (store.history(), store.get("en", "w0").decision) == ([], None)


def test_a_write_that_fails_half_way_leaves_redis_as_it_was(settings, monkeypatch):
    def entries():
        yield from (Revision("en", entry.word, entry.decision, "ana", 0) for entry in invented(9))
        raise KeyboardInterrupt

    monkeypatch.setattr(cache, "MAX_STEP_ENTRIES", 2)
    decide(settings, replace("a", "1"))
    held = cache.Cache(Connection(settings))
    before = held.read()
    with pytest.raises(KeyboardInterrupt):
        held.write(before.summary, 2, "stamp", 9, entries(), whole=True)
    assert held.read() == before


def test_a_write_gives_way_to_one_that_came_between_its_parts(settings):
    def entries():
        decide(settings, replace("b", "2"))
        yield Revision("en", "late", None, "ana", 0)

    decide(settings, replace("a", "1"))
    held = cache.Cache(Connection(settings))
    assert not held.write(held.summary(), 2, "stamp", 2, entries(), whole=False)
    assert held.read().languages["en"].keys() == {"a", "b"}


def test_redis_has_longer_than_usual_to_apply_a_large_change(tmp_path):
    def commands():
        yield from (("HSET", "words", number, "x") for number in range(1000))
        connection.client.client_pause(1500, all=False)  # Half as long again as its timeout.

    with own_redis(tmp_path) as (_, settings):
        connection = Connection(settings)
        assert connection.transact("words", lambda: True, commands())
        assert connection.client.hlen("words") == 1000


def test_a_rollback_takes_each_word_to_its_own_earliest_state(store):
    for entries in (invented(3, "a"), invented(5, "b"), [Entry("en", "w0", None)], invented(7, "c")):
        store.decide(entries, "ana")
    with pytest.raises(ConflictError, match="and 4 more"):
        store.undo(2, "ana")
    assert store.roll_back(1, "ana").size == 7
    assert store.dictionary().entries["en"] == {entry.word: entry.decision for entry in invented(3, "a")}


def test_a_state_that_was_half_read_holds_no_later_read_in_the_past(store):
    store.decide(invented(5), "ana")
    with store.state() as state:
        rest = state.since(0)
        next(rest)
    with closing(Store(store.path)) as other:
        other.decide([replace("a", "1")], "ben")
    assert store.head()[0] == 2


def test_a_load_during_which_entries_change_gives_the_last_state(settings, store, monkeypatch):
    def scan_and_change(self, summary):
        content = scan(self, summary)
        decide(settings, replace("w0", "newer"), Entry("en", "w1", None), replace("new", "y"))
        return content

    decide(settings, *invented(9))
    scan = cache.Cache._scan
    monkeypatch.setattr(cache.Cache, "_scan", scan_and_change)
    with LiveDictionary(settings) as live:
        assert live.require() == store.dictionary()
        assert live.dictionary.version == 2


def test_a_whole_reload_keeps_the_objects_of_what_did_not_change(settings, monkeypatch):
    monkeypatch.setattr(cache, "MAX_STEP_ENTRIES", 2)
    decide(settings, replace("a", "1"), replace("x", "y", "ms"))
    with LiveDictionary(settings) as live:
        first = live.require().entries
        decide(settings, *invented(5))
        eventually(lambda: live.dictionary.version == 2)
        assert live.dictionary.entries["ms"] is first["ms"]
        assert live.dictionary.entries["en"]["a"] is first["en"]["a"]


def test_an_import_and_its_undoing_hold_only_a_part_in_memory(settings, monkeypatch):
    monkeypatch.setattr(revisions, "PART_SIZE", 100)
    monkeypatch.setattr(cache, "_FIELDS_A_CALL", 100)
    monkeypatch.setattr(cache, "MAX_STEP_ENTRIES", 100)
    file = io.BytesIO(b"".join(b"w%d,x\n" % number for number in range(10_000)))
    with open_decisions(settings) as decisions, stage(file, "own.csv", lang="en", terms=False) as entries:
        tracemalloc.start()
        decisions.publish(decisions.store.take(entries.by_word(), "ana", "", shown=10))
        decisions.publish(decisions.store.undo(1, "ana", shown=10))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert decisions.published == 2
    assert peak < 1_000_000  # The entries alone would take twice this.
