"""The tour that scripts/demo gives, on the Kafka and Redis that scripts/stack has started."""

import json
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from kafka import KafkaConsumer, KafkaProducer, TopicPartition

from deploy.local import Prometheus, ReviewPage, Worker
from scripts.servers import ServerError

Found = TypeVar("Found")

EXAMPLES = Path(__file__).parents[1] / "examples" / "posts.jsonl"
OUTPUT, DEAD_LETTERS = "posts.normalized", "posts.dead-letter"
NEW_WORD, MEANING = "zorpy", "tricky"
PATIENCE = 60


class Topics:
    """Sends raw posts, and waits for what the worker makes of them."""

    def __init__(self, brokers: str) -> None:
        self._producer = KafkaProducer(bootstrap_servers=brokers)
        self._consumer = KafkaConsumer(bootstrap_servers=brokers, auto_offset_reset="earliest")
        # Posts without a key follow their partition, so using one keeps them in order.
        self._consumer.assign([TopicPartition(OUTPUT, 0), TopicPartition(DEAD_LETTERS, 0)])

    def exchange(self, values: Sequence[bytes]) -> list[Any]:
        for sent in [self._producer.send("posts.raw", value, partition=0) for value in values]:
            sent.get(PATIENCE)
        messages: list[Any] = []

        def all_are_back() -> bool:
            for polled in self._consumer.poll(timeout_ms=1000).values():
                messages.extend(polled)
            return len(messages) >= len(values)

        wait_for(all_are_back, "the worker's output")
        return messages

    def normalize(self, text: str) -> Any:
        return self.exchange([json.dumps({"text": text}).encode()])[0]

    def close(self) -> None:
        self._producer.close()
        self._consumer.close()


def wait_for(find: Callable[[], Found], what: str) -> Found:
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        if time.monotonic() > deadline:
            raise ServerError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return found


def heading(text: str) -> None:
    print(f"\n\033[1m{text}\033[0m" if sys.stdout.isatty() else f"\n{text}", flush=True)


def show(message: Any, *, with_input: bool = True) -> None:
    if message.topic == DEAD_LETTERS:
        headers = {name: value.decode() for name, value in message.headers}
        print(f"  dead letter, {headers['unslang.error.reason']}: {headers['unslang.error.detail']}")
        return
    record = json.loads(message.value)
    if with_input:
        print(f"     {record['text']}")
    unknown = f"   [unknown: {', '.join(record['unknown'])}]" if record["unknown"] else ""
    print(f"  -> {record['normalized'] if record['edits'] else '(unchanged)'}{unknown}", flush=True)


def tour(topics: Topics, worker: Worker, page: ReviewPage) -> list[Any]:
    """Returns every record that came out."""
    heading(f"1. examples/posts.jsonl goes into posts.raw, and comes out of {OUTPUT}")
    messages = topics.exchange(EXAMPLES.read_bytes().splitlines())
    for message in messages:
        show(message)
    records = [json.loads(message.value) for message in messages]

    heading("2. Each comes out as a record like this one")
    print(f"  {messages[0].value.decode()}")

    heading("3. Unknown words wait in Redis for a review")
    unknown = {word for record in records for word in record["unknown"]}

    def queued() -> list[Any]:
        rows: list[Any] = json.loads(page.request("GET", "/v1/queue"))["words"]
        return rows if unknown <= {row["word"] for row in rows} else []

    for row in wait_for(queued, "the review queue"):
        print(f"  {row['word']} ({row['lang']})")

    heading(f'4. A decision reaches the running worker: "{NEW_WORD}" now means "{MEANING}"')
    page.request("PUT", f"/v1/dictionary/en/{NEW_WORD}", {"action": "replace", "to": MEANING})
    wait_for(
        lambda: b"\nunslang_dictionary_version 1.0\n" in worker.request("GET", "/metrics"), "the decision"
    )
    again = topics.normalize(next(record["text"] for record in records if NEW_WORD in record["text"]))
    show(again)

    heading(f"5. A message that can't be used is kept in {DEAD_LETTERS}")
    cut_off = b'{"id": "17", "text": "cut off in the mid'
    print(f"  {cut_off.decode()}")
    show(topics.exchange([cut_off])[0])
    return [*records, json.loads(again.value)]


def show_metrics(prometheus: Prometheus, posts: int) -> None:
    all_posts = f"sum(unslang_language_posts_total) == {posts}"
    wait_for(lambda: prometheus.query(all_posts), "Prometheus to scrape the worker")
    for label, metric in (("OOV rate before", "oov_words"), ("OOV rate after", "unresolved_words")):
        query = f"sum(unslang_{metric}_total) / sum(unslang_words_total)"
        print(f"  {label:<16}{float(prometheus.query(query)[0]['value'][1]):6.1%}   {query}")
    edits = prometheus.query("sort_desc(sum by (rule) (unslang_edits_total))")
    print("  Edits by rule   " + ", ".join(f"{row['metric']['rule']} {row['value'][1]}" for row in edits))


def converse(topics: Topics, addresses: dict[str, str]) -> None:
    heading("Your turn")
    for name, address in addresses.items():
        print(f"  {name:<13}{address}")
    print("\nType a post to send it through Kafka. Ctrl-D stops everything and deletes its data.")
    with suppress(EOFError):
        while True:
            if text := input("post> ").strip():
                show(topics.normalize(text), with_input=False)
    print()


def main(parts: ExitStack) -> None:
    # The caller's own settings could point the demo at a real store or real topics.
    for name in [name for name in os.environ if name.startswith("UNSLANG_")]:
        if name not in ("UNSLANG_KAFKA_BOOTSTRAP_SERVERS", "UNSLANG_REDIS_URL"):
            del os.environ[name]
    brokers = os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"]
    folder = Path(parts.enter_context(tempfile.TemporaryDirectory(prefix="unslang-demo-")))
    worker, page = Worker(folder / "worker"), ReviewPage(folder / "review")
    prometheus = Prometheus(folder / "prometheus", worker) if shutil.which("prometheus") else None
    print("Starting a worker and the review page...", flush=True)
    for server in filter(None, (prometheus, worker, page)):
        parts.callback(server.kill)
        server.start()
    topics = parts.enter_context(closing(Topics(brokers)))
    records = tour(topics, worker, page)
    addresses = {"Review page": f"{page.url}/queue", "Metrics": f"{worker.url}/metrics", "Kafka": brokers}
    heading("6. Prometheus scrapes the worker")
    if prometheus:
        show_metrics(prometheus, len(records))
        addresses["Prometheus"] = f"{prometheus.url}/graph?g0.expr=unslang_words_total"
    else:
        print("  Left out: prometheus is not installed. On Debian or Ubuntu: apt-get install prometheus")
    if sys.stdin.isatty() and sys.stdout.isatty():
        converse(topics, addresses)
    else:
        print("\nDone. On a terminal, the demo keeps running, with the review page and Prometheus open.")


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        with ExitStack() as stack:
            main(stack)
    except ServerError as error:
        sys.exit(f"demo: {error}")
