"""`unslang normalize`: files or standard input, through the pipeline, to files or standard output."""

import argparse
import codecs
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import get_args

from unslang.errors import OptionError, UnslangError
from unslang.pack.storage import SHIPPED
from unslang_worker.cli.garbage import collect_garbage_rarely
from unslang_worker.cli.lines import EXIT_STATUS, add_encoding, input_format, open_named
from unslang_worker.cli.outputs import refuse_other_formats, refuse_overwriting
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.files.compression import codec_by_name, format_suffix, through
from unslang_worker.files.conversions import make_converter
from unslang_worker.files.folders import Task, find_tasks
from unslang_worker.files.formats import TABLES, Format, names_a_file, output_format
from unslang_worker.files.input_file import InputFile
from unslang_worker.files.job import Job, usable_cores
from unslang_worker.files.output_file import open_output, partial_path
from unslang_worker.files.progress import Progress, Watcher
from unslang_worker.files.summary import Summary, plural
from unslang_worker.pipeline.pipeline import Part, Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.settings import add_flags, load

_FEED_TIMEOUT_SECONDS = 60.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH ...] [options]"
    parser.epilog = EXIT_STATUS
    add = parser.add_argument
    add(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, compressed or not, and folders (default: standard input)",
    )
    add(
        "-o",
        "--output",
        metavar="PATH",
        help="a file, in the format of its suffix; or a folder, where each output keeps its input's name",
    )
    add("--overwrite", action="store_true", help="redo the files that the output folder has already")
    add_encoding(parser)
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
    paths, output = args.paths or ["-"], args.output or "-"
    tasks = find_tasks(paths, Path(output), args.to) if _writes_a_folder(paths, output) else []
    outputs: list[str | Path] = [task.output for task in tasks] or [output]
    refuse_overwriting(
        args, ["-", *outputs, *map(partial_path, outputs)], [*([t.source for t in tasks] or paths), SHIPPED]
    )
    if not tasks:
        advice = "name the output .csv, which spreadsheets open, or .tsv, .jsonl, .parquet or .txt"
        refuse_other_formats(output, advice)
    collect_garbage_rarely()
    with ExitStack() as stack:
        pipeline = Pipeline(settings)
        observe = _connect(args, pipeline, stack) if args.live_dictionary or args.feed_queue else None
        if not observe:
            pipeline.spare_unwritten_fields()
        command = _Command(args, pipeline, observe)
        return command.backfill(tasks, Path(output)) if tasks else command.one(paths[0], output)


def _writes_a_folder(paths: list[str], output: str) -> bool:
    if output != "-" and (os.path.isdir(output) or output.endswith(os.sep)):
        return True
    if len(paths) == 1 and not os.path.isdir(paths[0]):
        return False
    for path in filter("-".__ne__, paths):
        os.stat(path)  # Several words of a text are more likely than several files without -o.
    # A folder of Parquet files commonly has that suffix.
    is_dataset = format_suffix(output) == ".parquet" and os.path.isdir(paths[0])
    if output == "-" or os.path.exists(output) or (names_a_file(output) and not is_dataset):
        raise OptionError("several files give an output each; name a folder for them: -o FOLDER")
    return True


@dataclass
class _Command:
    args: argparse.Namespace
    pipeline: Pipeline
    observe: Callable[[Part], None] | None

    @property
    def _summarize(self) -> bool:
        return sys.stderr.isatty() if self.args.summary is None else bool(self.args.summary)

    def one(self, source: str, output: str) -> int:
        with open_named(source, self.args.encoding) as input_file:
            started = time.monotonic()
            format = input_format(self.args, input_file, self.pipeline.settings)
            to = self.args.to or output_format(output, format)
            on_screen = output == "-" and sys.stdout.isatty()
            if to == "parquet" and (on_screen or codec_by_name(output)):
                raise OptionError(
                    "Parquet is binary, and compresses itself; use -o NAME.parquet, or --to csv"
                )
            shown = sys.stderr.isatty() and not input_file.file.isatty() and not on_screen
            with Progress(input_file.size, shown) as progress:
                summary = self._convert(input_file, format, output, to, self.args.processes, progress)
        self._sum_up(summary, started, self._summarize and format != "norm")
        return 1 if summary.bad else 0

    def backfill(self, tasks: list[Task], folder: Path) -> int:
        from unslang_worker.files.backfill import Backfill
        from unslang_worker.files.journal import Journal

        started = time.monotonic()
        backfill = Backfill(
            convert=self._convert_task,
            journal=Journal(folder, self._digest()),
            processes=1 if self.observe else self.args.processes,
            cores=usable_cores(),
        )
        if not self.args.overwrite:
            tasks = backfill.unfinished(tasks, sys.stderr.write)
        with Progress(sum(task.size for task in tasks), sys.stderr.isatty()) as progress:
            backfill.run(tasks, progress)
        if self._summarize:
            print(f"{plural(backfill.written, 'file')} written to {folder}", file=sys.stderr)
        self._sum_up(backfill.summary, started, self._summarize and backfill.written > 0)
        if backfill.failed:
            raise UnslangError(f"{plural(backfill.failed, 'file')} failed; a rerun skips the others")
        return 1 if backfill.summary.bad or backfill.earlier_bad else 0

    def _convert_task(self, task: Task, processes: int | None, watcher: Watcher) -> Summary:
        with open_named(str(task.source), self.args.encoding) as input_file:
            format = input_format(self.args, input_file, self.pipeline.settings)
            task.output.parent.mkdir(parents=True, exist_ok=True)
            return self._convert(
                input_file, format, str(task.output), self.args.to or format, processes, watcher
            )

    def _convert(
        self,
        input_file: InputFile,
        format: Format,
        output: str,
        to: Format,
        processes: int | None,
        watcher: Watcher,
    ) -> Summary:
        args, settings = self.args, self.pipeline.settings
        if self.observe and format == "norm":
            raise OptionError("--feed-queue needs posts, and a .norm file has only tokens")
        if args.fields or args.enrich:
            to = _format_with_fields(args, format, to)
        has_records = to in ("json", "jsonl") or (to == "parquet" and format not in TABLES)
        if args.native_script and "native" not in settings.fields and not has_records:
            raise OptionError("--native-script adds a field to records; write them with --to jsonl")
        job = Job(
            input_file=input_file,
            converter=make_converter(input_file, self.pipeline, format, to, args.escape_formulas),
            watcher=watcher,
            processes=processes,
            summarize=self._summarize,
            observe=self.observe,
        )
        with ExitStack() as stack:
            # A pipe can't be read again, and may never end, so what came through it is written at once.
            file = stack.enter_context(open_output(output, whole=input_file.size is not None))
            if to != "parquet" and (codec := codec_by_name(output)):
                file = stack.enter_context(through(codec, file, "wb"))
            # Excel takes a table without this mark for one in the machine's old code page.
            if args.output and input_file.has_bom and to in ("csv", "tsv"):
                file.write(codecs.BOM_UTF8)
            return job.run(file)

    def _digest(self) -> str:
        """Of all that decides an output, besides its input."""
        from unslang.pickling import pack_versions

        args, normalizer = self.args, self.pipeline.normalizer
        flags = args.format, args.to, args.encoding, args.escape_formulas, args.feed_queue
        dictionary = normalizer.dictionary.files, normalizer.dictionary.version
        parts = self.pipeline.settings, flags, dictionary, pack_versions(normalizer.options)
        return sha256(ascii(parts).encode()).hexdigest()[:16]

    def _sum_up(self, summary: Summary, started: float, in_full: bool) -> None:
        if in_full:
            print(summary.describe(time.monotonic() - started), file=sys.stderr)
        sys.stderr.write(summary.describe_bad())


def _format_with_fields(args: argparse.Namespace, format: Format, to: Format) -> Format:
    """The flags ask for fields, which lines of text have no room for."""
    if to == "text" and not args.to and not args.output:
        return "jsonl"
    if to in ("text", "norm") or (args.enrich and to in TABLES and format not in TABLES):
        raise OptionError("this output has no room for --fields or --enrich; write it with --to jsonl")
    return to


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
                " (into a folder, with --overwrite)"
            )

    stack.callback(close)
    return lambda part: feeder.feed(part.results, part.posts, part.deleted, wait=True)
