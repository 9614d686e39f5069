"""`unslang normalize`: a file or standard input, through the pipeline, to standard output."""

import argparse
import codecs
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import BinaryIO, get_args

from unslang.errors import OptionError, UnslangError
from unslang.pack.storage import SHIPPED
from unslang_worker.cli.garbage import collect_garbage_rarely
from unslang_worker.cli.lines import EXIT_STATUS, add_input, input_format, open_input
from unslang_worker.cli.outputs import refuse_other_formats, refuse_overwriting
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.files.converters import make_converter
from unslang_worker.files.formats import Format, output_format
from unslang_worker.files.job import Job
from unslang_worker.pipeline.pipeline import Part, Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.settings import add_flags, load

_FEED_TIMEOUT_SECONDS = 60.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE] [options]"
    parser.epilog = EXIT_STATUS
    add_input(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="write here, in the format of the name's suffix")
    formats = get_args(Format)
    add("--from", dest="format", choices=formats, help="the input's format (default: by its name or start)")
    add(
        "--to", choices=[f for f in formats if f != "json"], help="the output's format (default: the input's)"
    )
    add("--processes", type=int, metavar="N", help="how many to use (default: one a core for a large input)")
    toggle = argparse.BooleanOptionalAction
    add(
        "--summary",
        action=toggle,
        help="end with the OOV rate and top unknown words (default: on a terminal)",
    )
    add(
        "--escape-formulas",
        action=toggle,
        default=True,
        help="put ' before a cell that a spreadsheet would run",
    )
    add("--live-dictionary", action="store_true", help="apply the decisions in Redis too")
    add("--feed-queue", action="store_true", help="send unknown words to the review queue in Redis")
    add_flags(parser, TextSettings, DictionarySettings)


def run(args: argparse.Namespace) -> int:
    settings = load(TextSettings, args)
    if args.processes is not None and args.processes < 1:
        raise OptionError("--processes takes 1 or more")
    output_name = args.output or "-"
    refuse_overwriting(args, [output_name], [args.file or "-", SHIPPED])
    refuse_other_formats(
        output_name, "name the output .csv, which spreadsheets open, or .tsv, .jsonl or .txt"
    )
    collect_garbage_rarely()
    with ExitStack() as stack:
        pipeline = Pipeline(settings)
        observe = _connect(args, pipeline, stack) if args.live_dictionary or args.feed_queue else None
        if not observe:
            pipeline.spare_unwritten_fields()
        input_file = stack.enter_context(open_input(args))
        format = input_format(args, input_file, settings)
        if observe and format == "norm":
            raise OptionError("--feed-queue needs posts, and a .norm file has only tokens")
        to = args.to or output_format(output_name, format)
        if args.fields or args.enrich:
            to = _format_with_fields(args, format, to)
        if args.native_script and "native" not in settings.fields and to not in ("json", "jsonl"):
            raise OptionError("--native-script adds a field to records; write them with --to jsonl")
        converter = make_converter(input_file, pipeline, format, to, args.escape_formulas)
        output = stack.enter_context(_create(output_name))
        # Excel takes a table without this mark for one in the machine's old code page.
        if args.output and input_file.has_bom and to in ("csv", "tsv"):
            output.write(codecs.BOM_UTF8)
        watched = sys.stderr.isatty()
        job = Job(
            input_file=input_file,
            converter=converter,
            processes=args.processes,
            summarize=(watched if args.summary is None else args.summary) and format != "norm",
            show_progress=watched and not input_file.file.isatty() and not output.isatty(),
            observe=observe,
        )
        return 1 if job.run(output) else 0


def _format_with_fields(args: argparse.Namespace, format: Format, to: Format) -> Format:
    """The flags ask for fields, which lines of text have no room for."""
    if to == "text" and not args.to and not args.output:
        return "jsonl"
    if to in ("text", "norm") or (args.enrich and to in ("csv", "tsv") and format not in ("csv", "tsv")):
        raise OptionError("this output has no room for --fields or --enrich; write it with --to jsonl")
    return to


def _create(path: str) -> BinaryIO:
    if path == "-":
        # Under PYTHONUNBUFFERED, `sys.stdout.buffer` is a raw file, which may write less than it is given.
        return open(sys.stdout.fileno(), "wb", closefd=False)
    return open(path, "wb")


def _connect(args: argparse.Namespace, pipeline: Pipeline, stack: ExitStack) -> Callable[[Part], None] | None:
    """Apply the live dictionary and start the feeder, as asked. Returns what feeds posts to the queue."""
    from unslang_worker.dictionary.cache import check_redis
    from unslang_worker.dictionary.live import LiveDictionary
    from unslang_worker.review.feeder import QueueFeeder

    settings = load(DictionarySettings, args)
    if not settings.redis_url:
        raise OptionError("--live-dictionary and --feed-queue need --redis-url or UNSLANG_REDIS_URL")
    if args.live_dictionary:
        # Read once, so that one version of the dictionary makes the whole file.
        with LiveDictionary(settings) as live:
            pipeline.use(live.require())
    if not args.feed_queue:
        return None
    check_redis(settings)
    feeder = QueueFeeder(settings)

    def close() -> None:
        feeder.close(_FEED_TIMEOUT_SECONDS)
        if dropped := feeder.status().dropped:
            raise UnslangError(
                f"Redis went away, and {dropped:,} posts missed the queue; running again is safe"
            )

    stack.callback(close)
    return lambda part: feeder.feed(part.results, part.posts, part.deleted, wait=True)
