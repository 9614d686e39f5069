"""How like a real stream the generated posts are. A fifth of each set of real posts is the sample, and
the generator's continuation of it is set beside the rest. Figures are first appearances in 100 chunks."""

import random
from collections.abc import Iterator

from benchmarks.corpora import indonesian_sample, malay_sample, ranked_words, tweets
from benchmarks.generating import WORD, continuation
from benchmarks.measuring import print_table


def novelty(before: list[str], texts: list[str]) -> list[str]:
    """New chunks, and new words, in 100 chunks of `texts`."""
    old, new = " ".join(before), " ".join(texts)
    chunks = set(new.split()) - set(old.split())
    words = set(WORD.findall(new.lower())) - set(WORD.findall(old.lower()))
    return [f"{100 * len(fresh) / len(new.split()):.1f}" for fresh in (chunks, words)]


def rows() -> Iterator[list[str]]:
    for name, real, ranked in (
        ("English", tweets(), ranked_words("en")),
        ("Malay", malay_sample(), ranked_words("ms")),
        ("Indonesian", indonesian_sample(), ranked_words("id")),
    ):
        real = random.Random(0).sample(real, len(real))
        fifth = len(real) // 5
        generated = real[:fifth] + continuation(real[:fifth], 4 * fifth, ranked)
        for start in (fifth, 4 * fifth):
            rates = [novelty(posts[:start], posts[start : start + fifth]) for posts in (real, generated)]
            yield [name, f"{start:,} to {start + fifth:,}", *rates[0], *rates[1]]


def main() -> None:
    print_table(
        ["Language", "Posts", "Real chunks", "Real words", "Generated chunks", "Generated words"], rows()
    )
