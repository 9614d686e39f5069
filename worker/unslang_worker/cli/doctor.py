"""`unslang doctor`: check what `unslang run` needs, and say how to mend it. It changes nothing."""

import argparse
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from unslang import UnslangError
from unslang_worker import settings
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.settings import StreamSettings


class Report:
    def __init__(self) -> None:
        self.failed = False

    def say(self, verdict: str, subject: str, text: object) -> None:
        self.failed |= verdict == "FAIL"
        print(f"{verdict:<5} {subject:<9} {text}", flush=True)

    @contextmanager
    def checking(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (UnslangError, OSError) as error:
            self.say("FAIL", subject, error)


def configure(parser: argparse.ArgumentParser) -> None:
    settings.add_flags(parser, StreamSettings, TextSettings, DictionarySettings)


def run(args: argparse.Namespace) -> int:
    from unslang_worker.pipeline.pipeline import Pipeline
    from unslang_worker.stream.checks import check_kafka, check_registry

    logging.basicConfig(level=logging.CRITICAL)
    report = Report()
    pipeline = None
    with report.checking("settings"):
        pipeline = Pipeline(settings.load(TextSettings, args))
        report.say("ok", "settings", f"packs for {', '.join(pipeline.normalizer.languages)}")
    with report.checking("kafka"):
        stream = settings.load(StreamSettings, args)
        with report.checking("registry"):
            # Posts are read only if their schemas can be.
            reader, pipeline = pipeline, None
            for finding in check_registry(stream, reader) if reader else ():
                report.say(*finding)
            pipeline = reader
        for finding in check_kafka(stream, pipeline):
            report.say(*finding)
    with report.checking("redis"):
        dictionary = settings.load(DictionarySettings, args)
        if dictionary.redis_url or dictionary.wait_for_dictionary:
            from unslang_worker.dictionary.cache import check_redis

            report.say("ok", "redis", check_redis(dictionary))
        else:
            report.say("note", "redis", "none is set: no live dictionary or review queue without --redis-url")
    return 1 if report.failed else 0
