import io
import json
import os
import pty
import select
import subprocess
import sys
from dataclasses import replace as with_settings

import pytest

from tests.worker.dictionary.support import clean_environment, eventually, flags, own_redis, sightings
from unslang import Decision
from unslang_worker.cli.main import main
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review import service, session
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.queue import ReviewQueue


@pytest.fixture
def unslang(settings, capfd, monkeypatch, normalizer):
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)
    monkeypatch.setattr(service, "Pipeline", lambda text, **_: Pipeline(text, normalizer=normalizer))

    def run(*arguments, status=0, settings=settings):
        assert main([*map(str, arguments), *flags(settings)]) == status
        return capfd.readouterr()

    return run


def entries(settings):
    with open_decisions(settings) as decisions:
        return decisions.store.dictionary().entries


def test_a_word_that_the_locale_cannot_show_is_reported_as_an_escape(tmp_path):
    (tmp_path / "own.csv").write_text("kafe,café\n", "utf-8")
    command = [sys.executable, "-m", "unslang_worker", "dictionary", "import", "own.csv"]
    environment = clean_environment() | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert rb"caf\xe9" in done.stdout


def test_set_reaches_a_running_worker_and_is_in_the_history(unslang, settings):
    with LiveDictionary(settings) as live:
        unslang("dictionary", "set", "Zorp", "sleep", "--lang", "en", "--author", "ana")
        eventually(lambda: live.dictionary.entries == {"en": {"zorp": Decision("replace", "sleep")}})
    assert "ana" in unslang("dictionary", "history", "zorp").out
    unslang("dictionary", "remove", "zorp")
    assert entries(settings) == {"en": {}}
    unslang("dictionary", "undo")
    assert "zorp" in entries(settings)["en"]
    unslang("dictionary", "rollback", 0)
    assert entries(settings) == {"en": {}}


def test_set_warns_about_a_standard_word_and_a_dry_run_saves_nothing(unslang, settings):
    assert "'house' is standard" in unslang("dictionary", "set", "house", "home", "--dry-run").err
    assert entries(settings) == {}


@pytest.mark.parametrize(("typed", "status"), [("yes\n", 0), ("\n", 1), ("", 1)])
def test_a_terminal_is_asked_before_a_standard_word_is_replaced(
    unslang, settings, monkeypatch, typed, status
):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    unslang("dictionary", "set", "house", "home", status=status)
    assert bool(entries(settings)) == (status == 0)


def test_the_list_shows_a_shipped_form_as_overruled(unslang):
    unslang("dictionary", "set", "gr8", "--action", "word")
    own, shipped, *_ = json.loads(unslang("dictionary", "list", "gr8", "--lang", "en", "--json").out)[
        "entries"
    ]
    assert (own["origin"], shipped["to"], shipped["overruled"]) == ("own", "great", True)


def test_import_is_all_or_nothing_and_normalize_reads_the_export(unslang, settings, tmp_path, capfd):
    file = tmp_path / "words.csv"
    file.write_text(f"zorp,sleep\nblorp,{'x' * 501}\n")
    assert "line 2" in unslang("dictionary", "import", file, status=2).err
    file.write_text("zorp,sleep\nblorp,=1+1\n")
    assert "2 of 2 entries" in unslang("dictionary", "import", file, "--dry-run").out
    assert entries(settings) == {}
    unslang("dictionary", "import", file)
    unslang("dictionary", "export", file)
    assert "'=1+1" in file.read_text()
    assert "Nothing to change" in unslang("dictionary", "import", file).out
    (tmp_path / "posts.txt").write_text("I need to zorp now\n")
    assert main(["normalize", str(tmp_path / "posts.txt"), "--dictionary", str(file)]) == 0
    assert capfd.readouterr().out == "I need to sleep now\n"


@pytest.mark.parametrize("tag", ["en-US", "eng", "all"])
def test_an_entry_is_kept_under_its_own_tag_and_applies_to_its_language(unslang, settings, normalizer, tag):
    ReviewQueue(settings).add(sightings("zorp", 1))
    assert "the sleep in" in unslang("dictionary", "set", "zorp", "sleep", "--lang", tag, "--dry-run").out
    unslang("dictionary", "set", "zorp", "sleep", "--lang", tag)
    assert "No words wait" in unslang("review", "list").err
    assert f"{tag},zorp,replace,sleep" in unslang("dictionary", "export").out
    pipeline = Pipeline(TextSettings(), normalizer)
    with LiveDictionary(settings) as live:
        pipeline.use(live.require())
    assert pipeline.normalizer.normalize("time to zorp", "en").normalized == "time to sleep"
    unslang("dictionary", "remove", "zorp", "--lang", tag)
    assert "zorp" in unslang("review", "list").out


def test_a_decision_is_saved_while_redis_is_down_and_published_later(unslang, tmp_path):
    with own_redis(tmp_path) as (server, settings):
        server.kill()
        assert (
            "don't have it yet" in unslang("dictionary", "set", "zorp", "x", settings=settings, status=1).err
        )
        server.start()
        unslang("dictionary", "sync", settings=settings)
        with LiveDictionary(settings) as live:
            assert live.require().version == 1


def test_review_lists_and_marks_words_and_says_when_it_has_no_redis(unslang, settings):
    ReviewQueue(settings).add(sightings("zorp", 3) + sightings("blorp", 2) + sightings("glorp", 1))
    assert [line.split()[0] for line in unslang("review", "--min-posts", 2).out.splitlines()[1:]] == [
        "zorp",
        "blorp",
    ]
    assert "not in the queue" in unslang("review", "mark", "name", "zorp", "typo", status=2).err
    unslang("review", "mark", "name", "zorp", "Blorp")
    assert [row["word"] for row in json.loads(unslang("review", "list", "--json").out)["words"]] == ["glorp"]
    assert "--redis-url" in unslang("review", settings=with_settings(settings, redis_url=None), status=2).err


def test_review_in_a_terminal_takes_one_key_a_word(settings):
    posts = sightings("zorp", 3) + sightings("blorp", 2) + sightings("glorp", 1)
    posts[0].text += " \x1b[2J"
    ReviewQueue(settings).add(posts)
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "unslang_worker", "review", *flags(settings)]
    process = subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=terminal, env=clean_environment()
    )
    screen = b""

    def answer(prompt, keys):
        nonlocal screen
        start = len(screen)
        while prompt not in screen[start:]:
            assert select.select([keyboard], [], [], 60)[0], screen
            screen += os.read(keyboard, 4096)
        os.write(keyboard, keys)

    try:
        for key in (b"i", b"u", b"r"):
            answer(b"q quit", key)
        answer(b"Replace with:", b"sleep\n")
        for key in (b"s", b"n", b"q"):
            answer(b"q quit", key)
        answer(b"2 decided, 1 skipped, 1 waiting", b"")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)
    assert b"\x1b[2J" not in screen
    assert entries(settings) == {"en": {"zorp": Decision("fallback", "sleep"), "glorp": Decision("name")}}


def test_set_takes_a_fallback_and_a_letter_case_and_reports_an_entry_without_effect(unslang, settings):
    unslang("dictionary", "set", "zorp", "sleep", "--action", "fallback")
    unslang("dictionary", "set", "PT", "Pacific Time", "--match-case")
    assert entries(settings) == {
        "*": {"zorp": Decision("fallback", "sleep"), "pt": Decision("replace", "Pacific Time", "PT")}
    }
    assert "no effect" in unslang("dictionary", "set", "#tbt", "throwback").err
    assert "no effect" in unslang("dictionary", "list", "--origin", "own").err


@pytest.mark.parametrize(
    ("key", "typed", "decision"),
    [
        ("i", "", Decision("fallback", "ur")),
        ("n", "\n", None),
        ("n", "y\n", Decision("name")),
        ("e", "your\n\n", None),
        ("e", "your\ny\n", Decision("replace", "your")),
    ],
)
def test_a_terminal_asks_before_it_overrules_the_pack(unslang, settings, monkeypatch, key, typed, decision):
    ReviewQueue(settings).add(sightings("ur", 2))
    keys = iter([key, "q"])
    monkeypatch.setattr(session, "_read_key", lambda _: next(keys))
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    for stream in ("stdin", "stdout"):
        monkeypatch.setattr(f"sys.{stream}.isatty", lambda: True)
    unslang("review")
    assert entries(settings).get("en", {}).get("ur") == decision
