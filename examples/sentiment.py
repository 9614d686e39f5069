"""Scores unslang's records with VADER, and prints one JSON line for each. Needs `pip install vaderSentiment`.

python examples/sentiment.py                     # the topic posts.normalized
unslang normalize examples/posts.jsonl | python examples/sentiment.py -
"""

import json
import os
import sys
from collections.abc import Iterator

from kafka import KafkaConsumer
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def from_kafka(topic: str) -> Iterator[bytes]:
    consumer = KafkaConsumer(
        topic,
        bootstrap_servers=os.environ.get("UNSLANG_KAFKA_BOOTSTRAP_SERVERS", "localhost:9092"),
        group_id=f"{topic}.sentiment",
        auto_offset_reset="earliest",
        allow_auto_create_topics=False,
        enable_auto_commit=False,
        # Without this, a consumer also sees what an exactly-once worker took back.
        isolation_level="read_committed",
    )
    try:
        while True:
            if polled := consumer.poll(timeout_ms=5000):
                # A tombstone has no value. A consumer that stores scores would drop its key here.
                yield from (m.value for messages in polled.values() for m in messages if m.value is not None)
                consumer.commit()
    finally:
        consumer.close(autocommit=False)


def main(source: str = "posts.normalized") -> None:
    analyzer = SentimentIntensityAnalyzer()
    for message in sys.stdin.buffer if source == "-" else from_kafka(source):
        record = json.loads(message)
        if record["schema"] != 1:
            sys.exit(f"this consumer reads schema 1, not {record['schema']}")
        if record.get("deleted"):
            print(json.dumps({"id": record["id"], "deleted": True}), flush=True)
        elif record["lang"] in ("en", "und"):  # VADER knows only English.
            score = analyzer.polarity_scores(record["normalized"])["compound"]
            scored = {"id": record["id"], "sentiment": score, "text": record["normalized"]}
            print(json.dumps(scored), flush=True)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:2])
    except (BrokenPipeError, KeyboardInterrupt):
        # Python would otherwise complain of a closed pipe as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
