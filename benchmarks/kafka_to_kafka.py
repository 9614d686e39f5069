"""Runs a worker between real topics, and takes its CPU. Each run has a new process, topics and Redis."""

import json
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import product
from typing import NamedTuple

import psutil

from benchmarks.corpora import posts, scratch
from scripts.servers import Kafka, Redis
from tests.worker.stream.line import CLIENTS, DELIVERIES, Line
from tests.worker.stream.messages import post
from tests.worker.stream.process import Worker

SETUPS = list(product(CLIENTS, DELIVERIES))

Messages = Sequence[tuple[bytes, bytes]]


class Run(NamedTuple):
    line: Line
    worker: Worker
    redis: Redis


def messages(workload: str) -> Messages:
    """Values, with keys as long as a tweet's id."""
    values = [json.dumps(message, ensure_ascii=False).encode() for message in posts(workload)]
    return [(value, b"%d" % (10**18 + number)) for number, value in enumerate(values)]


@contextmanager
def running(broker: Kafka, client: str, delivery: str) -> Iterator[Run]:
    """A worker that has delivered one post."""
    with Redis(scratch() / "redis") as redis, closing(Line(broker.address, scratch())) as line:
        # Its session must outlast the pause in which a backlog is written.
        worker = line.start(kafka_client=client, delivery=delivery, redis_url=redis.url, session_timeout=45)
        line.send(post("first"))
        line.drained(worker)
        yield Run(line, worker, redis)


def cpu_seconds(pid: int) -> float:
    return float(sum(psutil.Process(pid).cpu_times()[:2]))


def backlog_cpu(line: Line, pid: int, backlog: Messages, wait_until_done: Callable[[], object]) -> float:
    """CPU seconds a post, on all threads, of a started process that finds `backlog` waiting."""
    psutil.Process(pid).send_signal(signal.SIGSTOP)
    for value, key in backlog:
        line.produce(value, key)
    line.flush()
    before = cpu_seconds(pid)
    psutil.Process(pid).send_signal(signal.SIGCONT)
    wait_until_done()
    return (cpu_seconds(pid) - before) / len(backlog)


def worker_cpu(run: Run, backlog: Messages) -> float:
    """CPU seconds a post, until the last is committed and its unknown words are in Redis."""
    line, worker, _ = run

    def wait_until_done() -> None:
        line.drained(worker)
        worker.wait_for_metric("review_buffered_posts", 0)

    cpu = backlog_cpu(line, worker.process.pid, backlog, wait_until_done)
    if worker.metric("posts_total", outcome="normalized") != len(backlog) + 1:
        sys.exit("the worker did not normalize every post")
    if worker.metric("review_dropped_total"):
        sys.exit("Redis fell behind, so some posts cost less than they should; run this on a quieter machine")
    return cpu


def setup_cpu(broker: Kafka, setup: tuple[str, str], backlog: Messages) -> float:
    with running(broker, *setup) as run:
        return worker_cpu(run, backlog)
