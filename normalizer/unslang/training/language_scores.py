"""Scores the shipped language identifier: `python -m unslang.training.language_scores DATA`."""

import argparse
from collections import Counter
from pathlib import Path

from unslang import Normalizer
from unslang.training.langid.corpora import read_posts


def held_out_answers(data: Path, most: int | None = None) -> dict[str, Counter[str]]:
    """For each label, how many of its held-out posts got each answer from the normalizer, without hints."""
    normalizer = Normalizer()
    posts = read_posts(data, held_out=True)
    return {
        label: Counter(result.lang for result in normalizer.normalize_many(posts[label][:most]))
        for label in sorted(posts)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Score the language identifier on held-out posts.")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    for label, answers in held_out_answers(parser.parse_args().data).items():
        shares = ", ".join(f"{tag} {count / answers.total():.1%}" for tag, count in answers.most_common(4))
        english = answers["en"] / answers.total()
        print(f"{label:<10} {answers.total():>6} posts  English {english:>6.1%}  {shares}")


if __name__ == "__main__":
    main()
