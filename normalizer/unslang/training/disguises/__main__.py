"""Rewrites the shipped weights from the English pack and its training text, as recipes/README.md shows."""

import argparse
import json
from pathlib import Path
from random import Random

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.spaced import may_be_marked
from unslang.engine.disguises.weights import FILE
from unslang.pack.storage import shipped_pack
from unslang.training.corpora import lines
from unslang.training.disguises.examples import Example, as_if_unseen, examples
from unslang.training.disguises.fitting import fit
from unslang.training.disguises.making import disguised

_DISGUISED_POSTS = 0.06
"""The share of a stream's posts that is taken to hold a disguise, beyond those that real text has."""
_LEFT_ALONE = 3.0
"""What a real word that needs no edit counts for, since the pack knows these names better than new ones."""
_LONGEST_POST = 300


def _lower_case(texts: list[str]) -> list[str]:
    """Without those that have dotted initials, which only their capitals tell from a disguise."""
    return [text.lower() for text in texts if not may_be_marked(text)]


def collect(data: Path, labelled: Path) -> tuple[list[Example], list[Example], float]:
    """Real examples, made ones, and how many real posts there were for each made one."""
    pack, random = shipped_pack("en"), Random(0)
    tweets, reddit, reviews, edited = (
        [line for _, line in lines(data / "en" / name)]
        for name in ("tweets.txt", "prose/reddit.txt.gz", "prose/reviews.txt.gz", "prose/wikipedia.txt.gz")
    )
    labels = dict(line.split("\t") for _, line in lines(labelled) if not line.startswith("#"))
    # Paragraphs are long, and a part of them shows enough names.
    reviews, edited = random.sample(reviews, len(reviews) // 12), random.sample(edited, len(edited) // 8)
    plain = random.sample(tweets, 20_000) + random.sample(reddit, 15_000)
    plain += [review[:_LONGEST_POST] for review in random.choices(reviews, k=5000)]
    random.shuffle(plain)
    made = [*disguised(KnownWords(pack), plain, random)]
    # Many people type names in lower case.
    posts = tweets + reddit + reviews + _lower_case(Random(1).sample(tweets, 15_000))
    edited += _lower_case(edited[::2])
    for_posts, for_edited = as_if_unseen(pack, edited=False), as_if_unseen(pack, edited=True)
    real = [*examples(for_posts, posts, labels), *examples(for_edited, edited, labels)]
    return real, [*examples(for_posts, made, {})], len(posts) / len(made)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("labels", type=Path, help="what the real disguises in them mean")
    arguments = parser.parse_args()
    real, made, ratio = collect(arguments.data, arguments.labels)
    shares = [1.0 if each.meant else _LEFT_ALONE for each in real] + [_DISGUISED_POSTS * ratio] * len(made)
    weights = fit(real + made, shares)
    FILE.write_text(json.dumps(weights, indent=1) + "\n")


if __name__ == "__main__":
    main()
