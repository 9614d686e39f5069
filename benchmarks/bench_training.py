"""Packs trained here and scored on posts held out from them. It takes about ten minutes."""

import time
from collections.abc import Iterator
from pathlib import Path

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


def row(name: str, score: Score) -> list[str]:
    return [
        name,
        *(f"{100 * value:.1f}" for value in (score.err, score.precision, score.recall, score.detection_f1)),
    ]


def add(report: Report, pack: Pack, posts: list[LabelledPost], threshold: float | None = None) -> Report:
    report.add(Normalizer(Options(lang=pack.manifest.lang, threshold=threshold), packs=[pack]), pack, posts)
    return report


def english(*, with_labels: bool) -> Iterator[list[str]]:
    material = Material(read_recipe(ENGLISH, data_file("README.md").parent), {})
    if not with_labels:
        # The protected words stay, so that the same rows are scored.
        material.labels = {word: form for word, form in material.labels.items() if form.label == "word"}
    trainer = Trainer(material, lambda step: None)
    lower, cased = {threshold: Report() for threshold in THRESHOLDS}, Report()
    for fold in range(FOLDS):
        rest, held = split(material.posts, fold)
        pack = trainer.train(rest)
        add(cased, pack, held)
        for threshold, report in lower.items():
            add(report, pack, list(map(in_lower_case, held)), threshold)
    default = lower[THRESHOLDS[0]]
    if not with_labels:
        yield row("en, 5-fold, without the labelled list", default.ours)
        return
    for threshold, report in lower.items():
        yield row(f"en, 5-fold, threshold {threshold}", report.ours)
    yield row("en, 5-fold, original case", cased.ours)
    yield row("en, 5-fold, every row", default.every_row)
    yield row("en, 5-fold, most frequent replacement", default.baseline)
    pack = trainer.train(read_norm(data_file("en/train.cased.norm")))
    yield row("en, train to dev", add(Report(), pack, read_norm(data_file("en/dev.norm"))).ours)


def other(lang: str) -> Iterator[list[str]]:
    started = time.process_time()
    material = Material(Recipe(lang=lang, corpus=[str(data_file(f"other/{lang}.train.norm"))]), {})
    rest, held = (
        (material.posts, read_norm(data_file("other/de.dev.norm")))
        if lang == "de"
        else split(material.posts, 0)
    )
    pack = Trainer(material, lambda step: None).train(rest)
    seconds = time.process_time() - started
    report = add(Report(), pack, held)
    yield row(f"{lang}, trained in {seconds:.0f} CPU-s", report.ours)
    yield row(f"{lang}, most frequent replacement", report.baseline)


def rows() -> Iterator[list[str]]:
    yield from english(with_labels=True)
    yield from english(with_labels=False)
    for lang in ("de", "es", "tr"):
        yield from other(lang)


def main() -> None:
    print_table(["Pack", "ERR", "Precision", "Recall", "Detection F1"], rows())
