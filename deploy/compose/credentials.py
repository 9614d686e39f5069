"""Makes random credentials in the folder given, and keeps any that are already there."""

import secrets
import sys
from pathlib import Path


def write(path: Path, text: str) -> None:
    # Renamed into place: an interrupted run must not leave an empty password.
    draft = path.with_suffix(".new")
    draft.write_text(text)
    draft.chmod(0o644)  # Each image has its own user. Only services that mount the volume can read it.
    draft.replace(path)


def main(folder: Path) -> None:
    for name in ("review-token", "grafana-password", "redis-password"):
        if not (folder / name).exists():
            write(folder / name, secrets.token_hex(16) + "\n")
    write(folder / "redis.conf", f"requirepass {(folder / 'redis-password').read_text()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
