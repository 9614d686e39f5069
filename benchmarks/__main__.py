"""Runs `main()` of each bench_NAME.py in this folder, or of those named."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

names = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
parser = argparse.ArgumentParser(
    prog="python -m benchmarks", description="Run benchmarks on an idle machine."
)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)} (default: all)")
chosen = parser.parse_args().names or names
if unknown := set(chosen) - set(names):
    parser.error(f"there is no benchmark {', '.join(sorted(unknown))}; choose from {', '.join(names)}")

print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()},", end=" ")
print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} at the start")
for name in chosen:
    module = import_module(f"benchmarks.bench_{name}")
    print(f"\n## {name}\n\n{module.__doc__}", flush=True)
    module.main()
