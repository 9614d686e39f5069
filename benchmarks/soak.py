"""Two million posts full of never-repeated words, through Kafka: python -m benchmarks.soak [CLIENT [POSTS]]

Fails unless every post comes out, the worker stays under 300 MB, and neither it nor Redis grows in the
second half. It starts a broker and a Redis of its own.
"""

import random
import sys
from contextlib import closing

import psutil
import redis

from benchmarks.corpora import scratch
from scripts.servers import Kafka, Redis
from tests.worker.stream.line import Line
from tests.worker.stream.messages import post

STEP = 20_000
"""Fewer than the review queue's buffer holds, so that Redis gets every word however slow it is."""
MAX_MEGABYTES = 300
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


def main(client: str = "kafka-python", total: str = "2000000") -> None:
    choose = random.Random(0)
    steps = int(total) // STEP
    history: list[tuple[float, float]] = []
    with (
        Kafka(scratch() / "kafka") as broker,
        Redis(scratch() / "redis") as server,
        closing(Line(broker.address, scratch())) as line,
    ):
        worker = line.start(kafka_client=client, redis_url=server.url)
        process, cache = psutil.Process(worker.process.pid), redis.Redis.from_url(server.url)
        print("| Posts | Worker MB | Redis MB | Words in the queue |\n| --- | --- | --- | --- |")
        for step in range(1, steps + 1):
            for number in range((step - 1) * STEP, step * STEP):
                words = [new_word(3 * number + each) for each in range(3)]
                line.produce(post(number, choose.choice(TEMPLATES).format(*words)))
            line.flush()
            line.drained(worker)
            worker.wait_for_metric("review_buffered_posts", 0)
            history.append((process.memory_info().rss / 1e6, cache.info("memory")["used_memory"] / 1e6))
            if step % max(steps // 10, 1) == 0:
                sizes = " | ".join(f"{size:.0f}" for size in history[-1])
                print(
                    f"| {step * STEP:,} | {sizes} | {worker.metric('review_queue_size'):,.0f} |", flush=True
                )
        published = sum(line.ends(line.output).values())
    if published != steps * STEP:
        sys.exit(f"{published:,} records came out of {steps * STEP:,} posts")
    for name, sizes in zip(("The worker", "Redis"), zip(*history, strict=True), strict=True):
        early, late = max(sizes[: steps // 2]), max(sizes[steps // 2 :])
        print(f"\n{name} peaked at {early:.0f} MB in the first half and {late:.0f} MB in the second.")
        if late > MAX_GROWTH * early or (name == "The worker" and max(sizes) > MAX_MEGABYTES):
            sys.exit("that is too much")


if __name__ == "__main__":
    main(*sys.argv[1:])
