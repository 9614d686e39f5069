"""Each format, from Confluent's serializers through the router, without a broker."""

import json
import random
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from confluent_kafka.schema_registry import Schema, SchemaReference, header_schema_id_serializer
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format, timestamp_pb2

from scripts.servers import Certificate
from tests.worker.stream.messages import post
from tests.worker.stream.registry.support import (
    POST,
    avro_reader,
    avro_writer,
    client_of,
    context,
    with_fields,
)
from tests.worker.stream.stand_ins import SchemaRegistry, can_read
from unslang.errors import OptionError
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.records import FIELDS, DeletionRecord
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.client import Message, Topic, Topics
from unslang_worker.stream.errors import Refused, RegistryUnavailable
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.registry.avro import RECORD_SCHEMA
from unslang_worker.stream.routing import Router
from unslang_worker.stream.settings import StreamSettings

OUT = "posts.normalized"
PROTO_FILES = [
    """name: "user.proto" package: "social" syntax: "proto3"
    message_type { name: "User" field { name: "id_str" number: 1 type: TYPE_STRING } }""",
    """name: "post.proto" package: "social" syntax: "proto3"
    dependency: ["user.proto", "google/protobuf/timestamp.proto"]
    message_type { name: "First" field { name: "text" number: 1 type: TYPE_STRING } }
    message_type { name: "Feed" nested_type { name: "Post"
      field { name: "id" number: 1 type: TYPE_INT64 }
      field { name: "full_text" number: 2 type: TYPE_STRING }
      field { name: "user" number: 3 type: TYPE_MESSAGE type_name: ".social.User" }
      field { name: "at" number: 4 type: TYPE_MESSAGE type_name: ".google.protobuf.Timestamp" } } }""",
]


@pytest.fixture
def router(registry, normalizer):
    def make(text=None, **changes):
        settings = StreamSettings(**{"schema_registry_url": (registry.url,)} | changes)
        pipeline, topic = Pipeline(TextSettings(**text or {}), normalizer), Topic(1, 1 << 20)
        formats = Formats(settings, pipeline.settings)
        formats.start()
        return Router(
            settings, Topics({"in": topic}, dict.fromkeys(settings.outputs, topic)), pipeline, formats
        )

    return make


def route(router, *values, headers=()):
    return router.route(
        [Message("in", 0, at, 0, None, value, list(headers)) for at, value in enumerate(values)]
    )


def published(routed):
    return [value for _, _, value, _ in routed.outgoing.get(OUT, ())]


def records(routed):
    assert not routed.letters
    return [json.loads(value) for value in published(routed)]


def test_avro_of_several_versions_is_read_beside_json_and_each_schema_is_asked_for_once(registry, router):
    time = {"type": "long", "logicalType": "timestamp-millis"}
    price = {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}
    old = avro_writer(registry, "in")
    new = avro_writer(registry, "in", with_fields(at=time, price=price, image="bytes", deleted="boolean"))
    more = {"at": datetime(2026, 1, 2, tzinfo=UTC), "price": Decimal("1.50"), "image": b"\xff"}
    values, made = [old(1), new(2, **more), post(3), new(1, deleted=True)], router()
    registry.asked.clear()
    first, second, plain, deletion = records(route(made, *values))
    assert [each["normalized"] for each in (first, second, plain)] == ["you are great"] * 3
    assert first["post"] == {"id": "1", "text": "u r gr8"}
    assert [second["post"][name] for name in more] == ["2026-01-02T00:00:00Z", "1.50", "/w=="]
    assert (deletion["id"], deletion["deleted"]) == ("1", True)
    route(made, *values)
    assert registry.asked == ["/schemas/ids/1", "/schemas/ids/2"]


def test_avro_may_refer_to_another_subject(registry, router):
    client = client_of(registry)
    client.register_schema("post", Schema(json.dumps(POST), "AVRO"))
    envelope = {"type": "record", "name": "Envelope", "fields": [{"name": "data", "type": "social.Post"}]}
    schema = Schema(json.dumps(envelope), "AVRO", [SchemaReference("social.Post", "post", 1)])
    value = AvroSerializer(client, schema)({"data": {"id": "7", "text": "u r gr8"}}, context("in"))
    [record] = records(route(router(), value))
    assert (record["id"], record["normalized"]) == ("7", "you are great")


def test_protobuf_is_read_with_nested_messages_imports_and_empty_texts(registry, router):
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(timestamp_pb2.DESCRIPTOR.serialized_pb)
    for file in PROTO_FILES:
        pool.Add(text_format.Parse(file, descriptor_pb2.FileDescriptorProto()))
    first, nested = (
        message_factory.GetMessageClass(pool.FindMessageTypeByName(f"social.{name}"))
        for name in ("First", "Feed.Post")
    )
    messages = [nested(id=2**60 + 1, full_text="u r gr8", user={"id_str": "9"}, at={"seconds": 60}), first()]
    values = [ProtobufSerializer(type(each), client_of(registry))(each, context("in")) for each in messages]
    full, empty = records(route(router(), *values))
    assert (full["id"], full["normalized"], empty["text"]) == (str(2**60 + 1), "you are great", "")
    assert (full["post"]["user"], full["post"]["at"]) == ({"id_str": "9"}, "1970-01-01T00:01:00Z")


def test_json_schema_is_read(registry, router):
    serializer = JSONSerializer(json.dumps({"title": "Post", "type": "object"}), client_of(registry))
    [record] = records(route(router(), serializer({"id": 1, "text": "u r gr8"}, context("in"))))
    assert (record["post"], record["normalized"]) == ({"id": 1, "text": "u r gr8"}, "you are great")


def test_a_schema_named_in_a_header_is_read_and_the_header_is_not_passed_on(registry, router):
    config, headers = {"schema.id.serializer": header_schema_id_serializer}, [("trace", b"t")]
    serializer = AvroSerializer(client_of(registry), json.dumps(POST), conf=config)
    value = serializer({"id": "1", "text": "u r gr8"}, context("in", headers))
    routed = route(router(source_headers=False), value, headers=headers)
    assert records(routed)[0]["normalized"] == "you are great"
    assert routed.outgoing[OUT][0][3] == [("trace", b"t")]


@pytest.mark.parametrize("plain", [False, True])
def test_without_the_setting_the_framing_is_named_and_never_taken_for_text(registry, router, plain):
    value = avro_writer(registry, "in")(1)
    routed = route(router({"plain_text": plain}, schema_registry_url=()), value)
    [letter] = routed.letters
    assert (published(routed), letter.reason, letter.message.value) == ([], "needs-registry", value)
    assert "Schema Registry (schema 1); set --schema-registry-url" in letter.detail


def test_plain_text_takes_a_bare_string_and_refuses_a_record(registry, router):
    bare = AvroSerializer(client_of(registry), '"string"')("u r gr8", context("texts"))
    routed = route(router({"plain_text": True}), bare, avro_writer(registry, "in")(1))
    assert [json.loads(value)["normalized"] for value in published(routed)] == ["you are great"]
    assert "drop --plain-text" in routed.letters[0].detail


def test_a_message_that_no_schema_explains_is_a_dead_letter_and_its_neighbours_pass(registry, router):
    good = avro_writer(registry, "in")(1, "zqxjv")
    registry.schemas.append({"schema": "{broken"})
    bad = {
        good[:-1]: "bad-payload",
        good + b"\0": "bad-payload",
        good[:-1] + b"\xff": "bad-payload",
        b"\0\0\0\0\x02" + good[5:]: "bad-schema",
        b"\0\0\0\0\x63" + good[5:]: "unknown-schema",
        b"\0\xff\xff\xff\xff": "unknown-schema",
    }
    routed = route(router(), *bad, good)
    assert {letter.message.value: letter.reason for letter in routed.letters} == bad
    assert len(published(routed)) == 1
    assert not any("zqxjv" in letter.detail for letter in routed.letters)


def test_any_damage_to_a_message_ends_in_a_record_or_a_letter(registry, router):
    lists = with_fields(tags={"type": "array", "items": "string"}, counts={"type": "map", "values": "long"})
    good, chance = avro_writer(registry, "in", lists)(1, tags=["a", "b"], counts={"c": 7}), random.Random(0)
    values = []
    for _ in range(2000):
        at = chance.randrange(5, len(good))
        junk = chance.choice([chance.randbytes(2), b"\xfe" * chance.randrange(12) + b"\x01"])
        values.append(good[:at] + junk + good[at + chance.randrange(3) :])
    routed = route(router(), *values)
    assert len(published(routed)) + len(routed.letters) == len(values)
    assert {letter.reason for letter in routed.letters} == {"bad-payload"}


@pytest.mark.parametrize("fault", ["hang up", 500, 503, 429, 404])
def test_an_outage_makes_no_dead_letter(registry, router, fault):
    made, value = router(), avro_writer(registry, "in")(1)
    registry.fault = fault
    with pytest.raises(RegistryUnavailable):
        route(made, value)
    registry.fault = None
    assert len(records(route(made, value))) == 1


def test_tls_and_a_login_work_and_their_failures_name_the_cause(router, tmp_path):
    tls = Certificate.create(tmp_path)
    with SchemaRegistry(login="key:hunter2", tls=tls) as registry:
        value = avro_writer(
            registry, "in", **{"ssl.ca.location": str(tls.cert), "basic.auth.user.info": registry.login}
        )(1)
        good = {"url": (registry.url,), "username": "key", "password": "hunter2", "ca_file": str(tls.cert)}

        def connect(**change):
            return router(**{f"schema_registry_{name}": value for name, value in (good | change).items()})

        assert len(records(route(connect(), value))) == 1
        for change, kind, advice in [
            ({"password": "hunter23"}, Refused, "schema_registry_password"),
            ({"ca_file": None}, Refused, "schema_registry_ca_file"),
            ({"ca_file": "missing.pem"}, OptionError, "PEM"),
            ({"url": (f"{registry.url}/wrong",)}, RegistryUnavailable, "schema_registry_url"),
            ({"url": (registry.url.replace("//", "//key:hunter2@"),)}, OptionError, "with no user"),
        ]:
            with pytest.raises(kind, match=advice) as caught:
                connect(**change)
            assert "hunter2" not in str(caught.value)


def test_without_the_extra_the_error_gives_the_install_command(router, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastavro", None)
    with pytest.raises(OptionError, match=r"pip install '\.\[registry\]'"):
        router()


def test_avro_records_say_what_json_records_do(registry, router):
    values = [post(1, "@maya u r gr8 #NotBad zqxjv"), b'{"user_delete": {"id": 7}}']
    written = published(route(router(output_format="avro"), *values, None))
    assert written.pop() is None
    for record, expected in zip(
        map(avro_reader(registry, OUT), written), records(route(router(), *values)), strict=True
    ):
        for entity in expected.get("entities", ()):
            entity.setdefault("words", None)
        record["post"] = json.loads(record["post"])
        assert record == dict.fromkeys(record) | {"deleted": False} | expected


def test_chosen_fields_and_half_an_emoji_fit_the_same_avro_schema(registry, router):
    made = router({"fields": ("id", "normalized")}, output_format="avro")
    [record] = map(avro_reader(registry, OUT), published(route(made, post(1, "u r gr8 \ud83d"))))
    given = {name: value for name, value in record.items() if value}
    assert given == {"schema": 1, "id": "1", "normalized": "you are great \N{REPLACEMENT CHARACTER}"}


def test_the_shipped_schema_has_every_field_and_stays_compatible_both_ways():
    assert {field["name"] for field in RECORD_SCHEMA["fields"]} == {
        *FIELDS,
        *DeletionRecord.__struct_fields__,
    }
    first, present = (Path(__file__).parent / "record.1.avsc").read_text(), json.dumps(RECORD_SCHEMA)
    assert (can_read(present, first), can_read(first, present)) == (True, True)


def test_registering_needs_the_right_only_once_and_a_subject_that_does_not_fit_is_named(registry, router):
    registry.read_only = True
    with pytest.raises(Refused, match="write the output's"):
        router(output_format="avro")
    registry.read_only = False
    router(output_format="avro")
    avro_writer(registry, "other")(1)
    with pytest.raises(Refused, match="incompatible"):
        router(output_format="avro", output_topic="other")
    registry.read_only = True
    router(output_format="avro")


def test_enriched_avro_suits_a_consumer_of_the_inputs_schema(registry, router):
    schema = with_fields(lang="string", deleted="boolean")
    write = avro_writer(registry, "in", schema)
    made = router({"enrich": True, "fields": ("normalized", "lang", "edits")}, output_format="avro")
    routed = route(made, write(1, lang="und"), post(2), write(1, deleted=True), None)
    enriched, deletion, tombstone = published(routed)
    assert avro_reader(registry, OUT, schema)(enriched) == {
        "id": "1",
        "text": "u r gr8",
        "lang": "und",
        "deleted": None,
    }
    enriched, deletion = map(avro_reader(registry, OUT), (enriched, deletion))
    assert (enriched["normalized"], enriched["unslang_lang"], len(enriched["edits"])) == (
        "you are great",
        "en",
        3,
    )
    assert (deletion["deleted"], deletion["normalized"], tombstone) == (True, None, None)
    assert [letter.reason for letter in routed.letters] == ["not-enrichable"]
