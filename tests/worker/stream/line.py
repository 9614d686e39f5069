"""Real topics for workers to run on, and the verifier that accounts for every input."""

import json
import random
import subprocess
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import product

import confluent_kafka as ck
from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.partitioner import murmur2

from scripts.servers import create_topics
from tests.worker.stream.messages import post, source_of
from tests.worker.stream.process import Worker, command
from tests.worker.stream.waiting import PATIENCE, wait_for
from unslang_worker.stream.settings import StreamSettings

CLIENTS = ["kafka-python", "librdkafka"]
DELIVERIES = ["at-least-once", "exactly-once"]


class Line:
    """Three topics and a consumer group that no other test has. librdkafka is the independent witness."""

    def __init__(self, address, folder, partitions=4, create=True):
        self.address, self.folder, self.partitions = address, folder, partitions
        self.group = f"test-{uuid.uuid4().hex[:12]}"
        self.input, self.output, self.dead = self.topics = [
            f"{self.group}.{n}" for n in ("in", "out", "dead")
        ]
        self.settings = {
            "kafka_bootstrap_servers": address,
            "input_topic": self.input,
            "output_topic": self.output,
            "dead_letter_topic": self.dead,
            "group_id": self.group,
            "metrics_port": 0,
        }
        self.inputs = [self.input]
        self.workers = []
        self.config = {"bootstrap.servers": address, "log_level": 0, "reconnect.backoff.max.ms": 300}
        self._producer = ck.Producer(
            self.config
            | {"enable.idempotence": True, "partitioner": "murmur2_random", "message.max.bytes": 50 << 20}
            | {"queue.buffering.max.messages": 0}
        )
        self._observer = self.consumer()
        self.sent = 0
        self._sizes = {}
        if create:
            self.create()

    def create(self):
        create_topics(self.address.split(",")[0], self.topics, self.partitions)
        wait_for(lambda: set(self.topics) <= self._observer.list_topics().topics.keys(), "the topics")
        for topic in self.topics:
            self.ends(topic)

    def add_input(self, name, partitions=None):
        """Create another topic, which `drained` then waits for. The workers' settings stay as they are."""
        topic = f"{self.group}.{name}"
        create_topics(self.address.split(",")[0], [topic], partitions or self.partitions)
        self._sizes[topic] = partitions or self.partitions
        self.ends(topic)
        self.inputs.append(topic)
        return topic

    def close(self):
        for worker in self.workers:
            worker.kill()
        self._observer.close()

    def start(self, **settings):
        log = self.folder / f"{self.group}-{len(self.workers)}.log"
        self.workers.append(Worker(log, self.settings | settings))
        return self.workers[-1]

    def run(self, name, **settings):
        arguments = command(name, self.settings | settings)
        return subprocess.run(**arguments, capture_output=True, text=True, timeout=PATIENCE)

    def stream_settings(self, **settings):
        lists = {"kafka_bootstrap_servers": tuple(self.address.split(",")), "input_topic": tuple(self.inputs)}
        return StreamSettings(**self.settings | lists | settings)

    def admin(self):
        return KafkaAdminClient(bootstrap_servers=self.address.split(","))

    def finish(self, worker):
        self.drained(worker)
        self.verify(exactly_once=self.settings["delivery"] == "exactly-once")

    def configure(self, topic, config):
        resource = ConfigResource("TOPIC", topic, config)
        with self.admin() as admin:
            admin.alter_configs([resource])

            def applied():
                now = admin.describe_configs([resource], config_filter="all")["topic"][topic]
                return all(now[name]["value"] == value for name, value in config.items())

            wait_for(applied, "the topic's new settings")

    def send(self, *values, **options):
        for value in values:
            self.produce(value, **options)
        self.flush()

    def produce(self, value, key=None, topic=None, **options):
        """Like `send`, without waiting for the broker."""
        self._producer.produce(topic or self.input, value, key, **options)

    def send_mixture(self, count):
        """Mostly posts, half with a key; now and then junk, a keep-alive, a deletion or a tombstone."""
        for number in range(self.sent, self.sent + count):
            deletion = b'{"delete": {"status": {"id_str": "%d"}}}' % number
            value = {7: b"junk %d" % number, 22: b"\r\n", 35: deletion, 48: None}.get(
                number % 50, post(number)
            )
            key = b"user-%d" % (number % 37) if number % 2 == 0 else None
            self.produce(value, key, partition=random.randrange(self.partitions))
        self.sent += count
        self._producer.poll(0)

    def flush(self):
        assert self._producer.flush(PATIENCE) == 0

    @contextmanager
    def load(self, per_second=1000):
        done = threading.Event()

        def feed():
            while not done.wait(0.02):
                self.send_mixture(per_second // 50)

        feeder = threading.Thread(target=feed)
        feeder.start()
        try:
            yield
        finally:
            done.set()
            feeder.join()
        self.flush()

    def ends(self, topic):
        """Where each partition ends, open transactions included."""
        places = self.places(topic)
        return {p.partition: self._ask(ck.Consumer.get_watermark_offsets, p)[1] for p in places}

    def committed(self, topic=None):
        places = self._ask(ck.Consumer.committed, self.places(topic or self.input))
        return {place.partition: max(place.offset, 0) for place in places}

    def drained(self, worker):
        """Patience starts anew whenever the worker gets further, since other tests share the cores."""

        def offsets():
            # Ends are asked each time, since a broker that has just lost a partition may give an old one.
            return [(self.committed(topic), self.ends(topic)) for topic in self.inputs]

        seen = worker.wait_for(offsets, "the input to be committed")
        while any(committed != ends for committed, ends in seen):
            seen = worker.wait_for(
                lambda old=seen: (now := offsets()) != old and now, "the input to be committed"
            )

    def read(self, topic, isolation="read_committed"):
        """All of a topic, once every transaction that is open on it has ended."""
        ends = {partition: end for partition, end in self.ends(topic).items() if end}
        messages, deadline = [], time.monotonic() + PATIENCE
        with closing(self.consumer(isolation, **{"enable.partition.eof": True})) as consumer:
            consumer.assign([ck.TopicPartition(topic, partition, ck.OFFSET_BEGINNING) for partition in ends])
            while ends:
                assert time.monotonic() < deadline, f"gave up reading {topic}"
                for message in consumer.consume(10_000, 0.02):
                    if not message.error():
                        messages.append(message)
                    elif (message.offset() or 0) >= ends.get(message.partition(), 0):
                        ends.pop(message.partition(), None)
        return messages

    def records(self):
        return [json.loads(message.value()) for message in self.read(self.output) if message.value()]

    def ids(self):
        return [record["id"] for record in self.records()]

    def verify(self, exactly_once):
        """Each committed input is in the output or a dead letter, or is a keep-alive; and order holds."""
        committed = self.committed()
        inputs = {(message.partition(), message.offset()): message for message in self.read(self.input)}
        seen, latest = Counter(), defaultdict(lambda: -1)
        for message in self.read(self.output) + self.read(self.dead):
            source = source_of(message)
            self._check_message(inputs[source], message)
            seen[source] += 1
            lane = (source[0], message.topic(), message.partition())
            if seen[source] == 1:
                assert source[1] > latest[lane], f"{source} is out of order in {lane}"
                latest[lane] = source[1]
        due = {
            at for at, message in inputs.items() if at[1] < committed[at[0]] and message.value() != b"\r\n"
        }
        assert due, "nothing was committed, so nothing was shown"
        assert not due - seen.keys(), f"lost: {sorted(due - seen.keys())[:10]}"
        if exactly_once:
            assert not (twice := [at for at in seen if seen[at] > 1]), f"repeated: {twice[:10]}"
            assert seen.keys() == due, "published without its offset"

    def _ask(self, question, about):
        """A new topic, or a broker that was just disturbed, may lack a leader or coordinator for a moment."""

        def attempt():
            with suppress(ck.KafkaException, ck.KafkaError):
                return question(self._observer, about, timeout=5)
            # A client that saw a frozen broker's partitions without a leader may never ask about them again.
            self._observer.close()
            self._observer = self.consumer()
            return None

        return wait_for(attempt, question.__name__)

    def _check_message(self, given, made):
        key, value = given.key(), given.value()
        choice = given.partition() if key is None else murmur2(key) & 0x7FFFFFFF
        assert (made.key(), made.partition()) == (key, choice % self.partitions)
        assert (made.topic() == self.dead) == (value is not None and not value.startswith(b"{"))
        if value is None or made.topic() == self.dead:
            assert made.value() == value
        else:
            assert json.loads(made.value())["post"] == json.loads(value)

    def places(self, topic):
        return [
            ck.TopicPartition(topic, partition)
            for partition in range(self._sizes.get(topic, self.partitions))
        ]

    def consumer(self, isolation="read_uncommitted", **config):
        fixed = {"group.id": self.group, "enable.auto.commit": False, "fetch.wait.max.ms": 20}
        return ck.Consumer(self.config | fixed | {"isolation.level": isolation} | config)


@contextmanager
def four_lines(address, folder, *, create=True, **settings):
    """A line for each client in each mode, so that all four meet the same faults at once."""
    with ExitStack() as stack:
        lines = []
        for client, delivery in product(CLIENTS, DELIVERIES):
            lines.append(stack.enter_context(closing(Line(address, folder, create=create))))
            lines[-1].settings |= {"kafka_client": client, "delivery": delivery, **settings}
        yield lines
