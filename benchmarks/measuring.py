"""Runs each thing to be timed in a fresh process, so that every cache starts cold."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import input_file, scratch

PROGRAMS = Path(__file__).parent / "programs"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "unslang"
UNSLANG = [sys.executable, "-m", "unslang_worker"]
ROUNDS = int(os.environ.get("UNSLANG_BENCHMARK_ROUNDS", "3"))
"""Each figure is the best of this many runs, since other work on the machine can only add time."""


class Usage(NamedTuple):
    """What a command and its children used. `megabytes` is the peak of the largest process."""

    cpu: float
    wall: float
    megabytes: float


BATCH = 1000
"""The posts that a script is taken to give the library in one call."""

ONE_PROCESS = ("--processes", "1")
"""For figures of CPU. By default a large file is spread over the cores, and each warms its own caches."""


def rounds_for(workload: str) -> int:
    """A run of half a million posts is long enough to even out the noise by itself."""
    return 1 if workload == "tenfold" else ROUNDS


def usage(command: Sequence[str | Path], rounds: int = ROUNDS) -> Usage:
    """Time a whole command, start-up included, with its output going to a file."""
    runs = [
        report([sys.executable, PROGRAMS / "timed.py", scratch() / "output", *command]) for _ in range(rounds)
    ]
    return Usage(*(min(run[name] for run in runs) for name in Usage._fields))


@cache
def normalize_run(workload: str, suffix: str, *flags: str) -> tuple[Usage, bytes]:
    """What `unslang normalize` used on a workload, and a hash of what it wrote."""
    used = usage([*UNSLANG, "normalize", input_file(workload, suffix), *flags], rounds_for(workload))
    with open(scratch() / "output", "rb") as output:
        return used, hashlib.file_digest(output, "sha256").digest()


def report(command: Sequence[str | Path]) -> dict[str, float]:
    """Run a program that times itself, and prints its figures as one JSON object."""
    # As after any install, modules are compiled once, whatever this shell's own setting is.
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode"),
    }
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=scratch(), env=environment)
    return dict(json.loads(done.stdout.splitlines()[-1]))


def loop_cpu(command: Sequence[str | Path], rounds: int = ROUNDS) -> float:
    """The CPU seconds that a program reports for its loop, without its start-up."""
    return min(report(command)["cpu"] for _ in range(rounds))


@cache
def floor_cpu(workload: str) -> float:
    """CPU seconds of the least that any normalizer in Python must do with a workload."""
    # Every ratio rests on it, and it is too quick for one round to even out the noise.
    command = [sys.executable, str(PROGRAMS / "floor.py"), str(input_file(workload)), os.devnull]
    return loop_cpu(command, 1 if workload == "tenfold" else max(ROUNDS, 3))


@cache
def library_run(workload: str, batch: int, *lang: str) -> dict[str, float]:
    """The `cpu` seconds of the library on a workload, without start-up, and those of its `median` call."""
    command = [
        sys.executable,
        str(PROGRAMS / "with_library.py"),
        str(input_file(workload)),
        str(batch),
        *lang,
    ]
    return min((report(command) for _ in range(rounds_for(workload))), key=lambda run: run["cpu"])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n|" + " --- |" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
