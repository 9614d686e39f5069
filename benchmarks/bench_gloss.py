"""`unslang gloss`: the starter dictionaries against Wiktionary, and how many of tweets' words they cover.

An entry agrees if it is one of Wiktionary's translations of that word, exactly, or but for its ending: all
but the last two characters of the shorter are the start of the longer. A synonym counts as a disagreement.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from benchmarks.corpora import data_file, tweets
from benchmarks.measuring import print_table
from unslang import Normalizer
from unslang.gloss import Glosser
from unslang.transliteration import LANGUAGES

POSTS = 10_000


def _same_stem(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter[: max(len(shorter) - 2, 3)])


def _agreement() -> Iterator[list[str]]:
    for lang in LANGUAGES:
        ours, theirs = Glosser(lang).dictionary.entries, defaultdict(set)
        for line in data_file(f"indic/en-{lang}.wiktionary.tsv").read_text("utf-8").splitlines():
            english, native = line.split("\t")
            theirs[english.lower()].add(native)
        shared = ours.keys() & theirs.keys()
        exact = sum(ours[word] in theirs[word] for word in shared)
        near = sum(any(_same_stem(ours[word], each) for each in theirs[word]) for word in shared)
        yield [lang, f"{len(ours):,}", str(len(shared)), *(f"{n / len(shared):.1%}" for n in (exact, near))]


def _coverage() -> Iterator[list[str]]:
    """Both dictionaries have the same English words, so one stands for both."""
    results = Normalizer().normalize_many(tweets()[:POSTS])
    for label, posts in (("All", results), ("With an edit", [result for result in results if result.edits])):
        for stage in ("before", "after"):
            glosser = Glosser("kn")
            start = time.process_time()
            glosses = glosser.gloss_results(
                posts if stage == "after" else [replace(post, normalized=post.text) for post in posts]
            )
            rate = len(posts) / (time.process_time() - start)
            words: Counter[str] = Counter()
            for gloss in glosses:
                for piece in gloss.pieces:
                    words[piece.source] += len(gloss.normalized[piece.start : piece.end].split())
            counts = (
                words["phrase"] + words["word"] + words["stem"],
                words["transliterated"],
                words["missing"],
            )
            yield [label, stage, *(f"{count / words.total():.1%}" for count in counts), f"{rate:,.0f}"]


def main() -> None:
    print_table(["Language", "Entries", "In both", "Agree exactly", "But for the ending"], _agreement())
    print_table(["Posts", "Normalizing", "Translated", "Names", "Missing", "Posts/CPU-s"], _coverage())
