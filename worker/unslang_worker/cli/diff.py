"""`unslang diff`: what a dictionary, a pack or an upgrade changes, from two files of records."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack

import msgspec

from unslang.errors import OptionError
from unslang_worker.cli.lines import EXIT_STATUS, report
from unslang_worker.cli.outputs import refuse_overwriting
from unslang_worker.files.chunks import Problem, line_chunks
from unslang_worker.files.input_file import InputFile
from unslang_worker.pipeline.records import to_json
from unslang_worker.printing import printable
from unslang_worker.review.comparison import Comparison, Recorded, compare

_SHOWN = 30
_decode = msgspec.json.Decoder(Recorded).decode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXIT_STATUS
    add = parser.add_argument
    add("before", metavar="BEFORE", help="records as JSON Lines, which may be gzipped; - for standard input")
    add("after", metavar="AFTER", help="records of the same posts, which are matched by id")
    add("--json", action="store_true", help="print JSON")
    add(
        "--limit", type=_count, metavar="N", help=f"how many changes to show (default: {_SHOWN}; all in JSON)"
    )
    add("--examples", type=_count, default=2, metavar="N", help="for each change (default: 2)")


def run(args: argparse.Namespace) -> int:
    if args.before == args.after == "-":
        raise OptionError("only one of the two files can be standard input")
    refuse_overwriting(args, ["-"], [args.before, args.after])
    with ExitStack() as stack:
        before, after = (_RecordFile(name, stack) for name in (args.before, args.after))
        found = compare(before, after, args.examples)
    if args.json:
        found.changes = found.changes[: args.limit]
        sys.stdout.buffer.write(to_json(found) + b"\n")
    else:
        print("\n".join(map(printable, _describe(found, _SHOWN if args.limit is None else args.limit))))
    return 1 if before.bad or after.bad else 0


class _RecordFile:
    """A file's records of posts. A bad line is reported, and counted in `bad`."""

    def __init__(self, name: str, stack: ExitStack) -> None:
        file = stack.enter_context(open(0 if name == "-" else name, "rb", closefd=name != "-"))  # noqa: SIM115
        self._file = InputFile(file, "standard input" if name == "-" else name)
        self.bad = 0

    def __iter__(self) -> Iterator[Recorded]:
        is_first = True
        for chunk in line_chunks(self._file.blocks()):
            for number, line in zip(chunk.lines, chunk.items, strict=True):
                if line.strip() in (b"", b"null"):  # A tombstone, in a topic's dump.
                    continue
                try:
                    if not (record := _record(line)).deleted:
                        yield record
                except (ValueError, RecursionError) as error:
                    if is_first:
                        raise OptionError(
                            f"{self._file.name} holds no records; `unslang normalize --to jsonl` writes them"
                        ) from None
                    self.bad += report(self._file, [Problem(number, f"not a record: {error}")])
                is_first = False


def _record(line: bytes) -> Recorded:
    try:
        record = _decode(line)
    except msgspec.DecodeError:  # msgspec refuses the lone surrogate of a cut-off emoji.
        record = msgspec.convert(json.loads(line), Recorded)
    if record.normalized is None and not record.deleted:
        raise ValueError("it has no `normalized`")
    return record


def _count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def _describe(found: Comparison, limit: int) -> Iterator[str]:
    share = f" ({found.changed / found.posts:.2%})" if found.changed else ""
    yield f"{found.changed:,} of {found.posts:,} posts changed{share}."
    for count, what in (
        (found.other_language, "Given another language"),
        (found.only_before, "Only in the first file"),
        (found.only_after, "Only in the second file"),
        (found.other_text, "Not compared, since the same id has another text"),
    ):
        if count:
            yield f"{what}: {count:,}."
    for change in found.changes[:limit]:
        before, after = (
            "(as written)" if to == change.word else to or "(removed)" for to in (change.before, change.after)
        )
        yield from ("", f"{change.posts:>7,}  {change.word}: {before} -> {after}")
        for example in change.examples:
            yield from (f"         - {example.before}", f"         + {example.after}  [{example.id}]")
    if (rest := len(found.changes) - limit) > 0:
        yield from ("", f"And {rest:,} rarer changes; raise --limit to see them.")
