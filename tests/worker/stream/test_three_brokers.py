"""One series of faults on a replicated cluster, with both clients in both modes under load."""

import signal
import threading
from contextlib import ExitStack, contextmanager

import confluent_kafka.admin
import pytest
from confluent_kafka import KafkaException

from scripts.servers import three_brokers
from tests.worker.stream.line import four_lines
from tests.worker.stream.process import samples
from tests.worker.stream.waiting import wait_for

pytestmark = pytest.mark.servers

# The test brokers give these one partition each, so its leader coordinates every group or transaction.
GROUPS, TRANSACTIONS = "__consumer_offsets", "__transaction_state"


class Faults:
    def __init__(self, brokers, workers):
        self._brokers, self._workers = {broker.node: broker for broker in brokers}, workers
        addresses = ",".join(broker.address for broker in brokers)
        self._admin = confluent_kafka.admin.AdminClient({"bootstrap.servers": addresses, "log_level": 0})

    def leader_of(self, topic):
        return self._brokers[self._settled_topics()[topic].partitions[0].leader]

    def restart(self, broker, how):
        """Every worker must deliver while it is away."""
        self._settled_topics()
        broker.kill(how)
        self._all_work_without(broker)
        broker.start()

    def freeze(self, broker):
        broker.freeze()
        self._all_work_without(broker)
        broker.thaw()
        self._settled_topics()

    def _all_work_without(self, broker):
        self._topics_once(lambda partition: broker.node not in partition.isrs, "new leaders")
        for worker in self._workers:
            worker.working()

    def _settled_topics(self):
        return self._topics_once(lambda partition: len(partition.isrs) == 3, "three copies of everything")

    def _topics_once(self, holds, what):
        def look():
            try:
                topics = self._admin.list_topics(timeout=1).topics
            except KafkaException:
                return None
            return (
                all(holds(each) for topic in topics.values() for each in topic.partitions.values()) and topics
            )

        return wait_for(look, what)


@contextmanager
def watching(workers):
    """Gives a list of each time that a worker was not ready, or showed no lag."""
    lapses, done = [], threading.Event()

    def watch():
        while not done.wait(1):
            for number, worker in enumerate(workers):
                if (answer := worker.get("/readyz"))[0] != 200:
                    lapses.append((number, answer))
                if not samples(worker.port, "unslang_consumer_lag"):
                    lapses.append((number, "no lag"))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield lapses
    finally:
        done.set()
        watcher.join()


@pytest.mark.timeout(900)
def test_three_brokers_lose_nothing_to_kills_a_freeze_and_a_rolling_restart(tmp_path):
    with ExitStack() as running:
        brokers = running.enter_context(three_brokers(tmp_path))
        addresses = ",".join(broker.address for broker in brokers)
        lines = running.enter_context(four_lines(addresses, tmp_path, instance_id="only", linger=0.1))
        workers = [line.start() for line in lines]
        with ExitStack() as loads:
            for line, worker in zip(lines, workers, strict=True):
                loads.enter_context(line.load(100))
                worker.working().ready()
                worker.wait_for(lambda w=worker: samples(w.port, "unslang_consumer_lag"), "its lag")
            lapses = loads.enter_context(watching(workers))
            faults = Faults(brokers, workers)
            for topic in (lines[0].input, GROUPS, TRANSACTIONS):
                faults.restart(faults.leader_of(topic), signal.SIGKILL)
            for broker in brokers:
                faults.restart(broker, signal.SIGTERM)
            faults.freeze(faults.leader_of(GROUPS))
        for line, worker in zip(lines, workers, strict=True):
            line.finish(worker)
            # The faults can make the test's own producer write a post twice.
            assert sum(line.committed().values()) >= line.sent
            assert not worker.logged("can't reach Kafka")
            assert worker.metric("input_rewinds_total") == worker.metric("offsets_lost_total") == 0
        assert lapses == []
