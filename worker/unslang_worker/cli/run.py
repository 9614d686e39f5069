"""`unslang run`: the Kafka worker."""

import argparse
from dataclasses import replace
from functools import partial
from typing import NoReturn

from unslang_worker import settings
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.settings import DEFAULT_METRICS_PORT, StreamSettings


def configure(parser: argparse.ArgumentParser) -> None:
    settings.add_flags(parser, StreamSettings, TextSettings, DictionarySettings)


def run(args: argparse.Namespace) -> int:
    stream = settings.load(StreamSettings, args)
    others = settings.load(TextSettings, args), settings.load(DictionarySettings, args)

    from unslang_worker.stream.logs import configure_logging
    from unslang_worker.stream.supervisor import supervise

    if stream.processes == 1:
        _work(stream, *others)
    configure_logging(stream)
    return supervise([partial(_work, _nth(stream, index), *others) for index in range(stream.processes)])


def _work(stream: StreamSettings, text: TextSettings, dictionary: DictionarySettings) -> NoReturn:
    from unslang_worker.stream.worker import run_worker  # Here, so that a supervisor never loads it.

    run_worker(stream, text, dictionary)


def _nth(stream: StreamSettings, index: int) -> StreamSettings:
    """Each process has its own name and its own metrics port."""
    first_port = DEFAULT_METRICS_PORT if stream.metrics_port is None else stream.metrics_port
    return replace(
        stream,
        processes=1,
        instance_id=stream.instance_id and f"{stream.instance_id}-{index}",
        metrics_port=first_port and first_port + index,
    )
