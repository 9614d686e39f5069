"""`unslang replay`: feed dead letters back into the input topic."""

import argparse
import logging

from unslang_worker import settings
from unslang_worker.stream.settings import StreamSettings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="count the waiting letters and change nothing")
    settings.add_flags(parser, StreamSettings)


def run(args: argparse.Namespace) -> int:
    stream = settings.load(StreamSettings, args)

    from unslang_worker.stream.replay import replay

    logging.basicConfig(level=logging.CRITICAL, format="unslang replay: %(message)s")
    logging.getLogger("unslang_worker").setLevel(logging.WARNING)
    outcome = replay(stream, args.dry_run)
    total = outcome.reasons.total()
    verb = "Would replay" if args.dry_run else "Replayed"
    print(f"{verb} {total:,} dead letter{'s' * (total != 1)} into {', '.join(outcome.inputs)}")
    for reason, count in outcome.reasons.most_common():
        print(f"{count:>10,}  {reason}")
    return 1 if outcome.left else 0
