"""`unslang transliterate`: words spelled right, on pairs whose native words the model has never seen.

Speed is of the library, for new words in one batch, and of the whole command.
"""

import time
from collections.abc import Iterator

from benchmarks.corpora import data_file, scratch
from benchmarks.measuring import UNSLANG, print_table, usage
from unslang.transliteration import Transliterator
from unslang.transliteration.model import SHIPPED

SETS = ("kn.aksharantar", "te.aksharantar", "te.dakshina")


def pairs(name: str) -> list[list[str]]:
    return [line.split("\t") for line in data_file(f"indic/{name}.dev.tsv").read_text("utf-8").splitlines()]


def _accuracy() -> Iterator[list[str]]:
    for name in SETS:
        transliterator, cases = Transliterator(name[:2]), pairs(name)
        start = time.process_time()
        found = transliterator.words([latin for latin, _ in cases], limit=5)
        rate = len({latin for latin, _ in cases}) / (time.process_time() - start)
        spellings = [[each.text for word in words for each in word.spellings] for words in found]
        right = [sum(case[1] in got[:n] for case, got in zip(cases, spellings, strict=True)) for n in (1, 5)]
        shares = [f"{count / len(cases):.1%}" for count in right]
        yield [name, f"{len(cases):,}", *shares, f"{rate:,.0f}"]


def _command() -> Iterator[list[str]]:
    for words in (["namaskara"], [latin for latin, _ in pairs(SETS[0])]):
        path = scratch() / "latin.txt"
        path.write_text("\n".join(words))
        used = usage([*UNSLANG, "transliterate", "--to", "kn", path], rounds=1)
        yield [f"{len(words):,}", f"{used.cpu:.2f}", f"{used.megabytes:.0f}"]


def main() -> None:
    size = sum(path.stat().st_size for path in SHIPPED.iterdir())
    print(f"One model of {size / 1e6:.1f} MB serves both languages.\n")
    print_table(["Development set", "Pairs", "First", "In five", "Words/CPU-s"], _accuracy())
    print_table(["Words", "CPU seconds", "Peak MB"], _command())
