"""What the commands that read a file or standard input share."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from unslang.errors import OptionError
from unslang.pack.storage import SHIPPED
from unslang_worker.cli.outputs import refuse_overwriting
from unslang_worker.files.chunks import Problem, describe_problems, line_chunks
from unslang_worker.files.converters import decode_lines
from unslang_worker.files.formats import Format, detect_format
from unslang_worker.files.input_file import InputFile
from unslang_worker.files.writers import one_line_each
from unslang_worker.pipeline.text_settings import TextSettings

EXIT_STATUS = "Exit status: 0, or 1 if some lines were bad, or 2 if the run could not go on."


def add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="may be compressed (default: standard input)")
    add_encoding(parser)


def add_encoding(parser: argparse.ArgumentParser) -> None:
    help = "the input's encoding, such as cp1252 or utf-16 (default: UTF-8)"
    parser.add_argument("--encoding", metavar="NAME", help=help)


@contextmanager
def open_input(args: argparse.Namespace, also_reads: Sequence[str | None] = ()) -> Iterator[InputFile]:
    """Refuses to start if standard output goes to the input, or to any other file that the command reads."""
    refuse_overwriting(args, ["-"], [args.file or "-", SHIPPED, *also_reads])
    with open_named(args.file or "-", args.encoding) as input_file:
        yield input_file


@contextmanager
def open_named(name: str, encoding: str | None) -> Iterator[InputFile]:
    """`-` is standard input."""
    named = name != "-"
    if " " in name and not os.path.exists(name):
        raise OptionError(f"there is no file {name!r}; to give a text itself, pipe it to standard input")
    with open(name if named else 0, "rb", closefd=named) as file:
        if file.isatty():
            print("Type a line and press Enter; Ctrl-D ends.", file=sys.stderr)
        yield InputFile(file, name if named else "standard input", encoding)


def input_format(args: argparse.Namespace, input_file: InputFile, settings: TextSettings) -> Format:
    if input_file.is_parquet:
        return "parquet"
    named: Format | None = args.format or ("text" if settings.plain_text else None)
    return named or detect_format(input_file.name, input_file.head, settings.text_field)


def convert_lines(
    args: argparse.Namespace, convert: Callable[[list[str]], list[str]], also_reads: Sequence[str | None]
) -> int:
    """Write a line for each line as soon as it has come. A bad one is reported, and is read as empty."""
    bad = 0
    with open_input(args, also_reads=also_reads) as input_file:
        for chunk in line_chunks(input_file.blocks()):
            problems: list[Problem] = []
            sys.stdout.buffer.write(one_line_each(convert(decode_lines(chunk, problems))))
            sys.stdout.buffer.flush()
            bad += report(input_file, problems)
    return 1 if bad else 0


def report(input_file: InputFile, problems: Sequence[Problem]) -> int:
    """Print each problem to standard error, and count them."""
    sys.stderr.write(describe_problems(input_file, problems))
    return len(problems)
