"""`unslang evaluate`: scores a pack on a labelled file."""

import argparse
import dataclasses
from pathlib import Path

from unslang import Normalizer
from unslang.errors import OptionError
from unslang.pack.storage import SHIPPED, read_manifest
from unslang.text_settings import build_normalizer
from unslang.training.corpora import read_corpus, read_pairs
from unslang.training.evaluation import Report, word_errors_removed
from unslang_worker.cli.outputs import refuse_overwriting
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.printing import printable
from unslang_worker.settings import add_flags, load

_MEASURES = {
    "err": "ERR",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "detection_f1": "detection F1",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a .norm file, or sentence pairs (raw, tab, rewritten)"
    )
    parser.add_argument(
        "--errors", type=int, default=15, metavar="N", help="list this many errors (default: 15)"
    )
    add_flags(parser, TextSettings)


def run(args: argparse.Namespace) -> int:
    refuse_overwriting(args, ["-"], [args.file, SHIPPED])
    settings = load(TextSettings, args)
    lang = settings.lang or (read_manifest(Path(settings.packs[-1])).lang if settings.packs else "en")
    normalizer = build_normalizer(dataclasses.replace(settings, lang=lang))
    if lang not in normalizer.languages or not (pack := normalizer.pack(lang)):
        raise OptionError(
            f"there is no pack for {lang}; choose from {', '.join(normalizer.languages)}, or give --pack"
        )
    report = Report()
    report.add(normalizer, pack, read_corpus(args.file))
    print(f"Pack {pack.manifest.version} on {args.file}: {report.ours.needed:,} changes needed\n")
    print(f"{'':27}" + "".join(f"{title:>14}" for title in _MEASURES.values()))
    for name, score in (
        ("unslang", report.ours),
        ("most frequent replacement", report.baseline),
        ("unslang, on every row", report.every_row),
    ):
        print(f"{name:27}" + "".join(f"{100 * getattr(score, measure):14.1f}" for measure in _MEASURES))
    if left_out := report.every_row.needed - report.ours.needed:
        print(f"\nThe first two leave out {left_out:,} rows that ask for a slur, or change a protected word.")
    if args.file.suffix != ".norm":
        print(f"\nWord errors removed from the raw text: {100 * _errors_removed(normalizer, args.file):.1f}%")
    if errors := report.ours.errors.most_common(args.errors):
        print(f"\nCommonest errors\n{'times':>7}  {'written':22}{'wanted':22}given")
        for (raw, wanted, given), times in errors:
            print(printable(f"{times:7}  {raw:21} {wanted:21} {given}"))
    return 0


def _errors_removed(normalizer: Normalizer, path: Path) -> float:
    pairs = read_pairs(path)
    return word_errors_removed(
        pairs, (result.normalized for result in normalizer.normalize_many(raw for raw, _ in pairs))
    )
