"""`unslang dictionary`: list, change, import and export the operator's own entries."""

import argparse
import sys
from contextlib import nullcontext
from itertools import chain, islice, starmap
from pathlib import Path
from typing import get_args

from unslang import ANY_LANGUAGE
from unslang.dictionary import Action, fold
from unslang.entries import REPLACING, Entry, language_tag, new_entry
from unslang.errors import OptionError, UnslangError
from unslang.text_settings import build_normalizer
from unslang_worker.cli.outputs import refuse_other_formats, refuse_overwriting
from unslang_worker.dictionary.connection import NoRedisError
from unslang_worker.dictionary.listing import Origin
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.dictionary.staging import StagedImport, stage
from unslang_worker.dictionary.store import NotFoundError, Store
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.printing import printable
from unslang_worker.review import terminal
from unslang_worker.review.advice import Advisor
from unslang_worker.review.decisions import Decisions, open_decisions
from unslang_worker.review.service import ReviewService
from unslang_worker.review.terminal import add_command, author, positive, report, warn
from unslang_worker.settings import load

_SHOWN = 10
"""Of a change's warnings, and of its differences."""


def configure(parser: argparse.ArgumentParser) -> None:
    terminal.add_common_flags(parser)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    listing = add_command(commands, "list", "show own and shipped entries, with their origin", _list)
    listing.add_argument("search", nargs="?", default="", help="part of a word or of its replacement")
    listing.add_argument("--origin", choices=get_args(Origin), default="all")
    listing.add_argument("--action", choices=get_args(Action))

    setting = add_command(commands, "set", "decide a word or phrase", _set, writes=True)
    setting.add_argument("word")
    setting.add_argument("to", nargs="?", metavar="replacement")
    setting.add_argument(
        "--action",
        choices=get_args(Action),
        default="replace",
        help="replace changes every use, and fallback only those that would be unknown; "
        "the others leave the word as it is, even if a pack ships a short form for it",
    )
    setting.add_argument("--match-case", action="store_true", help="only where it is written as given here")
    setting.add_argument(
        "--yes", action="store_true", help="don't ask before replacing a word with other meanings"
    )

    removing = add_command(commands, "remove", "take your decision on a word away", _remove, writes=True)
    removing.add_argument("word")

    importing = add_command(commands, "import", "add a CSV file's entries, all or none", _import, writes=True)
    importing.add_argument("file", help="word,to or lang,word,action,to; - for standard input")
    importing.add_argument("--terms", action="store_true", help="each line is a term that must never change")

    exporting = add_command(commands, "export", "write your own entries as CSV", _export)
    exporting.add_argument("file", nargs="?", help="(default: standard output)")

    history = add_command(commands, "history", "show who changed what, newest first", _history)
    history.add_argument("word", nargs="?")

    undoing = add_command(commands, "undo", "reverse one change", _undo, writes=True)
    undoing.add_argument("change", nargs="?", type=int, metavar="version", help="(default: the last one)")

    rolling = add_command(commands, "rollback", "go back to an earlier version", _rollback, writes=True)
    rolling.add_argument("change", type=int, metavar="version")

    add_command(commands, "sync", "check Redis against the store, and fill or mend it", _sync)

    for command in (listing, setting, removing, importing):
        command.add_argument("--lang", dest="entry_lang", metavar="TAG", help="(default: every language)")
    for command in (setting, importing):
        command.add_argument("--dry-run", action="store_true", help="show the effect, and change nothing")
    for command in (listing, history):
        command.add_argument("--limit", type=positive, default=50, metavar="N", help="(default: 50)")
        command.add_argument("--json", action="store_true", help="print JSON, as the HTTP API gives it")


def run(args: argparse.Namespace) -> int:
    with open_decisions(load(DictionarySettings, args)) as decisions:
        status: int = args.handler(args, decisions)
    return status


def _list(args: argparse.Namespace, decisions: Decisions) -> int:
    listing = ReviewService(decisions, load(TextSettings, args)).catalogue.page(
        lang=args.entry_lang and language_tag(args.entry_lang),
        origin=args.origin,
        action=args.action,
        search=args.search,
        limit=args.limit,
    )
    if args.json:
        terminal.print_json(listing)
        return 0
    rows = [
        (
            f"{e.written} (this case only)" if e.written else e.word,
            e.lang,
            e.action,
            e.to or "",
            e.origin + " (overruled)" * e.overruled,
            e.author or "",
        )
        for e in listing.entries
    ]
    terminal.print_table(("WORD", "LANG", "ACTION", "TO", "ORIGIN", "AUTHOR"), rows)
    for problem in filter(None, (entry.problem for entry in listing.entries)):
        warn(f"warning: {problem}")
    if len(rows) < listing.total:
        warn(f"{len(rows):,} of {listing.total:,} entries; search, or raise --limit.")
    return 0


def _set(args: argparse.Namespace, decisions: Decisions) -> int:
    if args.action in REPLACING and args.to is None:
        raise OptionError(f"give a replacement for {args.word!r}, or --action word, name, term or ignore")
    entry = new_entry(args.entry_lang or ANY_LANGUAGE, args.word, args.action, args.to, args.match_case)
    preview = ReviewService(decisions, load(TextSettings, args)).preview(entry)
    for warning in preview.warnings:
        warn(f"warning: {warning}")
    for note in preview.notes:
        warn(f"note: {note}")
    ask = preview.warnings and not args.yes and sys.stdin.isatty()
    if args.dry_run or ask:
        for effect in preview.effects:
            print(f"- {printable(effect.before)}\n+ {printable(effect.after.normalized)}")
    if args.dry_run or (ask and not terminal.save_anyway()):
        print("Nothing was changed.")
        return 0 if args.dry_run else 1
    change = decisions.store.decide([entry], author(args), latest=preview.latest if ask else None)
    return report(decisions.publish(change), decisions)


def _remove(args: argparse.Namespace, decisions: Decisions) -> int:
    word = fold(args.word)
    own = decisions.store.about([word]).entries
    languages = [language_tag(args.entry_lang)] if args.entry_lang else own
    entries = [Entry(lang, word, None) for lang in languages if word in own.get(lang, {})]
    if not entries:
        raise NotFoundError(
            f"you have no such entry for {word!r}; to overrule a shipped one, use `set --action word`"
        )
    return report(decisions.decide(entries, author(args)), decisions)


def _import(args: argparse.Namespace, decisions: Decisions) -> int:
    refuse_overwriting(args, ["-"], [args.file])
    piped = args.file == "-"
    name = "standard input" if piped else Path(args.file).name.encode(errors="replace").decode()
    with (
        nullcontext(sys.stdin.buffer) if piped else Path(args.file).open("rb") as source,
        stage(source, name, lang=args.entry_lang or ANY_LANGUAGE, terms=args.terms) as staged,
    ):
        _warn_of(staged, decisions.store, args)
        if args.dry_run:
            size = 0
            for difference in decisions.store.compare(staged.by_word()):
                print(terminal.show_difference(difference))
                size += 1
            print(f"{size:,} of {staged.size:,} entries would be added or changed. Nothing was saved.")
            return 0
        change = decisions.store.take(staged.by_word(), author(args), f"import of {name}", shown=_SHOWN)
    return report(decisions.publish(change), decisions)


def _warn_of(staged: StagedImport, store: Store, args: argparse.Namespace) -> None:
    advisor = Advisor(build_normalizer(load(TextSettings, args)))
    warnings = chain.from_iterable(starmap(advisor.warnings, staged.parts(store)))
    for warning in islice(warnings, None if args.dry_run else _SHOWN):
        warn(f"warning: {warning}")
    if more := sum(1 for _ in warnings):
        warn(f"warning: and {more:,} more; --dry-run lists them all")


def _export(args: argparse.Namespace, decisions: Decisions) -> int:
    output = args.file or "-"
    # While the store is open, SQLite keeps its latest changes in files beside it.
    store = [f"{decisions.store.path.resolve()}{suffix}" for suffix in ("", "-wal", "-shm")]
    refuse_overwriting(args, [output], store)
    others = (".json", ".jsonl", ".ndjson", ".tsv", ".parquet", ".gz", ".bz2", ".xz", ".zst")
    refuse_other_formats(output, "name the output .csv", also=others)
    with nullcontext(sys.stdout.buffer) if output == "-" else Path(output).open("wb") as file:
        decisions.store.export(file)
    return 0


def _history(args: argparse.Namespace, decisions: Decisions) -> int:
    changes = decisions.store.history(word=args.word and fold(args.word), limit=args.limit)
    if args.json:
        terminal.print_json({"changes": changes})
        return 0
    for change in changes:
        title = f"version {change.version}  {terminal.when(change.time)}  {change.author}  {change.note}"
        print(printable(title).rstrip())
        for difference in change.differences:
            print(f"    {terminal.show_difference(difference)}")
        if change.size > len(change.differences):
            print(f"    and {change.size - len(change.differences):,} more")
    if not changes:
        warn("No changes yet.")
    return 0


def _undo(args: argparse.Namespace, decisions: Decisions) -> int:
    version = decisions.store.head()[0] if args.change is None else args.change
    return report(decisions.publish(decisions.store.undo(version, author(args), shown=_SHOWN)), decisions)


def _rollback(args: argparse.Namespace, decisions: Decisions) -> int:
    change = decisions.store.roll_back(args.change, author(args), shown=_SHOWN)
    return report(decisions.publish(change), decisions)


def _sync(args: argparse.Namespace, decisions: Decisions) -> int:
    if decisions.queue is None:
        raise NoRedisError
    decisions.sync(verify=True)
    if decisions.problem:
        raise UnslangError(decisions.problem)
    print(f"Redis and {decisions.store.path} both hold version {decisions.published}.")
    return 0
