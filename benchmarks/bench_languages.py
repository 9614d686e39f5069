"""Each language that has a pack, with the language identified and with it given, from cold caches.

The English tweets are real. The packs have learned from the few real Malay and Indonesian posts at hand,
so those are generated, as benchmarks/generating.py describes. The command's time includes its start-up;
that of the library, the floor and Malaya does not. The first run installs Malaya, which takes 6 GB on Linux.
"""

from collections.abc import Iterator
from subprocess import CalledProcessError

from benchmarks.corpora import posts
from benchmarks.measuring import BATCH, ONE_PROCESS, floor_cpu, library_run, normalize_run, print_table
from benchmarks.peers import MALAYA_POSTS, malaya_speed

WORKLOADS = {"en": "tweets", "ms": "malay", "id": "indonesian"}


def rows(malaya: float | None) -> Iterator[list[str]]:
    for lang, workload in WORKLOADS.items():
        count, floor = len(posts(workload)), floor_cpu(workload)
        for given in ([], [lang]):
            library = library_run(workload, BATCH, *given)["cpu"]
            flags = [f"--lang={code}" for code in given]
            command = normalize_run(workload, ".jsonl", *ONE_PROCESS, *flags)[0].cpu
            for interface, cpu in {"library": library, "command": command}.items():
                yield [
                    f"{count:,} {workload}",
                    "given" if given else "identified",
                    interface,
                    f"{count / floor:,.0f}",
                    f"{count / cpu:,.0f}",
                    f"{floor / cpu:.2f}",
                    f"{count / cpu / malaya:.1f}" if lang == "ms" and malaya else "",
                ]


def main() -> None:
    try:
        malaya = malaya_speed()
        print(f"Malaya does {malaya:,.0f} posts a CPU-second on the first {MALAYA_POSTS:,} Malay posts.\n")
    except CalledProcessError:
        malaya = None
        print("Malaya could not be installed or run, so it is left out.\n")
    speeds = ["Floor, posts/CPU-s", "unslang", "Of the floor", "Times Malaya"]
    print_table(["Posts", "Language", "Interface", *speeds], rows(malaya))
