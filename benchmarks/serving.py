"""A real `unslang serve` and a real Redis on loopback, and the large inputs that they are timed on."""

import http.client
import random
import re
import string
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from uuid import uuid4

from benchmarks.corpora import scratch
from benchmarks.measuring import UNSLANG
from scripts.servers import Redis
from unslang import ANY_LANGUAGE
from unslang.entries import new_entry
from unslang.entry_files import parse_entries
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.decisions import open_decisions

SIZE = 100_000


def invented_words(seed: int, count: int = SIZE) -> list[str]:
    choose = random.Random(seed)
    return ["".join(choose.choices(string.ascii_lowercase, k=9)) for _ in range(count)]


def dictionary_file(seed: int = 0, count: int = SIZE) -> bytes:
    """Generated entries, one in 20 of them a phrase."""
    words = invented_words(seed, count)
    return "".join(f"{word}{' x' * (n % 20 == 0)},word {n}\n" for n, word in enumerate(words)).encode()


@contextmanager
def empty_redis() -> Iterator[DictionarySettings]:
    with Redis(scratch() / uuid4().hex) as redis:
        yield DictionarySettings(redis_url=redis.url, store=str(redis.folder / "store.db"), redis_timeout=30)


def flags(settings: DictionarySettings) -> list[str]:
    return ["--store", settings.store, "--redis-url", str(settings.redis_url)]


def dictionary_command(settings: DictionarySettings, *arguments: str) -> list[str]:
    return [*UNSLANG, "dictionary", *arguments, *flags(settings)]


def import_dictionary(settings: DictionarySettings) -> None:
    """`SIZE` entries that hold in every language."""
    with open_decisions(settings) as decisions:
        decisions.decide(parse_entries(dictionary_file(), "generated.csv"), "benchmark")


def change_entry(settings: DictionarySettings, word: str, to: str) -> None:
    with open_decisions(settings) as decisions:
        decisions.decide([new_entry(ANY_LANGUAGE, word, "replace", to)], "benchmark")


class Server:
    """One kept-alive connection to `unslang serve`."""

    def __init__(self, connection: http.client.HTTPConnection, pid: int) -> None:
        self._connection = connection
        self.pid = pid

    def seconds(self, method: str, path: str, body: bytes | None = None) -> float:
        start = time.perf_counter()
        self._connection.request(method, path, body)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RuntimeError(f"{method} {path}: {response.status} {answer[:200]!r}")
        return time.perf_counter() - start


@contextmanager
def serving(settings: DictionarySettings) -> Iterator[Server]:
    command = [*UNSLANG, "serve", "--port", "0", *flags(settings)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline() if process.stderr else ""
            if not (address := re.search(r"listening on http://(\S+)", line)):
                raise RuntimeError(f"unslang serve did not start: {line}")
            with closing(http.client.HTTPConnection(address[1])) as connection:
                yield Server(connection, process.pid)
        finally:
            process.kill()
