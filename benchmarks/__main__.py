"""Runs `main()` of each bench_NAME.py in this folder, or of those named."""

import argparse
import os
import platform
import time
from importlib import import_module
from pathlib import Path

from benchmarks.corpora import input_file
from benchmarks.measuring import UNSLANG, usage

SPEED = [
    "library",
    "files",
    "frames",
    "languages",
    "cores",
    "http",
    "kafka",
    "formats",
    "train",
    "digest",
    "transliteration",
    "dictionary",
]
"""Each interface and command. The rest are of accuracy, of the review page and of the generated posts."""

names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
parser = argparse.ArgumentParser(
    prog="python -m benchmarks", description="Run benchmarks on an idle machine."
)
parser.add_argument(
    "names",
    nargs="*",
    metavar="NAME",
    help=f"any of {', '.join(names)}; or speed, for {', '.join(SPEED)} (default: all)",
)
asked = parser.parse_args().names or names
chosen = [name for each in asked for name in (SPEED if each == "speed" else [each])]
if unknown := set(chosen) - set(names):
    parser.error(f"there is no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(names)}")

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()},", end=" ")
print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start")
usage([*UNSLANG, "normalize", input_file("one")], rounds=1)  # Compiles the modules, as an install does.
for name in chosen:
    started = time.monotonic()
    module = import_module(f"benchmarks.bench_{name}")
    print(f"\n## {name}\n\n{(module.__doc__ or '').strip()}\n", flush=True)
    module.main()
    print(f"({name} took {time.monotonic() - started:.0f} s)", flush=True)
