"""The packs other than English, and the identifier, on text that they did not learn from."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from benchmarks.bench_accuracy import errors_removed, report
from benchmarks.bench_training import HEADINGS, row
from benchmarks.bench_trust import edits_in_100_000_words, read
from benchmarks.corpora import data_file
from benchmarks.measuring import print_table
from unslang import Normalizer, Options
from unslang.training.corpora import is_held_out, lines, raw_text, read_norm, read_pairs
from unslang.training.material import Material
from unslang.training.recipe import read_recipe
from unslang.training.trainer import Trainer

ROOT = Path(__file__).parents[1]
WORDS = re.compile(r"\w+").findall


def rows(normalizer: Normalizer) -> Iterator[list[str]]:
    for lang in ("ms", "id", "es", "pt"):
        news = read(f"news/{lang}.txt")
        others = sum(result.lang != lang for result in normalizer.normalize_many(news))
        yield [f"news/{lang}.txt given another tag", f"{others / len(news):.1%}"]
        if lang != "ms":  # That file has many real typos.
            yield [
                f"news/{lang}.txt, edits in 100,000 words",
                f"{edits_in_100_000_words(normalizer, news):.0f}",
            ]
    pairs = [pair for pair in read_pairs(data_file("id/comments.pairs.tsv")) if is_held_out(pair[0])]
    for name, options in (("identified", Options()), ("given", Options(lang="id"))):
        yield [
            f"Indonesian comments, word errors removed, language {name}",
            f"{errors_removed(pairs, options):.1%}",
        ]
    cases = [json.loads(line) for _, line in lines(ROOT / "tests/normalizer/engine/languages.jsonl")]
    right = sum(normalizer.normalize(case["text"]).normalized in case["right"] for case in cases)
    yield ["Reported cases put right", f"{right} of {len(cases)}"]


def spanish() -> Iterator[list[str]]:
    """The recipe, without a fifth of its corpus, which writes `_` for a space and leaves `q` and `dia`."""
    recipe = read_recipe(ROOT / "recipes/es/recipe.toml", data_file("README.md").parent)
    recipe.held_out = recipe.corpus
    material = Material(recipe, {})
    pack = Trainer(material, lambda step: None).train(material.posts)
    held = [post for post in read_norm(Path(recipe.corpus[0])) if is_held_out(raw_text(post))]
    yield row("es, as the corpus has it", report(pack, held).ours)
    conventions = pack.manifest.conventions
    for name, disputed in (
        ("es, with every listed form mended", frozenset[str]()),
        ("es, with `q` disputed too", material.conventions.disputed),
    ):
        manifest = structs.replace(pack.manifest, conventions=structs.replace(conventions, disputed=disputed))
        yield row(name, report(replace(pack, manifest=manifest), held).ours)

    def restated(raw: str, to: str | None) -> str | None:
        is_listed = any(
            word in material.labels and material.labels[word].readings for word in WORDS(raw.lower())
        )
        return None if raw == to and is_listed else to if to == raw else to and to.replace("_", " ")

    rest = [[(raw, restated(raw, to)) for raw, to in post] for post in held]
    yield row("es, with spaces, and without the listed forms that it leaves", report(pack, rest).ours)


def main() -> None:
    print_table(["Measure", "Figure"], rows(Normalizer()))
    print_table(HEADINGS, spanish())
