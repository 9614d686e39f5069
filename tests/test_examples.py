import json
import os
import subprocess
import sys
import uuid
from pathlib import Path

import pytest
from kafka import KafkaProducer

from scripts.servers import create_topics
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings

CONSUMER = [sys.executable, Path(__file__).parents[1] / "examples" / "sentiment.py"]


@pytest.fixture
def records(normalizer):
    messages = [b'{"id": 1, "text": "u r gr8"}', None, b'{"delete": {"status": {"id": 1}}}']
    return Pipeline(TextSettings(), normalizer=normalizer).process(messages, str).records


def check_scores(lines):
    scored, deleted = map(json.loads, lines)
    assert (scored["id"], scored["text"]) == ("1", "you are great")
    assert scored["sentiment"] > 0.4
    assert deleted == {"id": "1", "deleted": True}


def test_the_sentiment_consumer_scores_a_pipe(records):
    done = subprocess.run(
        [*CONSUMER, "-"], input=b"\n".join(filter(None, records)), capture_output=True, check=True
    )
    check_scores(done.stdout.splitlines())


def test_the_sentiment_consumer_ends_quietly_on_a_closed_pipe(records):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*CONSUMER, "-"], input=records[0], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.servers
@pytest.mark.timeout(120)
def test_the_sentiment_consumer_scores_a_topic(records):
    address, topic = os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"], f"scores-{uuid.uuid4()}"
    create_topics(address, [topic], 1)
    producer = KafkaProducer(bootstrap_servers=address)
    for record in records:
        producer.send(topic, record, key=b"1").get(60)
    producer.close()
    with subprocess.Popen([*CONSUMER, topic], stdout=subprocess.PIPE) as consumer:
        try:
            check_scores([consumer.stdout.readline(), consumer.stdout.readline()])
        finally:
            consumer.kill()
