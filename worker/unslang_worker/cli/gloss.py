"""`unslang gloss`: normalize each line, and translate it word by word."""

import argparse

from unslang.errors import OptionError
from unslang.gloss import Glosser
from unslang.text_settings import build_normalizer
from unslang.transliteration import LANGUAGES, Transliterator
from unslang_worker.cli.lines import EXIT_STATUS, add_input, convert_lines
from unslang_worker.pipeline.records import to_json
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.settings import add_flags, load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s --to {kn,te} [FILE] [options]"
    parser.epilog = f"Words that are not covered stay, in [brackets]. {EXIT_STATUS}"
    add_input(parser)
    add = parser.add_argument
    add("--to", choices=LANGUAGES, required=True, help="Kannada or Telugu")
    add(
        "--bilingual",
        action="append",
        default=[],
        metavar="FILE",
        help="your own dictionary, a TSV or CSV file of english,translation; it overrules the starter",
    )
    add("--no-starter", action="store_true", help="use only your own dictionaries")
    add("--model", metavar="DIR", help="the transliteration model for names (default: the shipped one)")
    add("--json", action="store_true", help="give the language, the normalized text and each word's source")
    add_flags(parser, TextSettings)


def run(args: argparse.Namespace) -> int:
    if args.no_starter and not args.bilingual:
        raise OptionError("--no-starter needs a dictionary of your own: --bilingual FILE")
    glosser = Glosser(
        args.to,
        args.bilingual,
        starter=not args.no_starter,
        normalizer=build_normalizer(load(TextSettings, args)),
        transliterator=Transliterator(args.to, args.model) if args.model else None,
    )

    def gloss(texts: list[str]) -> list[str]:
        return [to_json(each).decode() if args.json else each.gloss for each in glosser.gloss_many(texts)]

    return convert_lines(args, gloss, [*args.bilingual, args.model])
