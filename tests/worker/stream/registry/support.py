"""Confluent's own serializers and deserializers, as a team's producers and consumers would use them."""

import json

from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import SerializationContext

POST = {
    "type": "record",
    "name": "Post",
    "namespace": "social",
    "fields": [{"name": "id", "type": "string"}, {"name": "text", "type": "string"}],
}


def client_of(registry, **config):
    return SchemaRegistryClient({"url": registry.url, **config})


def context(topic, headers=None):
    return SerializationContext(topic, "value", headers)


def with_fields(**types):
    added = [{"name": name, "type": ["null", kind], "default": None} for name, kind in types.items()]
    return POST | {"fields": POST["fields"] + added}


def avro_writer(registry, topic, schema=POST, **config):
    serializer = AvroSerializer(client_of(registry, **config), json.dumps(schema))
    return lambda id, text="u r gr8", **more: serializer(
        {"id": str(id), "text": text, **more}, context(topic)
    )


def avro_reader(registry, topic, schema=None):
    deserializer = AvroDeserializer(client_of(registry), schema and json.dumps(schema))
    return lambda value: deserializer(value, context(topic))
