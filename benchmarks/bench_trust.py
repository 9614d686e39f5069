"""What the shipped English pack does to text that needs no edit, and how true its confidences are."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean

from benchmarks.corpora import data_file
from benchmarks.measuring import print_table
from unslang import Normalizer, Result, rules
from unslang.pretokenized import normalize_tokens
from unslang.training.corpora import LabelledPost, lines, read_pairs
from unslang.training.evaluation import word_distance

TWO_READINGS = {
    "cause": "because", "its": "it's", "sum": "some", "ill": "i'll", "bc": "because", "n": "and", "u": "you",
    "w": "with", "2": "to", "4": "for", "r": "are", "y": "why", "b": "be", "c": "see", "wit": "with",
    "bout": "about", "den": "then", "d": "the",
}  # fmt: skip
MOST_USES = 100
BANDS = (0.05, 0.2, 0.5, 0.7, 0.9, 1.01)


def read(name: str) -> list[str]:
    return [line for _, line in lines(data_file(name))]


def unseen_posts() -> list[str]:
    """The sentiment tweets that are not among those that the pack learned from."""
    seen = set(read("en/tweets.txt"))
    return [text for line in read("en/sentiment.tsv") if (text := line.split("\t")[-1]) not in seen]


def edits_in_100_000_words(normalizer: Normalizer, texts: Sequence[str]) -> float:
    results = normalizer.normalize_many(texts)
    edits = sum(edit.rule not in rules.OF_ENCODING for result in results for edit in result.edits)
    return 100_000 * edits / sum(len(text.split()) for text in texts)


def uses_of(word: str, texts: Sequence[str]) -> list[tuple[str, int]]:
    """The word's first use in each of the first texts that have it."""
    find = re.compile(rf"(?<!\S){re.escape(word)}(?=[.,]?(?:\s|$))").search
    return [(text, found.start()) for text in texts if word in text and (found := find(text))][:MOST_USES]


def written_at(result: Result, start: int) -> str | None:
    return next((edit.to for edit in result.edits if edit.start == start), None)


def two_readings(
    normalizer: Normalizer, prose: Sequence[str], posts: Sequence[str]
) -> dict[str, tuple[list[bool], list[bool]]]:
    """For each form, whether each real use was harmed, and whether each short use was fixed."""
    prose, posts, found = [*map(str.lower, prose)], [*map(str.lower, posts)], {}
    for form, word in TWO_READINGS.items():
        short = [(text[:at] + form + text[at + len(word) :], at) for text, at in uses_of(word, posts)]
        harmed = [written_at(normalizer.normalize(text), at) is not None for text, at in uses_of(form, prose)]
        found[form] = harmed, [written_at(normalizer.normalize(text), at) == word for text, at in short]
    return found


def typos(normalizer: Normalizer, posts: Sequence[LabelledPost]) -> list[tuple[str, str, str]]:
    """Each lower-case non-word that the posts correct: as written, as wanted, and as given."""
    outputs = normalize_tokens(normalizer, [[raw for raw, _ in post] for post in posts])
    return [
        (raw, wanted, given)
        for post, output in zip(posts, outputs, strict=True)
        for (raw, wanted), given, (_, after) in zip(post, output, [*post[1:], ("", None)], strict=True)
        if wanted and wanted.isalpha() and wanted != raw and after != "" and raw.isalpha() and raw.islower()
        if not normalizer.is_standard(raw, "en")
    ]


def failed_cases(normalizer: Normalizer) -> tuple[list[tuple[str, str]], int]:
    path = data_file("README.md").parents[1] / "cases" / "wrong-edits.jsonl"
    cases = [json.loads(line) for _, line in lines(path)]
    outputs = [(case, normalizer.normalize(case["text"]).normalized) for case in cases]
    return [(case["kind"], output) for case, output in outputs if output not in case["right"]], len(cases)


def is_right(raw: str, rewritten: str, start: int, end: int, to: str) -> bool:
    """Whether each word of this replacement brings the text a word nearer to its rewriting."""
    gain = word_distance(raw, rewritten) - word_distance(raw[:start] + to + raw[end:], rewritten)
    return gain >= len(to.split())


def calibration(normalizer: Normalizer, pairs: Sequence[tuple[str, str]]) -> Iterator[list[str]]:
    """Of the edits made, and of every reading that was weighed, how many are right in each band."""
    judged: dict[str, list[tuple[float, bool]]] = {"Edits": [], "Suggestions": []}
    for raw, rewritten in pairs:
        explanation = normalizer.explain(raw)
        judged["Edits"] += [
            (edit.confidence, is_right(raw, rewritten, edit.start, edit.end, edit.to))
            for edit in explanation.result.edits
            if edit.rule not in rules.OF_ENCODING
        ]
        judged["Suggestions"] += [
            (each.confidence, is_right(raw, rewritten, token.start, token.end, each.to))
            for token in explanation.tokens
            for each in token.candidates
            if each.confidence >= BANDS[0] and each.rule != rules.MERGE
        ]
    for name, outcomes in judged.items():
        for low, high in pairwise(BANDS):
            if band := [outcome for outcome in outcomes if low <= outcome[0] < high]:
                said, found = (f"{mean(column):.0%}" for column in zip(*band, strict=True))
                yield [f"{name}, {low} to {min(high, 1)}", str(len(band)), said, found]


def rows(normalizer: Normalizer) -> Iterator[list[str]]:
    edited = read("en/edited.txt")
    yield ["Edits in 100,000 words of edited text", f"{edits_in_100_000_words(normalizer, edited):.1f}"]
    yield ["The same in lower case", f"{edits_in_100_000_words(normalizer, [*map(str.lower, edited)]):.1f}"]
    found = two_readings(normalizer, edited, unseen_posts()).values()
    for side, name in enumerate(("Two readings: real uses harmed", "Two readings: short forms fixed")):
        outcomes = [outcome for both in found for outcome in both[side]]
        yield [name, f"{sum(outcomes) / len(outcomes):.1%} of {len(outcomes)}"]
    failed, cases = failed_cases(normalizer)
    yield ["Cases of wrong edits put right", f"{cases - len(failed)} of {cases}"]


def main() -> None:
    print_table(["Measure", "Figure"], rows(Normalizer()))
    for name in ("reddit", "sms"):
        pairs = read_pairs(data_file(f"en/{name}.pairs.tsv"))
        print_table([name, "Number", "Mean confidence", "Right"], calibration(Normalizer(), pairs))
