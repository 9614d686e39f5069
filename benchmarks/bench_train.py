"""`unslang train` as a whole command: a new language from one corpus, and an addition to a shipped pack.

The benchmark `training` scores what the trainer builds.
"""

from collections.abc import Iterator

from benchmarks.corpora import data_file, scratch
from benchmarks.measuring import UNSLANG, print_table, usage

RUNS = {"--lang=de": "other/de.train.norm", "--extend=en": "en/thesis.pairs.tsv"}


def rows() -> Iterator[list[str]]:
    for flag, corpus in RUNS.items():
        command = [*UNSLANG, "train", flag, f"--corpus={data_file(corpus)}", f"--out={scratch() / 'pack'}"]
        used = usage(command, rounds=1)
        yield [f"`{flag}`", corpus, f"{used.wall:.1f}", f"{used.cpu:.1f}", f"{used.megabytes:.0f}"]


def main() -> None:
    print_table(["Pack", "Corpus", "Seconds", "CPU seconds", "Peak MB"], rows())
