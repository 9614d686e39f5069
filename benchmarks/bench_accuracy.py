"""The shipped packs, on public files that they did not learn from."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import data_file
from benchmarks.measuring import print_table
from unslang import Normalizer, Options
from unslang.pack.pack import Pack
from unslang.pack.storage import shipped_pack
from unslang.pretokenized import normalize_tokens
from unslang.training.corpora import LabelledPost, lines, read_corpus, read_names, read_pairs
from unslang.training.evaluation import Report, word_errors_removed
from unslang.training.extending import extend
from unslang.training.material import Material
from unslang.training.recipe import Recipe

MALAY_LABELS = Path(__file__).parent / "malay_labels.tsv"


def report(pack: Pack, posts: list[LabelledPost]) -> Report:
    scores = Report()
    scores.add(Normalizer(Options(lang=pack.manifest.lang), packs=[pack]), pack, posts)
    return scores


def errors_removed(pairs: list[tuple[str, str]], options: Options) -> float:
    results = Normalizer(options).normalize_many(raw for raw, _ in pairs)
    return word_errors_removed(pairs, (result.normalized for result in results))


def names_left_alone() -> float:
    posts = read_names(data_file("en/names/wnut17.dev.conll"))
    outputs = normalize_tokens(Normalizer(), [[raw for raw, _ in post] for post in posts])
    kept = [
        given == name
        for post, output in zip(posts, outputs, strict=True)
        for (_, name), given in zip(post, output, strict=True)
        if name
    ]
    return sum(kept) / len(kept)


def malay_pairs() -> list[tuple[str, str]]:
    """The labels give line numbers and positions, since the tweets themselves are not ours to ship."""
    tweets = dict(lines(data_file("ms/tweets.txt")))
    pairs = []
    for _, row in lines(MALAY_LABELS):
        if not row.startswith("#"):
            number, *changes = row.split("\t")
            tokens = tweets[int(number)].split()
            for change in changes:
                position, to = change.split("=", 1)
                tokens[int(position)] = to
            pairs.append((tweets[int(number)], " ".join(tokens)))
    return pairs


def rows() -> Iterator[tuple[str, float]]:
    english = shipped_pack("en")
    for name, pack in (("en/owoputi.norm", english), ("id/iden.dev.norm", shipped_pack("id"))):
        scores = report(pack, read_corpus(data_file(name)))
        yield f"{name}, ERR", scores.ours.err
        yield f"{name}, ERR of the most frequent replacement", scores.baseline.err
    for name in ("reddit", "sms"):
        pairs = read_pairs(data_file(f"en/{name}.pairs.tsv"))
        yield (
            f"{name}, word errors removed, acronyms expanded",
            errors_removed(pairs, Options(expand_acronyms=True)),
        )
    thesis = data_file("en/thesis.pairs.tsv")
    # The thesis also rewrites `don't`, which is no short form.
    posts: list[LabelledPost] = [
        [(raw, None if "'" in raw else to) for raw, to in post] for post in read_corpus(thesis)
    ]
    yield "thesis pairs, F1", report(english, posts).ours.f1
    extended = extend(english, Material(Recipe(lang="en", corpus=[str(thesis)]), {}))
    yield "thesis pairs, F1 of the pack extended with them", report(extended, posts).ours.f1
    yield "words of names left alone", names_left_alone()
    yield "Malay tweets (model-labelled), word errors removed", errors_removed(malay_pairs(), Options())


def main() -> None:
    print_table(["Measure", "%"], ([name, f"{100 * value:.1f}"] for name, value in rows()))
