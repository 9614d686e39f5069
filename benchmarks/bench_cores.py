"""`unslang normalize` on 500,000 posts (nine in ten generated), with one process and as by default."""

import sys

from benchmarks.measuring import ONE_PROCESS, normalize_run, print_table


def main() -> None:
    one, expected = normalize_run("tenfold", ".jsonl", *ONE_PROCESS)
    default, written = normalize_run("tenfold", ".jsonl")
    if written != expected:
        sys.exit("the output depends on the number of processes")
    runs = {"--processes 1": one, "default": default}
    rows = [[name, f"{r.wall:.1f}", f"{r.cpu:.1f}", f"{one.wall / r.wall:.2f}"] for name, r in runs.items()]
    print_table(["Run", "Seconds", "CPU seconds", "Speed-up"], rows)
    print("Both wrote the same bytes.")
