"""Runs each thing to be timed in a fresh process, so that every cache starts cold."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpora import input_file, scratch

PROGRAMS = Path(__file__).parent / "programs"
UNSLANG = [sys.executable, "-m", "unslang_worker"]
ROUNDS = int(os.environ.get("UNSLANG_BENCHMARK_ROUNDS", "3"))
"""Each figure is the best of this many runs, since other work on the machine can only add time."""


class Usage(NamedTuple):
    """What a command and its children used. `megabytes` is the peak of the largest process."""

    cpu: float
    wall: float
    megabytes: float


def usage(command: Sequence[str | Path], rounds: int = ROUNDS) -> Usage:
    """Time a whole command, start-up included, with its output going to a file."""
    runs = [
        report([sys.executable, PROGRAMS / "timed.py", scratch() / "output", *command]) for _ in range(rounds)
    ]
    return Usage(*(min(run[name] for run in runs) for name in Usage._fields))


def report(command: Sequence[str | Path]) -> dict[str, float]:
    """Run a program that times itself, and prints its figures as one JSON object."""
    # As after any install, modules are compiled once, whatever this shell's own setting is.
    environment = os.environ | {
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(scratch() / "bytecode"),
    }
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, cwd=scratch(), env=environment)
    return dict(json.loads(done.stdout.splitlines()[-1]))


def loop_cpu(command: Sequence[str | Path], rounds: int = ROUNDS) -> float:
    """The CPU seconds that a program reports for its loop, without its start-up."""
    return min(report(command)["cpu"] for _ in range(rounds))


def floor_cpu(workload: str, rounds: int = ROUNDS) -> float:
    """CPU seconds of the least that any normalizer in Python must do with a workload."""
    return loop_cpu(
        [sys.executable, PROGRAMS / "floor.py", input_file(workload), scratch() / "output"], rounds
    )


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n|" + " --- |" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
