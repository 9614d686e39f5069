"""Rewrites the shipped weights from the English pack and its training text, as recipes/README.md shows."""

import argparse
import json
import math
from pathlib import Path
from random import Random

from unslang.engine.disguises import weights
from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.spaced import may_be_marked
from unslang.pack.storage import shipped_pack
from unslang.training.corpora import lines
from unslang.training.disguises.examples import Example, as_if_unseen, examples
from unslang.training.disguises.fitting import fit
from unslang.training.disguises.making import disguised

_DISGUISED_POSTS = 0.06
"""The share of a stream's posts that is taken to hold a disguise, beyond those that real text has."""
_REAL_RATES = {
    weights.CONTRACTION: 0.95,
    weights.SPACED: 0.95,
    weights.STARS: 0.95,
    weights.DRAWN_OUT: 0.8,
    weights.SIGNS: 0.8,
    weights.ACCENTS: 0.45,
    weights.VOWELS: 0.45,
    weights.CAPITAL_I: 0.4,
    weights.DIGITS: 0.4,
    weights.UNDOUBLED: 0.35,
    weights.DOUBLED: 0.3,
    weights.RUN_TOGETHER: 0.1,
}
"""Of real posts' words that get a guess, the share that are disguises or slips, as a model read them."""
_CAUTION = 3
"""This divides the fitted odds, since the pack knows its training text's names better than new ones."""
_LONGEST_POST = 300


def _lower_case(texts: list[str]) -> list[str]:
    """Without those that have dotted initials, which only their capitals tell from a disguise."""
    return [text.lower() for text in texts if not may_be_marked(text)]


def collect(data: Path) -> tuple[list[Example], list[float], list[Example]]:
    """Made disguises and the words of edited text, how much each counts, and the words of real posts."""
    pack, random = shipped_pack("en"), Random(0)
    tweets, reddit, reviews, edited = (
        [line for _, line in lines(data / "en" / name)]
        for name in ("tweets.txt", "prose/reddit.txt.gz", "prose/reviews.txt.gz", "prose/wikipedia.txt.gz")
    )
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
    right, disguises = [*examples(for_edited, edited)], [*examples(for_posts, made)]
    shares = [1.0] * len(right) + [_DISGUISED_POSTS * len(posts) / len(made)] * len(disguises)
    return right + disguises, shares, [*examples(for_posts, posts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    fitted = fit(*collect(parser.parse_args().data), _REAL_RATES)
    for own in fitted.values():
        own["any"] -= round(weights.TENFOLD * math.log10(_CAUTION))
    weights.FILE.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
