"""The whole loop: real Kafka, real Redis, two workers, `unslang serve` and Chromium."""

import json
import os
import time
import uuid
from contextlib import ExitStack, closing
from itertools import count

import httpx
import pytest
from kafka import KafkaConsumer, KafkaProducer, TopicPartition
from playwright.sync_api import expect

from scripts.servers import create_topics, free_port
from tests.worker.dictionary.support import eventually
from tests.worker.web.support import http_client, running, served


def metric(worker, name):
    try:
        lines = worker.get("/metrics").text.splitlines()
    except httpx.TransportError:
        return None
    return next((float(line.split()[1]) for line in lines if line.startswith(f"unslang_{name} ")), None)


@pytest.mark.servers
def test_one_keyboard_decision_reaches_two_running_workers_within_two_seconds(page, settings, tmp_path):
    broker = os.environ.get("UNSLANG_KAFKA_BOOTSTRAP_SERVERS") or pytest.skip("needs scripts/stack")
    raw, done, dead, group = (f"review-{uuid.uuid4().hex}" for _ in range(4))
    create_topics(broker, [raw, done, dead], 2)
    environment = {
        "UNSLANG_KAFKA_BOOTSTRAP_SERVERS": broker,
        "UNSLANG_REDIS_URL": settings.redis_url,
        "UNSLANG_REDIS_PREFIX": settings.redis_prefix,
        "UNSLANG_INPUT_TOPIC": raw,
        "UNSLANG_OUTPUT_TOPIC": done,
        "UNSLANG_DEAD_LETTER_TOPIC": dead,
        "UNSLANG_GROUP_ID": group,
    }
    with ExitStack() as stack:
        workers = []
        for port in (free_port(), free_port()):
            stack.enter_context(
                running(["run", "--metrics-port", str(port)], tmp_path / f"{port}.log", environment)
            )
            workers.append(stack.enter_context(http_client(f"http://127.0.0.1:{port}")))
        _, http = stack.enter_context(served(settings, tmp_path / "serve.log"))
        producer = stack.enter_context(closing(KafkaProducer(bootstrap_servers=broker)))
        consumer = stack.enter_context(
            closing(KafkaConsumer(bootstrap_servers=broker, auto_offset_reset="earliest"))
        )
        consumer.assign([TopicPartition(done, 0), TopicPartition(done, 1)])
        eventually(lambda: all(metric(worker, "assigned_partitions") == 1 for worker in workers), 120)
        numbers = count()

        def through_each_worker(word):
            for partition in (0, 1):
                post = {"text": f"I think we all need some {word} after day {next(numbers)} of this week"}
                producer.send(raw, json.dumps(post).encode(), partition=partition).get(60)
            records = []
            eventually(
                lambda: [records.extend(r) for r in consumer.poll(200).values()] and len(records) == 2, 60
            )
            return [json.loads(record.value)["normalized"] for record in records]

        for word in ("flurbish", "zorblax", "zorblax", "zorblax"):
            assert all(word in text for text in through_each_worker(word))
        eventually(lambda: [row["posts"] for row in http.get("/v1/queue").json()["words"]] == [6, 2])

        page.goto(str(http.base_url))
        expect(page.locator(".row h2 .word")).to_have_text(["zorblax", "flurbish"])
        page.keyboard.type("rsleep")
        page.keyboard.press("Enter")
        eventually(lambda: http.get("/v1/status").json()["version"] == 1)
        # The promise is about posts sent two seconds after the decision, so this wait is what is tested.
        time.sleep(max(0, http.get("/v1/history").json()["changes"][0]["time"] + 2 - time.time()))
        assert all("some sleep after" in text for text in through_each_worker("zorblax"))
        assert [metric(worker, "dictionary_version") for worker in workers] == [1, 1]
        page.reload()
        expect(page.locator(".row h2 .word")).to_have_text(["flurbish"])
