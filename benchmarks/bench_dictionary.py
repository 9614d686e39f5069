"""What generated dictionaries cost: commands on 500,000 entries, and a worker that has 100,000.

For some parts only: python -m benchmarks.bench_dictionary [commands] [changes] [feeder]
"""

import gc
import sys
import time
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.corpora import scratch, tweets
from benchmarks.measuring import print_table, usage
from benchmarks.serving import (
    SIZE,
    change_entry,
    dictionary_command,
    dictionary_file,
    empty_redis,
    import_dictionary,
    invented_words,
)
from unslang import Normalizer
from unslang.entry_files import MAX_IMPORTED_LINES
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.records import to_json
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review.feeder import QueueFeeder

BATCH = 500
WARM_UP_BATCHES = 40
CHANGES = 20


def batches() -> list[list[str]]:
    return [tweets()[start : start + BATCH] for start in range(0, len(tweets()), BATCH)]


def command_rows(settings: DictionarySettings) -> Iterator[list[str]]:
    file = scratch() / "entries.csv"
    file.write_bytes(dictionary_file(count=MAX_IMPORTED_LINES))
    for name, *arguments in [("import", str(file)), ("export",), ("undo",), ("rollback", "1")]:
        used = usage(dictionary_command(settings, name, *arguments), rounds=1)
        work = f"`dictionary {name}` of {MAX_IMPORTED_LINES:,} entries, start-up included"
        yield [work, f"{used.cpu:.1f} CPU-s, {used.megabytes:.0f} MB"]


def batch_cpu(pipeline: Pipeline, batch: Sequence[bytes], live: LiveDictionary | None = None) -> float:
    start = time.thread_time()
    if live:
        pipeline.use(live.dictionary)
    pipeline.process(batch, str)
    return time.thread_time() - start


def fetching_cpu(settings: DictionarySettings, live: LiveDictionary, word: str) -> float:
    """Change an entry, and give what the worker's own thread spent until it had the change."""
    before, start = live.dictionary, time.process_time() - time.thread_time()
    change_entry(settings, word, "another")
    while live.dictionary is before:
        time.sleep(0.01)
    return time.process_time() - time.thread_time() - start


def change_rows(settings: DictionarySettings) -> Iterator[list[str]]:
    """Two pipelines take the same batches in turns, and only one of them follows the changes."""
    import_dictionary(settings)
    work = [[to_json({"id": "1", "text": text}) for text in batch] for batch in batches()]
    start = time.process_time()
    with LiveDictionary(settings) as live:
        live.require()
        yield [f"A worker's first load of {SIZE:,} entries", f"{time.process_time() - start:.2f} CPU-s"]
        steady, following = Pipeline(TextSettings()), Pipeline(TextSettings())
        for batch in work[:WARM_UP_BATCHES]:
            batch_cpu(steady, batch, live)
            batch_cpu(following, batch, live)
        gc.freeze()  # As a worker does.
        later = iter(work[WARM_UP_BATCHES:])
        times: dict[str, list[tuple[float, float]]] = {"in which one entry changes": [], "after that": []}
        for number, word in enumerate(invented_words(0, CHANGES)):
            fetching = fetching_cpu(settings, live, word)
            for pairs, extra in zip(times.values(), (fetching, 0), strict=True):
                batch = next(later)
                turns = [(steady, None), (following, live)][:: 1 if number % 2 else -1]
                cpu = {pipeline: batch_cpu(pipeline, batch, source) for pipeline, source in turns}
                pairs.append((cpu[following] + extra, cpu[steady]))
    for name, pairs in times.items():
        ratio, usual = median(ours / usual for ours, usual in pairs), median(usual for _, usual in pairs)
        yield [f"The batch of {BATCH} posts {name}", f"{ratio:.2f} times its usual {1000 * usual:.0f} CPU-ms"]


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


PARTS = {"commands": command_rows, "changes": change_rows, "feeder": feeder_rows}


def rows(parts: Sequence[str]) -> Iterator[list[str]]:
    for part in parts:
        with empty_redis() as settings:
            yield from PARTS[part](settings)


def main(parts: Sequence[str] = tuple(PARTS)) -> None:
    print_table(["Work", "Cost"], rows(parts))


if __name__ == "__main__":
    main(sys.argv[1:] or tuple(PARTS))
