"""One contract for both backends, and each trap that their libraries set."""

import time
from contextlib import ExitStack, closing

import confluent_kafka as ck
import pytest
from kafka import KafkaProducer, TopicPartition
from kafka.admin import MemberToRemove
from kafka.partitioner import murmur2

from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Position, Topic
from unslang_worker.stream.errors import Interrupted
from unslang_worker.stream.topics import describe_topics

pytestmark = pytest.mark.servers


@pytest.fixture
def losses():
    return []


@pytest.fixture
def open_client(line, client, losses):
    with ExitStack() as clients:

        def make(topics=None, **changes):
            made = connect(line.stream_settings(**changes), topics, lambda *loss: losses.append(loss))
            clients.enter_context(closing(made))
            wait_for(lambda: inbox(made) or made.positions() is not None, "the group")
            return made

        yield make


def connect(settings, topics=None, on_jump=print):
    backend = choose_backend(settings)
    with closing(backend.cluster(settings)) as cluster:
        found = describe_topics(cluster, settings)
        found.outputs.update(topics or {})
        return backend.client(settings, found, on_jump, print)


def inbox(client):
    """Polls once, and returns all that this client has polled so far."""
    received = vars(client).setdefault("received", [])
    received += client.poll(0.1, 2000)
    return received


def take(client, count):
    wait_for(lambda: len(inbox(client)) >= count, "messages")
    return client.received


def test_a_new_group_starts_at_the_earliest_message_and_gets_all_of_it(line, open_client):
    headers = [("trace", b"abc"), ("null", None), ("trace", b""), ("\N{SNOWMAN}", b"\xff")]
    line.send(b"value", key=b"key", partition=2, headers=headers, timestamp=1_700_000_000_000)
    line.send(None, b"", partition=2)
    first, neither, empty = take(open_client(), 3)
    assert (first.partition, first.offset, first.timestamp) == (2, 0, 1_700_000_000_000)
    assert (first.key, first.value, first.headers) == (b"key", b"value", headers)
    assert (neither.key, neither.value, neither.headers, empty.value) == (None, None, [], b"")


def test_polling_and_closing_commit_nothing(line, client):
    line.send(b"a", b"b", partition=0)
    with closing(connect(line.stream_settings())) as made:
        take(made, 2)
        assert made.positions()[line.input, 0] == Position(2, epoch=0)
    assert line.committed() == {0: 0, 1: 0, 2: 0, 3: 0}


def test_delivery_keeps_nulls_and_partitions_keys_as_java_does(line, open_client, exactly_once):
    keys = [b"", *(b"key-%d" % number * (number % 5 + 1) for number in range(60))]
    messages = [(None, key, b"v", []) for key in keys] + [(3, None, None, [("null", None), ("empty", b"")])]
    open_client().deliver({line.output: messages}, {(line.input, 1): Position(0)})
    found = {message.key(): message for message in line.read(line.output)}
    assert {key: found[key].partition() for key in keys} == {k: (murmur2(k) & 0x7FFFFFFF) % 4 for k in keys}
    assert (found[None].partition(), found[None].value()) == (3, None)
    assert found[None].headers() == [("null", None), ("empty", b"")]


def test_a_batch_far_over_the_topics_limit_is_cut_to_fit_and_stays_in_order(line, open_client, exactly_once):
    line.configure(line.output, {"max.message.bytes": "20000"})
    line.send(b"a", partition=1)
    values = [b"%04d" % number * 100 for number in range(1000)]
    open_client().deliver(
        {line.output: [(0, None, value, []) for value in values]}, {(line.input, 1): Position(1)}
    )
    assert [message.value() for message in line.read(line.output)] == values
    assert line.committed()[1] == 1


@pytest.mark.parametrize("count", [1, 5])
def test_a_send_that_the_broker_refuses_commits_nothing(line, open_client, exactly_once, count):
    line.configure(line.output, {"max.message.bytes": "5000"})
    line.send(b"a", partition=1)
    client = open_client({line.output: Topic(4, 1_000_000)})  # As if the limit had just been lowered.
    messages = {line.dead: [(0, None, b"first", [])], line.output: [(0, None, b"x" * 6000, [])] * count}
    with pytest.raises(Interrupted, match=f"write to {line.output}"):
        client.deliver(messages, {(line.input, 1): Position(1)})
    assert line.committed()[1] == 0


def test_sends_that_expire_commit_nothing(line, open_client, exactly_once):
    line.send(b"a", partition=1)
    client = open_client(kafka_timeout=3)
    client.deliver({line.output: [(0, None, b"known", [])]}, {(line.input, 1): Position(0)})
    with line.admin() as admin:
        admin.delete_topics([line.output])
        wait_for(lambda: line.output not in admin.list_topics(), "the deletion")
        with pytest.raises(Interrupted, match=f"write to {line.output}"):
            client.deliver({line.output: [(0, None, b"lost", [])]}, {(line.input, 1): Position(1)})
        assert line.committed()[1] == 0
        assert line.output not in admin.list_topics(), "the producer must not create topics"


def test_every_codec_is_read(line, open_client):
    codecs = ["gzip", "snappy", "lz4", "zstd"]
    for codec in codecs:
        producer = ck.Producer(line.config | {"compression.type": codec})
        producer.produce(line.input, codec.encode() * 200, partition=0)
        producer.flush()
    assert [message.value for message in take(open_client(), 4)] == [c.encode() * 200 for c in codecs]


@pytest.mark.parametrize("codec", ["gzip", "snappy", "lz4", "zstd"])
def test_every_codec_is_written(line, open_client, codec):
    open_client(compression=codec).deliver(
        {line.output: [(0, None, b"word " * 200, [])] * 3}, {(line.input, 0): Position(0)}
    )
    assert [message.value() for message in line.read(line.output)] == [b"word " * 200] * 3


class RawName(str):
    def encode(self, *_):
        return b"\xff\xfe"


def test_a_header_name_that_is_not_utf8_costs_none_of_its_neighbours(line, open_client):
    with KafkaProducer(bootstrap_servers=line.address, linger_ms=1000) as producer:
        for number, name in enumerate(["good", RawName(), "good"]):
            producer.send(line.input, b"%d" % number, partition=0, headers=[(name, b"x")])
    found = [(message.value, message.headers) for message in take(open_client(), 3)]
    assert found == [(b"0", [("good", b"x")]), (b"1", None), (b"2", [("good", b"x")])]


def test_aborted_and_open_transactions_are_not_read(line, open_client):
    upstream = ck.Producer(line.config | {"transactional.id": line.group})
    upstream.init_transactions()
    for value, end in [(b"aborted", upstream.abort_transaction), (b"kept", upstream.commit_transaction)] * 2:
        upstream.begin_transaction()
        upstream.produce(line.input, value, partition=0)
        upstream.flush()
        end()
    upstream.begin_transaction()
    upstream.produce(line.input, b"open", partition=0)
    upstream.flush()
    client = open_client()
    wait_for(
        lambda: inbox(client) and client.positions()[line.input, 0] == Position(8, epoch=0), "the last marker"
    )
    assert [(message.offset, message.value) for message in inbox(client)] == [(2, b"kept"), (6, b"kept")]
    upstream.abort_transaction()


def test_offsets_that_expired_are_reported(line, open_client, losses):
    line.send(*[post(number) for number in range(10)], partition=0)
    with line.admin() as admin:
        with closing(ck.Consumer(line.config | {"group.id": line.group})) as earlier:
            earlier.commit(offsets=[ck.TopicPartition(line.input, 0, 3)], asynchronous=False)
        admin.delete_records({TopicPartition(line.input, 0): 7})
    assert [message.offset for message in take(open_client(), 3)] == [7, 8, 9]
    assert losses == [((line.input, 0), 3, 7)]


def test_a_join_that_ends_between_two_polls_is_not_repeated(line, client):
    with closing(connect(line.stream_settings())) as made:
        wait_for(lambda: made.poll(0.002, 1) or made.positions(), "the partitions", patience=30)
        assert made.positions().keys() == {(line.input, partition) for partition in range(4)}


def test_the_group_names_the_member_that_has_an_instance_id(line, open_client):
    settings = line.stream_settings()
    with closing(choose_backend(settings).cluster(settings)) as cluster:
        first = open_client(instance_id="stable")
        assert {cluster.group().members.get("stable")} == first.member_ids()
        assert cluster.group().members.get("other") is None
        second = open_client(instance_id="stable")
        assert cluster.group().members.get("stable") in second.member_ids() - first.member_ids()


def test_a_member_that_was_expelled_cannot_commit(line, open_client, exactly_once):
    line.send(b"a", partition=0)
    client = open_client(instance_id="zombie", session_timeout=3)
    take(client, 1)
    with line.admin() as admin:
        admin.remove_group_members(line.group, [MemberToRemove(group_instance_id="zombie")])
    time.sleep(1)  # Harder once a heartbeat has made the library forget its generation; it passes either way.
    with pytest.raises(Interrupted, match="commit"):
        client.deliver({line.output: [(0, None, b"stale", [])]}, {(line.input, 0): Position(1)})
    assert line.committed()[0] == 0
    if exactly_once:
        assert line.read(line.output) == []
