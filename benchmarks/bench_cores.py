"""`unslang normalize` on 500,000 posts (nine in ten generated), with one process and as by default."""

import hashlib
import sys

from benchmarks.corpora import input_file, scratch
from benchmarks.measuring import UNSLANG, print_table, usage


def main() -> None:
    runs, outputs = {}, set()
    for name, flags in {"--processes 1": ["--processes", "1"], "default": []}.items():
        runs[name] = usage([*UNSLANG, "normalize", input_file("tenfold"), *flags])
        with open(scratch() / "output", "rb") as output:
            outputs.add(hashlib.file_digest(output, "sha256").digest())
    if len(outputs) > 1:
        sys.exit("the output depends on the number of processes")
    one = runs["--processes 1"]
    rows = [[name, f"{r.wall:.1f}", f"{r.cpu:.1f}", f"{one.wall / r.wall:.2f}"] for name, r in runs.items()]
    print_table(["Run", "Seconds", "CPU seconds", "Speed-up"], rows)
    print("Both wrote the same bytes.")
