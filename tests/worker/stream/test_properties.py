import argparse

import pytest

from tests.worker.stream.line import CLIENTS
from tests.worker.stream.messages import post
from unslang.errors import OptionError
from unslang_worker.settings import add_flags, load
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.settings import StreamSettings


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("acks=1", "lost"),
        ("topic.request.required.acks=0", "lost"),
        ("enable_auto_commit=true", "lost"),
        ("auto.commit.enable=true", "lost"),
        ("enable.idempotence=false", "lost"),
        ("isolation.level=read_uncommitted", "lost"),
        ("max.in.flight.requests.per.connection=100", "out of order"),
        ("auto.offset.reset=latest", "set start_at"),
        ("transactional.id=x", "set instance_id"),
        ("enable.ssl.certificate.verification=false", "set kafka_ca_file"),
        ("sasl.password=hunter2", "set kafka_sasl_mechanism"),
    ],
)
def test_a_property_that_would_break_a_guarantee_or_has_a_setting_is_refused(given, reason):
    with pytest.raises(OptionError, match=reason) as caught:
        StreamSettings(kafka_properties=("client.rack=a", given))
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("given", ["client.rak=hunter2", "fetch.min.bytes=hunter2"])
def test_a_property_that_the_client_cannot_take_is_named_without_its_value(client, given):
    settings = StreamSettings(kafka_client=client, kafka_properties=(given,))
    with pytest.raises(OptionError, match=given.partition("=")[0]) as caught:
        choose_backend(settings)
    assert "hunter2" not in str(caught.value) + repr(settings)


def test_properties_come_from_repeated_flags_or_a_file_and_keep_their_commas(tmp_path):
    (tmp_path / "client.properties").write_text("# Nearby\nclient.rack = a\n\nssl.curves.list=P-256,P-384\n")
    parser = argparse.ArgumentParser()
    add_flags(parser, StreamSettings)
    for flags in (
        ["--kafka-property", "client.rack=a", "--kafka-property", "ssl.curves.list=P-256,P-384"],
        ["--kafka-property-file", str(tmp_path / "client.properties")],
    ):
        found = load(StreamSettings, parser.parse_args(flags)).client_properties
        assert found == {"client.rack": "a", "ssl.curves.list": "P-256,P-384"}


@pytest.mark.servers
def test_a_property_reaches_the_broker(line, client):
    line.send(post(1))
    worker = line.start(kafka_properties="client.id=ours,client.rack=a,fetch.min.bytes=2,linger.ms=5")
    line.drained(worker)
    with line.admin() as admin:
        [member] = admin.describe_groups([line.group])[line.group]["members"]
    assert (member["client_id"], line.ids()) == ("ours", ["1"])
