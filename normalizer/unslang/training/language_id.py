"""Builds the language identifier's model: `python -m unslang.training.language_id DATA OUT`."""

import argparse
from pathlib import Path

from unslang.language.model import SHIPPED
from unslang.training.langid.model import train


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the language identifier's model.")
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("out", type=Path, help="the folder to write the model to")
    args = parser.parse_args()
    if not (args.data / "langid").is_dir():
        parser.error(f"{args.data} has no langid folder")
    model = train(args.data)
    args.out.mkdir(parents=True, exist_ok=True)
    model.write(args.out / SHIPPED.name)


if __name__ == "__main__":
    main()
