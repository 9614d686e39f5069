"""Does normalizing help sentiment analysis? Macro-recall in percent on SemEval-2016 task 4's test tweets.

Intervals are 95%, from a bootstrap over posts; those of the changes are paired. The classifier is logistic
regression on TF-IDF of words and word pairs, cross-validated on the same five folds for each kind of text.
"""

import json
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.corpora import data_file, scratch
from benchmarks.measuring import print_table, report
from benchmarks.peers import ekphrasis_command
from unslang import Normalizer

Labels = NDArray[np.int64]

CLASSES = ("negative", "neutral", "positive")
RESAMPLES = 2000
VADER_NEUTRAL = 0.05
"""Its authors' bound on the compound score."""


def labelled_posts() -> tuple[list[str], Labels]:
    """Each text once, so that no copy of a post is on both sides of a fold."""
    lines = data_file("en/sentiment.tsv").read_text("utf-8").removesuffix("\n").split("\n")
    labels = {text: CLASSES.index(label) for label, text in (line.split("\t", 1) for line in lines)}
    return list(labels), np.array(list(labels.values()))


def by_ekphrasis(texts: list[str]) -> list[str]:
    source, output = scratch() / "sentiment.jsonl", scratch() / "sentiment.ekphrasis.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    report(ekphrasis_command(source, output))
    return [json.loads(line)["normalized"] for line in output.read_bytes().splitlines()]


def vader(texts: list[str], _: Labels) -> Labels:
    analyzer = SentimentIntensityAnalyzer()
    scores = np.array([analyzer.polarity_scores(text)["compound"] for text in texts])
    return 1 + (scores >= VADER_NEUTRAL).astype(np.int64) - (scores <= -VADER_NEUTRAL)


def tf_idf(texts: list[str], labels: Labels) -> Labels:
    # The default pattern would drop punctuation, emoji and words of one letter, such as `u`.
    words = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(class_weight="balanced", max_iter=1000))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return np.asarray(cross_val_predict(model, texts, labels, cv=folds))


def macro_recalls(predicted: Labels, labels: Labels) -> NDArray[np.float64]:
    """On the posts themselves, then on each resample. The fixed seed pairs one call with another."""
    choose = np.random.default_rng(0)
    recalls = []
    for label in range(len(CLASSES)):
        right = predicted[labels == label] == label
        resampled = right[choose.integers(len(right), size=(RESAMPLES, len(right)))].mean(axis=1)
        recalls.append([right.mean(), *resampled])
    return np.asarray(100 * np.mean(recalls, axis=0))


def with_interval(values: NDArray[np.float64], sign: str = "") -> str:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{sign}.2f} ({low:{sign}.2f} to {high:{sign}.2f})"


def rows() -> Iterator[list[str]]:
    raw, labels = labelled_posts()
    ours = [result.normalized for result in Normalizer().normalize_many(raw)]
    texts = {"raw": raw, "unslang": ours, "ekphrasis": by_ekphrasis(raw)}
    edited = np.array([before != after for before, after in zip(raw, ours, strict=True)])
    for scorer, predict in {"VADER": vader, "TF-IDF": tf_idf}.items():
        predictions = {name: predict(each, labels) for name, each in texts.items()}
        for subset, chosen in {"all": np.ones_like(edited), "edited by unslang": edited}.items():
            recalls = {
                name: macro_recalls(each[chosen], labels[chosen]) for name, each in predictions.items()
            }
            for name, values in recalls.items():
                change = "" if name == "raw" else with_interval(values - recalls["raw"], "+")
                yield [scorer, f"{chosen.sum():,} {subset}", name, with_interval(values), change]


def main() -> None:
    print_table(["Scorer", "Posts", "Text", "Macro-recall", "Change from raw"], rows())
