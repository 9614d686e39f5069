"""Chooses the subcommand. Only its module is imported, so that no command pays for another's libraries.

A subcommand is the module of its name, with `configure(parser)` and `run(args) -> exit status`.
"""

import argparse
import io
import os
import sys
from importlib import import_module

COMMANDS = {
    "normalize": "normalize a file or standard input",
    "explain": "show what happens to each word of a post, and why",
    "diff": "compare two files of records: which words changed, and how often",
    "run": "run the Kafka worker",
    "doctor": "check settings, broker, topics and Redis",
    "replay": "feed dead letters back into the input topic",
    "serve": "serve the HTTP API and the review page",
    "review": "decide unknown words from the terminal",
    "dictionary": "list, change, import and export your own entries",
    "train": "build a language pack",
    "evaluate": "score a pack on a labelled file",
    "digest": "group posts into topics, and describe each",
    "transliterate": "write Latin letters in Kannada or Telugu script",
    "gloss": "translate posts word by word into Kannada or Telugu",
}


def main(argv: list[str] | None = None) -> int:
    # Nothing here multiplies large matrices, and idle BLAS threads spin at start-up and make `fork` unsafe.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="unslang", description="Normalize social-media posts: 'u r gr8' becomes 'you are great'."
    )
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            module = import_module(f"unslang_worker.cli.{name}")
            module.configure(command)
    args = parser.parse_args(arguments)
    if args.version:
        print("unslang", import_module("importlib.metadata").version("unslang"))
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2

    from unslang import UnslangError
    from unslang_worker.cli.outputs import refuse_overwriting

    if isinstance(sys.stdout, io.TextIOWrapper):
        # A word that the locale can't show must not end a command whose change is already saved.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        refuse_overwriting(args, ["-"])
        status: int = module.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has what it wanted. Without this, Python complains again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (UnslangError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        print(f"unslang {args.command}: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
