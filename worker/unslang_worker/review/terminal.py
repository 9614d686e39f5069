"""What `unslang dictionary` and `unslang review` share: their flags, and how they word things."""

import argparse
import getpass
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

import msgspec

from unslang.entries import describe
from unslang_worker.dictionary.history import Change, Difference
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.printing import printable, table
from unslang_worker.review.decisions import Decisions
from unslang_worker.settings import add_flags


def add_command(
    commands: Any, name: str, summary: str, handler: Callable[..., int], *, writes: bool = False
) -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    add_common_flags(parser, writes=writes)
    return parser


def add_common_flags(parser: argparse.ArgumentParser, *, writes: bool = False) -> None:
    known = len(parser._actions)
    add_flags(parser, DictionarySettings)
    if writes:
        parser.add_argument("--author", metavar="NAME", help="for the history (default: your login name)")
    # Without a default, a subcommand leaves alone the flags that were given before its name.
    for action in parser._actions[known:]:
        action.default = argparse.SUPPRESS


def positive(text: str) -> int:
    if not 0 < int(text) < 2**31:
        raise ValueError(text)
    return int(text)


def author(args: argparse.Namespace) -> str:
    try:
        return getattr(args, "author", None) or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "anonymous"


def when(time: float) -> str:
    return datetime.fromtimestamp(time).strftime("%Y-%m-%d %H:%M")


def show_difference(difference: Difference) -> str:
    was = f" (was: {describe(difference.before)})" if difference.before else ""
    return printable(f"{difference.word} [{difference.lang}]: {describe(difference.after)}{was}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(table([header, *([str(cell) for cell in row] for row in rows)]))


def print_json(value: object) -> None:
    print(msgspec.json.encode(value).decode())


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def ask(prompt: str) -> str:
    """The end of input counts as no answer."""
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return ""


def save_anyway() -> bool:
    return ask("Save it anyway? [y/N] ").lower() in ("y", "yes")


def report(change: Change, decisions: Decisions) -> int:
    """Say what a change did. The exit status is 1 if it is saved but has not reached Redis."""
    for difference in change.differences[:10]:
        print(show_difference(difference))
    if change.size > 10:
        print(f"and {change.size - 10:,} more")
    outcome = "Saved as" if change.size else "Nothing to change in"
    place = " and Redis" if decisions.queue and not decisions.problem else ""
    print(f"{outcome} version {change.version}, in {decisions.store.path}{place}.")
    if decisions.problem:
        warn(f"The workers don't have it yet: {decisions.problem}. Then run `unslang dictionary sync`.")
    elif not decisions.queue:
        warn("No Redis is set (--redis-url): workers get this from an `unslang serve` on the same store.")
    return 1 if decisions.problem else 0
