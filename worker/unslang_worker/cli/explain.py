"""`unslang explain`: what each layer did with a post, each word's class, and its candidates."""

import argparse
import sys

from unslang import Explanation
from unslang.errors import OptionError
from unslang.explanation import TokenReport
from unslang.text_settings import build_normalizer
from unslang_worker.pipeline.records import to_json
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.printing import table
from unslang_worker.settings import add_flags, load

_LAYERS = {1: "1 entities", 2: "2 characters", 3: "3 vocabulary"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TEXT [options]"
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the post, or - for standard input")
    parser.add_argument("--json", action="store_true", help="print the explanation as JSON")
    add_flags(parser, TextSettings)


def run(args: argparse.Namespace) -> int:
    normalizer = build_normalizer(load(TextSettings, args))
    try:
        text = (
            sys.stdin.buffer.read().decode("utf-8-sig").rstrip("\r\n")
            if args.text == ["-"]
            else " ".join(args.text)
        )
    except UnicodeDecodeError as error:
        raise OptionError(f"standard input is not UTF-8 at byte {error.start + 1}") from None
    explanation = normalizer.explain(text)
    sys.stdout.buffer.write((to_json(explanation) if args.json else describe(explanation).encode()) + b"\n")
    return 0


def describe(explanation: Explanation) -> str:
    """The result, then a table of the tokens, then one of the edits."""
    result = explanation.result
    overview = [
        ("text", result.text),
        ("normalized", result.normalized),
        ("language", result.lang + (f" (pack {result.pack})" if result.pack else "")),
        ("words", f"{result.words}, of which {result.oov} not standard"),
        ("unknown", ", ".join(result.unknown) or "none"),
    ]
    tables = [table(overview)]
    if explanation.tokens:
        header = ("TOKEN", "LAYER", "KIND", "CLASS", "WHY; CANDIDATES")
        tables.append(table([header, *map(_token_row, explanation.tokens)]))
    if result.edits:
        edits = [
            (
                f"{e.start}-{e.end}",
                f'"{result.text[e.start : e.end]}"',
                f'"{e.to}"',
                e.rule,
                f"{e.confidence:.2f}",
            )
            for e in result.edits
        ]
        tables.append(table([("EDIT", "FROM", "TO", "RULE", "CONFIDENCE"), *edits]))
    return "\n\n".join(tables)


def _token_row(token: TokenReport) -> tuple[str, ...]:
    candidates = ", ".join(f"{each.to} {each.confidence:.2f} ({each.rule})" for each in token.candidates)
    why = "; ".join(filter(None, [token.note, candidates]))
    return token.text, _LAYERS[token.layer], token.kind, token.word_class or "", why
