"""The two ways in which a callback can abort the process, which the client's docstring describes."""

import gc
import weakref
from contextlib import closing

import pytest

from tests.worker.stream.waiting import wait_for
from unslang_worker.stream.backends.librdkafka import client as module
from unslang_worker.stream.client import Topic, Topics
from unslang_worker.stream.errors import Interrupted

pytestmark = pytest.mark.servers


def connect(line, **changes):
    topic = Topic(4, 1 << 20)
    topics = Topics({line.input: topic}, {line.output: topic, line.dead: topic})
    return module.LibrdkafkaClient(line.stream_settings(**changes), topics, print, print)


def test_a_callback_makes_only_calls_that_leave_the_bindings_state_alone(line, monkeypatch):
    running, nested = [], set()

    class Watched(module.Consumer):
        def __getattribute__(self, name):
            if running:
                nested.add(name)
            return super().__getattribute__(name)

        def poll(self, timeout):
            running.append(True)
            try:
                return super().poll(timeout)
            finally:
                running.pop()

    monkeypatch.setattr(module, "Consumer", Watched)
    with closing(connect(line)) as client:
        wait_for(lambda: client.poll(0.1, 1) or client.positions(), "the partitions")
    assert nested == {"assign", "committed", "consumer_group_metadata", "memberid"}


def test_no_handle_is_left_for_the_garbage_collector(line, own_broker, monkeypatch, request):
    handles = []

    def watched(kind):
        class Watched(kind):
            def __init__(self, config):
                super().__init__(config)
                handles.append(weakref.ref(self))

        return Watched

    for name in ("Consumer", "Producer"):
        monkeypatch.setattr(module, name, watched(getattr(module, name)))
    gc.disable()
    request.addfinalizer(gc.enable)
    connect(line).close()
    line.address = own_broker.address  # Which is not running.
    with pytest.raises(Interrupted, match="connect"):
        connect(line, delivery="exactly-once", kafka_timeout=2)
    assert [handle() for handle in handles] == [None] * 3
