"""Topics and brokers that are not set up as Kafka's defaults are."""

import random
import socket
import socketserver
import struct
import threading
from contextlib import closing, suppress

import pytest

from scripts.servers import HOST
from tests.worker.stream.messages import header, post

pytestmark = pytest.mark.servers

API_VERSIONS, DESCRIBE_CONFIGS = 18, 32


class WithoutDescribeConfigs(socketserver.StreamRequestHandler):
    """Stands before the test broker, which it passes off as one that has no such request."""

    def handle(self):
        broker_port, own_port = self.server.broker_port, self.server.server_address[1]
        with suppress(OSError), closing(socket.create_connection((HOST, broker_port))) as broker:
            replies = broker.makefile("rb")
            while request := self._frame(self.rfile):
                broker.sendall(request)
                reply = self._frame(replies)
                reply = reply.replace(
                    *(HOST.encode() + struct.pack(">i", port) for port in (broker_port, own_port))
                )
                if int.from_bytes(request[4:6]) == API_VERSIONS:
                    # Each request is listed by its key and its oldest version. No request has the key 999.
                    for oldest in (0, 1):
                        reply = reply.replace(
                            *(struct.pack(">hh", key, oldest) for key in (DESCRIBE_CONFIGS, 999))
                        )
                self.wfile.write(reply)

    def _frame(self, stream):
        size = stream.read(4)
        return size + stream.read(int.from_bytes(size))


def test_a_broker_without_describe_configs_is_taken_to_have_the_defaults(line, client):
    line.configure(line.dead, {"cleanup.policy": "compact"})  # A worker that could see this would refuse it.
    with socketserver.ThreadingTCPServer((HOST, 0), WithoutDescribeConfigs) as proxy:
        proxy.daemon_threads, proxy.broker_port = True, int(line.address.split(":")[1])
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        line.send(post(1))
        line.drained(line.start(kafka_bootstrap_servers=f"{HOST}:{proxy.server_address[1]}"))
        proxy.shutdown()
    assert line.ids() == ["1"]


@pytest.mark.parametrize(
    ("topics_codec", "own_codec"), [("gzip", "none"), ("snappy", "none"), ("producer", "gzip")]
)
def test_random_bytes_that_compression_makes_larger_are_kept_and_replayed(
    line, client, topics_codec, own_codec
):
    line.configure(line.dead, {"compression.type": topics_codec})
    junk = random.Random(0).randbytes(1_048_400)
    line.send(junk, post(1), partition=0)
    worker = line.start(compression=own_codec)
    line.drained(worker)
    worker.stop()
    assert line.ids() == ["1"]
    assert line.run("replay").returncode == 0
    assert [message.value() for message in line.read(line.input)] == [junk, post(1), junk]


def test_a_compacted_dead_letter_topic_is_refused(line, client):
    line.configure(line.dead, {"cleanup.policy": "compact,delete"})
    worker = line.start()
    assert worker.exit_status() == 2
    assert worker.logged(f"{line.dead} is compacted")[0]["level"] == "error"


def test_a_post_without_a_key_is_a_dead_letter_if_the_output_is_compacted(line, client):
    line.configure(line.output, {"cleanup.policy": "compact"})
    line.send(post("keyless"), b"\r\n", partition=0)
    line.send(post("keyed"), key=b"k", partition=0)
    line.drained(line.start())
    [letter] = line.read(line.dead)
    assert (line.ids(), letter.value(), header(letter, "error.reason")) == (
        ["keyed"],
        post("keyless"),
        "no-key",
    )
    assert f"{line.output} needs since it is compacted" in header(letter, "error.detail")


def test_a_stream_without_keys_stops_the_worker_if_the_output_is_compacted(line):
    line.configure(line.output, {"cleanup.policy": "compact"})
    line.send(*map(post, range(300)), partition=0)
    done = line.run("run")
    assert (done.returncode, "it has no key" in done.stderr, line.committed()[0]) == (2, True, 0)


def test_an_output_that_becomes_compacted_is_named_as_the_cause(line, client):
    worker = line.start().ready()
    line.configure(line.output, {"cleanup.policy": "compact"})
    line.send(post(1))
    line.drained(worker)
    assert worker.logged("if the topic is compacted")
    assert [header(letter, "error.reason") for letter in line.read(line.dead)] == ["no-key"]
