"""Import and reload of 100,000 generated entries, and what the dictionary and the queue cost a stream."""

import subprocess
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise

from benchmarks.corpora import scratch, tweets
from benchmarks.measuring import UNSLANG, print_table, usage
from benchmarks.serving import dictionary_file, empty_redis, flags
from unslang import Normalizer
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.review.feeder import QueueFeeder

BATCH = 500


def batches() -> list[list[str]]:
    return [tweets()[start : start + BATCH] for start in range(0, len(tweets()), BATCH)]


def longest_batch(live: LiveDictionary, command: Sequence[str] | None) -> float:
    """Normalize as a worker does, until what `command` changes has been applied; then 20 batches more."""
    normalizer, work = Normalizer(dictionary=live.dictionary), batches()
    for batch in work[-10:]:  # Loading the packs would otherwise make the first batch the longest.
        normalizer.normalize_many(batch)
    first, ends, to_go = normalizer.dictionary, [time.perf_counter()], 20
    process = command and subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while to_go:
        if live.dictionary is not normalizer.dictionary:
            normalizer = normalizer.with_dictionary(live.dictionary)
        normalizer.normalize_many(work[len(ends) % len(work)])
        ends.append(time.perf_counter())
        to_go -= not process or normalizer.dictionary is not first
        if process and process.poll():
            raise RuntimeError("the change failed")
    if process:
        process.wait()
    return max(later - earlier for earlier, later in pairwise(ends))


def dictionary_rows(settings: DictionarySettings) -> Iterator[list[str]]:
    def command(*arguments: str) -> list[str]:
        return [*UNSLANG, "dictionary", *arguments, *flags(settings)]

    files = [scratch() / f"entries-{seed}.csv" for seed in (0, 1)]
    files[0].write_bytes(dictionary_file())
    files[1].write_bytes(dictionary_file().replace(b",word", b",other"))
    for name, arguments in {"import": [str(files[0])], "export": [], "set": ["zorp", "sleep"]}.items():
        used = usage(command(name, *arguments), rounds=1)
        yield [f"`dictionary {name}`, start-up included", f"{used.cpu:.2f} CPU-s, {used.megabytes:.0f} MB"]
    start = time.process_time()
    with LiveDictionary(settings) as live:
        live.require()
        yield ["A worker's first load", f"{time.process_time() - start:.2f} CPU-s"]
        for name, change in {
            "with no change": None,
            "while one entry changes": command("set", "zorp", "eat"),
            "while every entry changes": command("import", str(files[1])),
        }.items():
            yield [f"Longest batch of {BATCH} posts {name}", f"{1000 * longest_batch(live, change):.0f} ms"]


def feeder_rows(settings: DictionarySettings) -> Iterator[list[str]]:
    normalizer = Normalizer()
    start = time.process_time()
    results = [normalizer.normalize_many(batch) for batch in batches()]
    normalizing = time.process_time() - start
    feeder = QueueFeeder(settings)
    process, thread = time.process_time(), time.thread_time()
    for batch in results:
        feeder.feed(batch, wait=True)
    thread = time.thread_time() - thread
    feeder.close(600)
    process = time.process_time() - process
    for name, cpu in {"on the stream's thread": thread, "on all threads": process}.items():
        share = f"{cpu / normalizing:.1%} of normalizing"
        yield [f"Feeding the queue, {name}", f"{1e6 * cpu / len(tweets()):.2f} µs a post, {share}"]


def main() -> None:
    with empty_redis() as settings:
        print_table(
            ["Work", "Cost"], (row for rows in (dictionary_rows, feeder_rows) for row in rows(settings))
        )
