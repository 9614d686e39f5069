"""Two million posts through Kafka: python -m benchmarks.soak [CLIENT [POSTS]]

Half are real, in the five languages that have a pack, and half are full of never-repeated words. The
dictionary has 100,000 entries, one of which changes every 20,000 posts. Fails unless every post comes out,
the worker's peak stays under 250 MB, and neither it nor Redis grows in the second half. It starts a broker
and a Redis of its own. 400,000 posts are enough to see the worker's peak.
"""

import random
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path

import redis

from benchmarks.corpora import data_file, indonesian_sample, malay_sample, scratch, tweets
from benchmarks.serving import SIZE, change_entry, empty_redis, import_dictionary
from scripts.servers import Kafka
from tests.worker.stream.line import Line
from tests.worker.stream.messages import post

LANGUAGES = ("en", "ms", "id", "es", "pt")
STEP = 20_000
"""Fewer than the review queue's buffer holds, so that Redis gets every word however slow it is."""
MAX_MEGABYTES = 250
MAX_GROWTH = 1.1
TEMPLATES = (
    "omg the {} is sooo gr8, u r gonna love {} #{}",
    "@{} idk why my {} was so late 2day, {} again!",
    "Just saw {} at the {} with my friends http://t.co/{}",
)
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def new_word(number: int) -> str:
    """A different word for each number below 70 ** 5, and one that looks as if it could be English."""
    scrambled = number * 1_000_003 % len(SYLLABLES) ** 5
    return "".join(SYLLABLES[scrambled // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(5))


def texts() -> Iterator[str]:
    choose = random.Random(0)
    iberian = [data_file(f"{lang}/tweets.txt").read_text("utf-8").splitlines() for lang in ("es", "pt")]
    samples = cycle(map(cycle, [tweets(), malay_sample(), indonesian_sample(), *iberian]))
    for number in count():
        yield next(next(samples))
        yield choose.choice(TEMPLATES).format(*(new_word(3 * number + each) for each in range(3)))


def megabytes(pid: int) -> tuple[float, float]:
    """What a process has in memory, its mapped files included, and the most that it has had."""
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text()))
    return int(status["VmRSS"]) * 1024 / 1e6, int(status["VmHWM"]) * 1024 / 1e6


def main(client: str = "kafka-python", total: str = "2000000") -> None:
    steps, posts = int(total) // STEP, enumerate(texts())
    history: list[tuple[float, float]] = []
    with (
        Kafka(scratch() / "kafka") as broker,
        empty_redis() as settings,
        closing(Line(broker.address, scratch())) as line,
    ):
        import_dictionary(settings)
        worker = line.start(kafka_client=client, redis_url=settings.redis_url)
        cache = redis.Redis.from_url(str(settings.redis_url))
        print("| Posts | Worker MB | Redis MB | Words in the queue |\n| --- | --- | --- | --- |")
        for step in range(1, steps + 1):
            change_entry(settings, "zorp", f"meaning {step}")
            for number, text in islice(posts, STEP):
                line.produce(post(number, text))
            line.flush()
            line.drained(worker)
            worker.wait_for_metric("review_buffered_posts", 0)
            now, peak = megabytes(worker.process.pid)
            history.append((now, cache.info("memory")["used_memory"] / 1e6))
            if step % max(steps // 10, 1) == 0:
                sizes = " | ".join(f"{size:.0f}" for size in history[-1])
                print(
                    f"| {step * STEP:,} | {sizes} | {worker.metric('review_queue_size'):,.0f} |", flush=True
                )
        published = sum(line.ends(line.output).values())
        worker.wait_for_metric("dictionary_entries", SIZE + 1)
        if unmet := [lang for lang in LANGUAGES if not worker.metric("language_posts_total", lang=lang)]:
            sys.exit(f"the worker met no post in {', '.join(unmet)}")
    print(f"\nThe worker's peak was {peak:.0f} MB.")
    if published != steps * STEP:
        sys.exit(f"{published:,} records came out of {steps * STEP:,} posts")
    for name, sizes in zip(("The worker", "Redis"), zip(*history, strict=True), strict=True):
        early, late = max(sizes[: steps // 2]), max(sizes[steps // 2 :])
        print(f"{name} had up to {early:.0f} MB in the first half and {late:.0f} MB in the second.")
        if late > MAX_GROWTH * early:
            sys.exit("that is not flat")
    if peak > MAX_MEGABYTES:
        sys.exit(f"the worker may take {MAX_MEGABYTES} MB at most")


if __name__ == "__main__":
    main(*sys.argv[1:])
