"""`unslang review`: the queue of unknown words, from a terminal."""

import argparse
import sys
from itertools import islice
from typing import get_args

from unslang import Decision
from unslang.entries import Entry, checked, language_tag
from unslang.errors import OptionError
from unslang.tags import standard_tag
from unslang_worker.dictionary.connection import NoRedisError
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review import terminal
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.queue import Case, QueueFilter, Sort
from unslang_worker.review.service import ReviewService, WaitingWord
from unslang_worker.review.session import Session
from unslang_worker.review.terminal import add_command, author, positive
from unslang_worker.settings import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Without a command, a terminal goes through the words one by one, and a pipe gets the list."
    )
    parser.set_defaults(handler=_review)
    terminal.add_common_flags(parser, writes=True)
    commands = parser.add_subparsers(metavar="COMMAND")
    listing = add_command(commands, "list", "show the words that wait", _list)
    marking = add_command(commands, "mark", "give several words the same decision", _mark, writes=True)
    marking.add_argument("action", choices=("word", "name", "ignore"))
    marking.add_argument("words", nargs="+", metavar="WORD")
    marking.add_argument("--lang", dest="queue_lang", default=argparse.SUPPRESS, metavar="TAG")
    add_command(commands, "clear", "empty the queue; decisions stay", _clear)
    for command in (parser, listing):
        _add_filters(command.add_argument_group("which words", argument_default=argparse.SUPPRESS))


def run(args: argparse.Namespace) -> int:
    settings = load(DictionarySettings, args)
    if not settings.redis_url:
        raise NoRedisError  # Before the store's file is made.
    with open_decisions(settings) as decisions:
        status: int = args.handler(args, ReviewService(decisions, load(TextSettings, args)))
    return status


def _add_filters(group: argparse._ArgumentGroup) -> None:
    group.add_argument("--sort", choices=get_args(Sort), help="(default: posts)")
    group.add_argument("--lang", dest="queue_lang", metavar="TAG", help="only this language")
    group.add_argument("--search", metavar="TEXT", help="only words that contain this")
    group.add_argument("--min-posts", type=positive, metavar="N", help="only words in this many posts")
    group.add_argument("--case", choices=get_args(Case), help="by how most of the queued posts write a word")
    group.add_argument("--new", action="store_true", help="only words first seen in the last day")
    group.add_argument("--limit", type=positive, metavar="N", help="how many to list (default: 50)")
    group.add_argument("--json", action="store_true", help="list as JSON, with examples")


def _filter(args: argparse.Namespace) -> QueueFilter:
    given = {name: getattr(args, name) for name in QueueFilter.__struct_fields__ if name in args}
    return QueueFilter(**given, lang=language_tag(args.queue_lang) if "queue_lang" in args else None)


def _review(args: argparse.Namespace, service: ReviewService) -> int:
    if "json" in args or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return _list(args, service)
    Session(service, _filter(args), author(args)).run()
    return 0


def _list(args: argparse.Namespace, service: ReviewService) -> int:
    limit = getattr(args, "limit", 50)
    words = list(islice(service.every_waiting(_filter(args), min(limit, 500)), limit))
    if "json" in args:
        terminal.print_json({"words": words})
    elif not words:
        terminal.warn("No words wait.")
    else:
        header = ("WORD", "LANG", "POSTS", "LAST DAY", "DAY BEFORE", "SUGGESTIONS")
        terminal.print_table(header, map(_cells, words))
    return 0


def _cells(word: WaitingWord) -> tuple[object, ...]:
    suggestions = ", ".join(suggestion.to for suggestion in word.suggestions[:3])
    counts = word.posts, word.last_day, word.day_before
    return word.word, word.lang, *counts, suggestions


def _mark(args: argparse.Namespace, service: ReviewService) -> int:
    languages = service.queue.languages()
    if "queue_lang" in args:
        languages = [standard_tag(args.queue_lang, languages)]
    entries = []
    for word in args.words:
        possible = [checked(Entry(lang, word, Decision(args.action))) for lang in languages]
        queued = [entry for entry in possible if service.queue.row(entry.lang, entry.word)]
        if not queued:
            raise OptionError(f"{word!r} is not in the queue; `unslang dictionary set` decides any word")
        entries += queued
    for entry in entries:
        for note in service.preview(entry).notes:
            terminal.warn(f"note: {entry.word}: {note}")
    undecided = {(entry.lang, entry.word): 0 for entry in entries}
    return terminal.report(
        service.decisions.decide(entries, author(args), expected=undecided), service.decisions
    )


def _clear(args: argparse.Namespace, service: ReviewService) -> int:
    service.queue.clear()
    print("The queue is empty.")
    return 0
