"""The review page's requests, with 100,000 generated words in the queue and 100,000 generated entries."""

import json
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.corpora import tweets
from benchmarks.measuring import print_table
from benchmarks.serving import Server, dictionary_file, empty_redis, invented_words, serving
from unslang import Normalizer, Result
from unslang_worker.dictionary.live import LiveDictionary
from unslang_worker.review.queue import ReviewQueue

REPEATS = 15
READS = {
    "Queue": "/v1/queue",
    "Queue by growth": "/v1/queue?sort=growth",
    "Queue by growth, repeated words": "/v1/queue?sort=growth&min_posts=2",
    "Queue, last page": "/v1/queue?start=99900",
    "Queue, a search that finds nothing": "/v1/queue?search=qqqqqqq",
    "Queue, a filter that nothing passes": "/v1/queue?sort=growth&min_posts=1000000",
    "Dictionary": "/v1/dictionary",
    "Dictionary, last page": "/v1/dictionary?after=zzx",
    "Dictionary, a search that finds nothing": "/v1/dictionary?search=qqqqqqq",
    "History": "/v1/history",
    "History, a search that finds nothing": "/v1/history?search=qqqqqqq",
    "Status": "/v1/status",
}


def fill(queue: ReviewQueue, words: list[str]) -> None:
    """Each invented word once, in a real tweet, below the tweets' own unknown words."""
    texts = tweets()
    results = [result for result in Normalizer().normalize_many(texts[:20_000]) if result.unknown]
    for number, word in enumerate(words):
        text = f"{texts[number % len(texts)]} {word}"
        results.append(Result(text, text, "en", [], [], [word], 1, 1, "", 0))
    for start in range(0, len(results), 1000):
        queue.add(results[start : start + 1000])


def rows(server: Server, live: LiveDictionary, words: list[str]) -> Iterator[tuple[str, list[float]]]:
    for name, path in READS.items():
        yield name, [server.seconds("GET", path) for _ in range(REPEATS)]
    proposals = [{"lang": "en", "word": word, "action": "replace", "to": "sleep"} for word in words[:REPEATS]]
    yield "Preview", [server.seconds("POST", "/v1/preview", json.dumps(p).encode()) for p in proposals]
    saved, arrived, following = [], [], []
    for proposal in proposals:
        version, start = live.dictionary.version, time.perf_counter()
        saved.append(server.seconds("POST", "/v1/decisions", json.dumps({"decisions": [proposal]}).encode()))
        while live.dictionary.version == version:
            time.sleep(0.005)
        arrived.append(time.perf_counter() - start)
        following.append(server.seconds("GET", "/v1/queue"))
    yield "Decision", saved
    yield "Queue, after a decision", following
    yield "From a decision to a worker's snapshot", arrived


def main() -> None:
    words = invented_words(1)
    with empty_redis() as settings, serving(settings) as server, LiveDictionary(settings) as live:
        queue = ReviewQueue(settings)
        fill(queue, words)
        server.seconds("POST", "/v1/import?lang=en", dictionary_file())
        while live.dictionary.version == 0:
            time.sleep(0.05)
        print_table(
            ["Request", "Median, ms", "Slowest, ms"],
            (
                [name, f"{1000 * median(times):.0f}", f"{1000 * max(times):.0f}"]
                for name, times in rows(server, live, words)
            ),
        )
        megabytes = queue.connection.client.info("memory")["used_memory"] / 1e6
        print(f"Redis holds {queue.size()[0]:,} words and the entries in {megabytes:.0f} MB.")
