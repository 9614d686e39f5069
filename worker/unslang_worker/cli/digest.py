"""`unslang digest`: the topics of a file of posts, or of a time window of the output topic."""

import argparse
import json
import re
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import msgspec

from unslang import Result
from unslang.digest import Digest, Digester, Topic
from unslang.digest.digester import check_topics
from unslang.errors import OptionError
from unslang_worker.cli.garbage import collect_garbage_rarely
from unslang_worker.cli.lines import EXIT_STATUS, add_input, input_format, open_input, report
from unslang_worker.files.conversions import make_converter
from unslang_worker.files.summary import plural
from unslang_worker.pipeline.messages import MessageReader
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.posts import Post, UnusableMessage, account_id
from unslang_worker.pipeline.records import SCHEMA_VERSION, to_json
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.printing import printable
from unslang_worker.settings import add_flags, load
from unslang_worker.stream.settings import StreamSettings

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_SHOWN_TOPICS = 12
_LONGEST_EXAMPLE = 280


class _Record(Result, kw_only=True):
    id: str


class _Collector:
    """Feeds a digester, and leaves out what goes with a deletion: a post's retweets, an account's posts."""

    def __init__(self) -> None:
        self._digester = Digester()
        self._goes_with: defaultdict[str, list[str]] = defaultdict(list)
        self._deleted: set[str] = set()

    def add(self, id: str, result: Result, post: Post | None) -> None:
        self._digester.add(id, result)
        if post and post.original:
            self._goes_with[post.original].append(id)
        if post and post.account:
            self._goes_with[account_id(post.account)].append(id)

    def delete(self, id: str) -> None:
        self._deleted.add(id)

    def digest(self, topics: int) -> Digest:
        for deleted in self._deleted:
            for id in (deleted, *self._goes_with[deleted]):
                self._digester.delete(id)
        return self._digester.digest(topics)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE] [options]\n       %(prog)s --since TIME [--until TIME] [options]"
    parser.epilog = EXIT_STATUS
    add_input(parser)
    add = parser.add_argument
    formats = ("jsonl", "json", "text", "csv", "tsv")
    add("--from", dest="format", choices=formats, help="the input's format (default: by its name or start)")
    add("--json", action="store_true", help="write one JSON object, with the ids of each topic's posts")
    add("--topics", type=int, default=50, metavar="N", help="the most topics to find (default: 50)")
    add(
        "--all", action="store_true", help=f"describe every topic in full, not only the first {_SHOWN_TOPICS}"
    )
    add(
        "--since",
        metavar="TIME",
        help="read the output topic from this long ago (30m, 6h, 2d) or an ISO time",
    )
    add("--until", metavar="TIME", help="and up to this time (default: now)")
    add_flags(parser, TextSettings, StreamSettings)


def run(args: argparse.Namespace) -> int:
    check_topics(args.topics)
    if args.until and not args.since:
        raise OptionError("--until needs --since")
    if args.since and args.file:
        raise OptionError("--since reads the output topic; give either that or a file")
    collect_garbage_rarely()
    collector = _Collector()
    bad = _read_topic(args, collector) if args.since else _read_file(args, collector)
    digest = collector.digest(args.topics)
    if args.json:
        sys.stdout.buffer.write(to_json(digest) + b"\n")
    else:
        width = min(max(shutil.get_terminal_size().columns, 40), 120)
        lines = describe(digest, width, len(digest.topics) if args.all else _SHOWN_TOPICS)
        sys.stdout.buffer.write("".join(f"{line}\n" for line in lines).encode())
    return 1 if bad else 0


def describe(digest: Digest, width: int, shown: int) -> Iterator[str]:
    """The digest for a terminal: `shown` topics in full, and a line for each of the others."""

    def wrap(label: str, text: str) -> list[str]:
        text = printable(" ".join(text.split()))
        return textwrap.wrap(
            text, width, initial_indent=label, subsequent_indent=" " * len(label), break_on_hyphens=False
        )

    def example(label: str, topic: Topic, count: int) -> Iterator[str]:
        for post in topic.examples[:count]:
            text = post.normalized[:_LONGEST_EXAMPLE] + "…" * (len(post.normalized) > _LONGEST_EXAMPLE)
            yield from wrap(label, text + f" ({post.copies:,} times)" * (post.copies > 1))

    yield (
        f"{plural(digest.posts, 'post')}, {digest.distinct:,} distinct:"
        f" {plural(len(digest.topics), 'topic')}, and {plural(digest.other, 'post')} in none"
    )
    for rank, topic in enumerate(digest.topics, 1):
        terms = ", ".join(topic.terms) or "(no key terms)"
        if rank <= shown + 1:
            yield ""
        if rank > shown:
            yield from wrap(
                f"{rank:>2}. ", f"{', '.join(topic.terms[:5]) or terms} ({plural(topic.size, 'post')})"
            )
            continue
        yield from wrap(f"{rank:>2}. ", terms)
        share = topic.size / digest.posts
        yield f"    {plural(topic.size, 'post')} ({share:.1%}), {topic.distinct:,} distinct"
        yield from example("    > ", topic, 3)
        for part in topic.subtopics:
            yield from wrap("    - ", f"{', '.join(part.terms[:5])} ({plural(part.size, 'post')})")
            yield from example("      > ", part, 1)
        yield from wrap(
            "    Unknown: ", ", ".join(f"{word[:30]} ({n:,})" for word, n in topic.unknown.items())
        )


def parse_time(text: str, now: datetime) -> datetime:
    """A span before `now`, or an ISO 8601 time, which without an offset is local."""
    try:
        if span := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smhd])", text.strip()):
            return now - timedelta(**{_UNITS[span[2]]: float(span[1])})
        return datetime.fromisoformat(text.strip()).astimezone(UTC)
    except (ValueError, OverflowError):
        raise OptionError(f"{text!r} is not a time; try 30m, 6h, 2d or 2026-03-01T09:00Z") from None


def _read_file(args: argparse.Namespace, collector: _Collector) -> int:
    settings = replace(
        load(TextSettings, args), keep_post=False, native_script=False, fields=(), enrich=False
    )
    bad = 0
    with open_input(args) as input_file:
        format = input_format(args, input_file, settings)
        converter = make_converter(input_file, Pipeline(settings), format, "jsonl")
        for chunk in converter.chunks():
            for _, part, problems, _ in converter.convert(chunk):
                for post, result in zip(part.posts, part.results, strict=True):
                    collector.add(post.id, result, post)
                for id in part.deleted:
                    collector.delete(id)
                bad += report(input_file, problems)
    return bad


def _read_topic(args: argparse.Namespace, collector: _Collector) -> int:
    from unslang_worker.stream.window import read_window

    settings, now = load(StreamSettings, args), datetime.now(UTC)
    since, until = parse_time(args.since, now), parse_time(args.until, now) if args.until else None
    if since >= (until or now):
        raise OptionError("--since must be earlier than --until, and than now")
    bad = 0
    for message in read_window(settings, since, until):
        try:
            if message.value is not None:
                _add_record(message.value, collector)
            elif message.key:
                collector.delete(message.key.decode(errors="replace"))
        except (ValueError, LookupError, TypeError, RecursionError):
            bad += 1
    if bad:
        problem = f"{plural(bad, 'message')} of {settings.output_topic} left out"
        print(f"{problem}: not records of schema {SCHEMA_VERSION}", file=sys.stderr)
    return bad


def _add_record(record: bytes, collector: _Collector) -> None:
    fields = json.loads(record)  # Unlike msgspec, this takes the lone surrogate of a cut-off emoji.
    if fields["schema"] != SCHEMA_VERSION:
        raise ValueError(fields["schema"])
    if fields.get("deleted"):
        collector.delete(fields["id"])
    else:
        result = msgspec.convert(fields, _Record)
        collector.add(result.id, result, _post_in(fields.get("post")))


def _post_in(message: object) -> Post | None:
    """The post in a record's copy of its message, which alone says who wrote it."""
    with suppress(UnusableMessage):
        return next((each for each in MessageReader().read(to_json(message)) if isinstance(each, Post)), None)
    return None
