"""How many disguised and damaged words the shipped English pack sees through."""

import json
import random
import re
from collections.abc import Callable, Iterator, Sequence

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.bench_trust import read, unseen_posts
from benchmarks.corpora import data_file
from benchmarks.measuring import print_table
from unslang import Normalizer

Pair = tuple[str, str]
"""A disguised text, and the plain one."""

VADER_NEUTRAL = 0.05
MADE_PAIRS = 1000
_WORDS = re.compile(r"(?<!\S)[a-z]{4,}(?= [a-z]+ [a-z]+ )")
_LEET = {"a": "@4", "e": "3", "i": "1!", "o": "0", "s": "$5"}


def _swapped(word: str, choose: random.Random) -> str:
    at = choose.randrange(1, len(word) - 1)
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _dropped(word: str, choose: random.Random) -> str:
    at = choose.randrange(1, len(word))
    return word[:at] + word[at + 1 :]


def _doubled(word: str, choose: random.Random) -> str:
    at = choose.randrange(len(word))
    return word[:at] + word[at] + word[at:]


def _leet(word: str, choose: random.Random) -> str:
    at = choose.choice([at for at, letter in enumerate(word) if letter in _LEET] or [0])
    return word[:at] + choose.choice(_LEET.get(word[at], word[at])) + word[at + 1 :]


DAMAGE: dict[str, tuple[int, Callable[[str, random.Random], str]]] = {
    "Swapped letters": (1, _swapped),
    "A dropped letter": (1, _dropped),
    "A doubled letter": (1, _doubled),
    "A digit or sign for a letter": (1, _leet),
    "Spaced letters": (1, lambda word, _: " ".join(word)),
    "Dotted letters": (1, lambda word, _: ".".join(word)),
    "One lost space": (2, lambda words, _: words.replace(" ", "")),
    "Two lost spaces": (3, lambda words, _: words.replace(" ", "")),
}
"""How many words each kind takes, and what it does to them."""


def real_pairs(normalizer: Normalizer) -> list[Pair]:
    """Without the disguises that are themselves words."""
    pairs = [(line.split("\t")[0], line.split("\t")[1]) for line in read("en/disguised.pairs.tsv")]
    return [pair for pair in pairs if not _is_a_word(normalizer, pair)]


def made_pairs(normalizer: Normalizer, kind: str, posts: Sequence[str]) -> list[Pair]:
    """One standard word of each post is damaged."""
    (size, damage), choose = DAMAGE[kind], random.Random(0)
    pairs = []
    for post in posts:
        if places := [found for found in _WORDS.finditer(post) if normalizer.is_standard(found[0], "en")]:
            start = choose.choice(places).start()
            words = " ".join(post[start:].split(" ")[:size])
            pair = (post[:start] + damage(words, choose) + post[start + len(words) :], post)
            if not _is_a_word(normalizer, pair):
                pairs.append(pair)
        if len(pairs) == MADE_PAIRS:
            break
    return pairs


def _is_a_word(normalizer: Normalizer, pair: Pair) -> bool:
    disguised, plain = (set(side.lower().split()) for side in pair)
    return all(len(word) > 1 and normalizer.is_standard(word, "en") for word in disguised - plain)


def normalized(normalizer: Normalizer, pairs: Sequence[Pair]) -> list[Pair]:
    texts = [
        result.normalized for result in normalizer.normalize_many(side for pair in pairs for side in pair)
    ]
    return list(zip(texts[::2], texts[1::2], strict=True))


def seen_through(pairs: Sequence[Pair]) -> float:
    return sum(one.lower().split() == other.lower().split() for one, other in pairs) / len(pairs)


def flips(pairs: Sequence[Pair]) -> float:
    analyzer = SentimentIntensityAnalyzer()

    def verdict(text: str) -> int:
        score = analyzer.polarity_scores(text)["compound"]
        return int(score >= VADER_NEUTRAL) - int(score <= -VADER_NEUTRAL)

    return sum(verdict(one) != verdict(other) for one, other in pairs) / len(pairs)


def passed_cases(normalizer: Normalizer) -> list[bool]:
    lines = (data_file("README.md").parents[1] / "cases" / "disguises.jsonl").read_text("utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    return [
        result.normalized in case["right"]
        if "right" in case
        else [list(entity.words) for entity in result.entities if entity.words] == [case["hashtag"]]
        for case, result in zip(cases, normalizer.normalize_many(case["text"] for case in cases), strict=True)
    ]


def rows(normalizer: Normalizer) -> Iterator[list[str]]:
    raw = real_pairs(normalizer)
    pairs = normalized(normalizer, raw)
    yield ["Disguises seen through", f"{seen_through(pairs):.1%} of {len(pairs)}"]
    yield ["Sentiment flips", f"{flips(pairs):.1%}"]
    yield ["Sentiment flips in the raw text", f"{flips(raw):.1%}"]
    passed = passed_cases(normalizer)
    yield ["Cases passed", f"{sum(passed)} of {len(passed)}"]
    posts = unseen_posts()
    for kind in DAMAGE:
        made = made_pairs(normalizer, kind, posts)
        after = normalized(normalizer, made)
        yield [kind, f"{seen_through(after):.1%} of {len(made)}"]


def main() -> None:
    print_table(["Measure", "Figure"], rows(Normalizer()))
