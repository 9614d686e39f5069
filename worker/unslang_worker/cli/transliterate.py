"""`unslang transliterate`: Latin letters to Kannada or Telugu script, line for line."""

import argparse
import logging
import sys
from pathlib import Path
from typing import Any

from unslang.errors import OptionError
from unslang.transliteration import LANGUAGES, MAX_SPELLINGS, Transliterator
from unslang.transliteration import model as models
from unslang.transliteration.transliterator import check_limit, rewrite
from unslang_worker.cli.lines import EXIT_STATUS, add_input, convert_lines
from unslang_worker.cli.outputs import refuse_overwriting
from unslang_worker.pipeline.records import to_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s --to {kn,te} [FILE] [options]\n       %(prog)s --train PAIRS... --out DIR [options]"
    )
    parser.epilog = EXIT_STATUS
    add_input(parser)
    add = parser.add_argument
    add("--to", choices=LANGUAGES, help="Kannada or Telugu")
    add(
        "-n",
        "--n-best",
        type=int,
        metavar="N",
        help=f"give up to N spellings ({MAX_SPELLINGS} at most), with tabs between (default: 1; 5 in JSON)",
    )
    add("--json", action="store_true", help="give each word's spellings and their probabilities")
    add("--model", metavar="DIR", help="a model that --train wrote (default: the shipped one)")

    add = parser.add_argument_group("Training").add_argument
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "default": []}
    add("--train", metavar="PAIRS", help="TSV or CSV files with a Latin and a native column", **files)
    add("--out", type=Path, metavar="DIR", help="where to write the model")
    add("--from-scratch", action="store_true", help="learn from these pairs alone (default: adapt the model)")
    add("--words", metavar="FILE", help="native text or word lists, for --from-scratch", **files)
    add("--hold-out", metavar="FILE", help="learn none of the native words in these files", **files)
    add("--epochs", type=int, metavar="N", help="passes over the pairs (default: 3; 9 from scratch)")


def run(args: argparse.Namespace) -> int:
    if args.train:
        return _train(args)
    if args.out or args.from_scratch or args.words or args.hold_out or args.epochs is not None:
        raise OptionError("the training options need --train PAIRS")
    if not args.to:
        raise OptionError("name the script: --to kn or --to te")
    limit = (5 if args.json else 1) if args.n_best is None else args.n_best
    check_limit(limit)
    transliterator = Transliterator(args.to, args.model)

    def convert(texts: list[str]) -> list[str]:
        lines = zip(texts, transliterator.words(texts, limit), strict=True)
        if args.json:
            return [
                to_json({"text": text, "native": rewrite(text, words)[0], "words": words}).decode()
                for text, words in lines
            ]
        # With several spellings to a line, a tab of the text's own would pass for the start of the next.
        return [
            "\t".join(rewrite(text.replace("\t", " ") if limit > 1 else text, words, limit))
            for text, words in lines
        ]

    return convert_lines(args, convert, [args.model])


def _train(args: argparse.Namespace) -> int:
    from unslang.training.transliteration import trainer
    from unslang.training.transliteration.pairs import read_pairs, read_words

    if not args.out:
        raise OptionError("--train needs --out DIR")
    if args.words and not args.from_scratch:
        raise OptionError("--words needs --from-scratch: adapting keeps the model's knowledge of spelling")
    if args.epochs is not None and args.epochs < 1:
        raise OptionError("--epochs takes 1 or more")
    adapted = None if args.from_scratch else args.model or models.SHIPPED
    replaced = [args.out / "model.json", *args.out.glob("*.npz")]
    refuse_overwriting(args, ["-", *replaced], [*args.train, *args.words, *args.hold_out, adapted])
    held = {word for path in args.hold_out for word in read_words(path)}
    pairs = [pair for path in args.train for pair in read_pairs(path, plain=args.from_scratch)]
    pairs = [pair for pair in pairs if (pair.lang, pair.sounds) not in held]
    if args.to and not (pairs := [pair for pair in pairs if pair.lang == args.to]):
        raise OptionError(f"no pair is in the script of {args.to}; check --to")
    words = {word for path in args.words for word in read_words(path)} - held
    args.out.mkdir(parents=True, exist_ok=True)  # Fail now, not after the training.

    logging.basicConfig(level=logging.INFO, format="%(message)s")
    epochs = {"epochs": args.epochs} if args.epochs else {}
    if args.from_scratch:
        model = trainer.train(pairs, words, **epochs)
    else:
        model = trainer.adapt(models.load(args.model), pairs, **epochs)
    models.save(model, args.out)
    print(f"Wrote {args.out} from {len(pairs):,} pairs; use it with --model {args.out}", file=sys.stderr)
    return 0
