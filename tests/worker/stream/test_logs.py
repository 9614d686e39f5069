import json
import logging

from unslang_worker.stream import logs
from unslang_worker.stream.logs import Formatter, Repeats


def record(message, level=logging.WARNING, **extra):
    names = {"name": "unslang_worker.x", "levelno": level, "levelname": logging.getLevelName(level)}
    return logging.makeLogRecord({"msg": message, **names, **extra})


def test_a_record_is_one_line_of_json_with_its_fields():
    line = Formatter(as_json=True).format(record("two\nlines", partition=3))
    assert "\n" not in line
    assert json.loads(line).items() >= {"level": "warning", "message": "two\nlines", "partition": 3}.items()


def test_a_terminal_gets_the_fields_after_the_message():
    assert Formatter(as_json=False).format(record("hello", partition=3)).endswith("warning hello partition=3")


def test_a_repeated_warning_is_held_back_and_counted_but_an_error_is_not(monkeypatch):
    repeats = Repeats()
    assert [repeats.filter(record(text)) for text in ("a", "a", "b", "a")] == [True, False, True, False]
    assert all(repeats.filter(record("lost", logging.ERROR)) for _ in range(3))
    monkeypatch.setattr(logs, "QUIET_SECONDS", 0)
    later = record("a")
    assert repeats.filter(later)
    assert later.repeats == 2
