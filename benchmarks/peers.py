"""Other normalizers, each in an environment of its own outside the checkout."""

import subprocess
import sys
from functools import cache
from pathlib import Path

from benchmarks.corpora import input_file, scratch
from benchmarks.measuring import CACHE, PROGRAMS, loop_cpu, rounds_for

EKPHRASIS = ("ekphrasis==0.5.4",)
MALAYA = ("malaya==5.1.1", "PySastrawi", "six", "torch")
"""It imports the last three without declaring them."""
MALAYA_POSTS = 5_000


def peer_python(name: str, requirements: tuple[str, ...]) -> Path:
    """The interpreter of an environment with `requirements`, which is made on first use."""
    folder = CACHE / "peers" / name
    python, installed = folder / "bin" / "python", folder / "installed.txt"
    wanted = "\n".join([sys.version, *requirements])
    if not installed.is_file() or installed.read_text() != wanted:
        print(f"Installing {' '.join(requirements)} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        pip = [str(python), "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", *requirements], check=True)
        installed.write_text(wanted)
    return python


def ekphrasis_command(source: Path, output: Path) -> list[str | Path]:
    """Turns JSON Lines into JSON Lines with a field `normalized`."""
    return [peer_python("ekphrasis", EKPHRASIS), "-Wignore", PROGRAMS / "with_ekphrasis.py", source, output]


@cache
def ekphrasis_cpu(workload: str) -> float:
    """CPU seconds of ekphrasis on a workload, without its start-up."""
    return loop_cpu(ekphrasis_command(input_file(workload), scratch() / "output"), rounds_for(workload))


def malaya_speed() -> float:
    """Posts a CPU-second of Malaya, without its start-up, on the first `MALAYA_POSTS` of the Malay posts."""
    python, program = peer_python("malaya", MALAYA), PROGRAMS / "with_malaya.py"
    return MALAYA_POSTS / loop_cpu(
        [python, "-Wignore", program, input_file("malay"), str(MALAYA_POSTS)], rounds=1
    )
