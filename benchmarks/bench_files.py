"""`unslang normalize` on one core, as a whole process: start-up, cold caches, reading and writing.

The floor and ekphrasis read JSON Lines and are timed without their start-up; "net" takes ours off too.
`tweets` are real. The other posts are generated from them, as benchmarks/corpora.py describes.
"""

from collections.abc import Iterator

from benchmarks.corpora import input_file, posts
from benchmarks.measuring import ONE_PROCESS, UNSLANG, floor_cpu, normalize_run, print_table, usage
from benchmarks.peers import ekphrasis_cpu

SUFFIXES = {
    "tweets": (".jsonl", ".jsonl.gz", ".json", ".txt", ".csv", ".tsv", ".norm"),
    "long": (".jsonl",),
    "noisy": (".jsonl",),
    "payloads": (".jsonl",),
    "tenfold": (".jsonl",),
}


def rows(start_up: float) -> Iterator[list[str]]:
    for workload, suffixes in SUFFIXES.items():
        count = len(posts(workload))
        floor, peer = floor_cpu(workload), ekphrasis_cpu(workload)
        for suffix in suffixes:
            used = normalize_run(workload, suffix, *ONE_PROCESS)[0]
            net = used.cpu - start_up
            yield [
                f"{count:,} {workload}",
                suffix,
                *(f"{count / cpu:,.0f}" for cpu in (floor, peer, used.cpu)),
                f"{floor / used.cpu:.2f} ({floor / net:.2f})",
                f"{peer / used.cpu:.1f} ({peer / net:.1f})",
                f"{used.megabytes:.0f}",
            ]


def main() -> None:
    help = usage([*UNSLANG, "--help"], rounds=3)
    one = usage([*UNSLANG, "normalize", input_file("one")], rounds=3)
    print(f"--help takes {help.wall:.2f} s. One post takes {one.wall:.2f} s and {one.megabytes:.0f} MB.\n")
    speeds = ["Floor, posts/CPU-s", "ekphrasis", "unslang", "Of the floor (net)", "Times ekphrasis (net)"]
    print_table(["Posts", "Format", *speeds, "Peak MB"], rows(one.cpu))
