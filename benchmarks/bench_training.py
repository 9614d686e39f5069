"""Packs trained here and scored on posts held out from them. It takes about half an hour."""

import time
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from benchmarks.bench_trust import typos
from benchmarks.corpora import data_file
from benchmarks.measuring import print_table
from unslang import Normalizer, Options
from unslang.pack.pack import Pack
from unslang.training.corpora import LabelledPost, read_norm
from unslang.training.evaluation import Report, Score
from unslang.training.examples import in_lower_case
from unslang.training.material import Material
from unslang.training.recipe import Recipe, read_recipe
from unslang.training.trainer import FOLDS, Trainer, split

ENGLISH = Path(__file__).parents[1] / "recipes" / "en" / "recipe.toml"
THRESHOLDS = (0.5, 0.7, 0.9)
HEADINGS = ["Pack", "ERR", "Precision", "Recall", "Detection F1"]


def row(name: str, score: Score) -> list[str]:
    return [
        name,
        *(f"{100 * value:.1f}" for value in (score.err, score.precision, score.recall, score.detection_f1)),
    ]


def add(report: Report, pack: Pack, posts: list[LabelledPost], threshold: float | None = None) -> Report:
    report.add(Normalizer(Options(lang=pack.manifest.lang, threshold=threshold), packs=[pack]), pack, posts)
    return report


def english() -> None:
    """Each fold holds out a fifth of the labelled tweets, and a fifth of the corrected sentences."""
    material = Material(read_recipe(ENGLISH, data_file("README.md").parent), {})
    cross_validate(Trainer(material, lambda step: None))


def cross_validate(trainer: Trainer) -> None:
    lower, cased = {threshold: Report() for threshold in THRESHOLDS}, Report()
    mended = []
    for fold in range(FOLDS):
        (rest, held), (corrections, typos_held) = (
            split(posts, fold) for posts in (trainer.material.posts, trainer.material.corrections)
        )
        pack = trainer.train(rest, corrections)
        add(cased, pack, held)
        for threshold, report in lower.items():
            add(report, pack, list(map(in_lower_case, held)), threshold)
        mended += typos(Normalizer(packs=[pack]), typos_held)
    default = lower[THRESHOLDS[0]]
    scores = {f"threshold {threshold}": report.ours for threshold, report in lower.items()}
    scores |= {"original case": cased.ours, "every row": default.every_row, "baseline": default.baseline}
    print_table(HEADINGS, [row(f"en, 5-fold, {name}", score) for name, score in scores.items()])
    print_table(["Confidence", "Edits", "Agree with the corpus"], calibration(lower))
    right = sum(given == wanted for _, wanted, given in mended)
    wrong = sum(given not in (raw, wanted) for raw, wanted, given in mended)
    print(f"Of {len(mended)} typos: {right / len(mended):.1%} mended, {wrong / len(mended):.1%} wrong.\n")


def calibration(reports: dict[float, Report]) -> Iterator[list[str]]:
    """The edits that are made at one threshold and not at the next."""
    scores = [*((threshold, report.ours) for threshold, report in reports.items()), (1.0, Score())]
    for (low, more), (high, fewer) in pairwise(scores):
        made = more.made - fewer.made
        yield [f"{low} to {high}", str(made), f"{(more.right - fewer.right) / made:.0%}"]


def other(lang: str) -> Iterator[list[str]]:
    """One fifth of the Spanish corpus has only 100 changes, too few to go by, so all five are scored."""
    started = time.process_time()
    material = Material(Recipe(lang=lang, corpus=[str(data_file(f"other/{lang}.train.norm"))]), {})
    trainer, report = Trainer(material, lambda step: None), Report()
    splits = (
        [(material.posts, read_norm(data_file("other/de.dev.norm")))]
        if lang == "de"
        else [split(material.posts, fold) for fold in range(FOLDS if lang == "es" else 1)]
    )
    for rest, held in splits:
        add(report, trainer.train(rest), held)
    seconds = (time.process_time() - started) / len(splits)
    yield row(f"{lang}, trained and scored in {seconds:.0f} CPU-s", report.ours)
    yield row(f"{lang}, most frequent replacement", report.baseline)


def main() -> None:
    english()
    print_table(HEADINGS, [each for lang in ("de", "es", "tr") for each in other(lang)])
