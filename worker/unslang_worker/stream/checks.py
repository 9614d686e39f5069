"""What `unslang doctor` asks of Kafka."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Message, Topic
from unslang_worker.stream.cluster import Cluster
from unslang_worker.stream.errors import ACL_ADVICE
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.reader import newest_messages
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.tls import tls_context
from unslang_worker.stream.tokens import tokens_for
from unslang_worker.stream.topics import describe_topics, why_unfit_for_letters

Finding = tuple[str, str, str]
"""A verdict (ok, note or FAIL), its subject, and a line about it."""


def check_registry(settings: StreamSettings, pipeline: Pipeline) -> Iterator[Finding]:
    """Raises an `UnslangError` if it can't be used."""
    formats = Formats(settings, pipeline.settings)
    if formats.registry:
        formats.registry.check()
        yield "ok", "registry", f"{formats.registry.name} answers"
    if settings.schema_registry_password and any(
        url.startswith("http:") for url in settings.schema_registry_url
    ):
        yield "note", "registry", "the password travels unencrypted; use https in schema_registry_url"
    if formats.avro:
        yield "ok", "registry", formats.avro.describe()


def check_kafka(settings: StreamSettings, pipeline: Pipeline | None) -> Iterator[Finding]:
    """Raises an `UnslangError` for a fault that leaves nothing more to check."""
    tls_context(settings)
    backend = choose_backend(settings)
    if tokens := tokens_for(settings):
        expires = tokens.require().expires
        lasts = f"is good for {expires - time.time():,.0f} seconds" if expires else "names no expiry"
        yield "ok", "token", f"{settings.token_source} gives one that {lasts}"
        if (settings.kafka_oauth_token_url or "").startswith("http:"):
            yield (
                "note",
                "token",
                "the client's secret travels unencrypted; use https in kafka_oauth_token_url",
            )
    with closing(backend.cluster(settings)) as cluster:
        yield from _check_cluster(cluster, settings, pipeline)


def _check_cluster(
    cluster: Cluster, settings: StreamSettings, pipeline: Pipeline | None
) -> Iterator[Finding]:
    topics = describe_topics(cluster, settings)
    yield "ok", "kafka", f"{settings.brokers} answers over {settings.security_protocol}"
    if not settings.uses_tls and settings.sasl_mechanism in ("PLAIN", "OAUTHBEARER"):
        secret = "token" if settings.token_source else "password"
        yield "note", "kafka", f"the {secret} travels unencrypted; set kafka_tls"
    for name, topic in (topics.inputs | topics.outputs).items():
        yield _check_topic(name, topic, settings)
    if settings.processes > (partitions := len(topics.places)):
        yield "note", "topic", f"only {partitions} of {settings.processes} processes will get a partition"
    if pipeline:
        # As JSON, since writing Avro would register its schema.
        formats = Formats(replace(settings, output_format="json"), pipeline.settings)
        for name in topics.inputs:
            newest = newest_messages(cluster, settings, name)
            verdict, text = _check_posts(pipeline, formats, newest)
            yield verdict, "posts", f"{name}: {text}"


def _check_topic(name: str, topic: Topic, settings: StreamSettings) -> Finding:
    needed = "WRITE" if name in settings.outputs else "READ"
    if topic.allowed is not None and needed not in topic.allowed:
        return "FAIL", "topic", f"{name}: this user may not {needed.lower()} it; {ACL_ADVICE}"
    if name == settings.dead_letter_topic and (problem := why_unfit_for_letters(name, topic)):
        return "FAIL", "topic", problem
    if topic.compacted and name == settings.output_topic:
        return "note", "topic", f"{name} is compacted, so a post without a key will be a dead letter"
    return (
        "ok",
        "topic",
        f"{name}: {topic.partitions} partitions, messages of up to {topic.max_bytes:,} bytes",
    )


def _check_posts(pipeline: Pipeline, formats: Formats, messages: list[Message]) -> tuple[str, str]:
    if not messages:
        return "note", "it is empty, so its format is unchecked"
    letters = formats.decode(messages)
    unread = {id(letter.message) for letter in letters}
    batch = formats.process(pipeline, [message for message in messages if id(message) not in unread])[0]
    details = [letter.detail for letter in letters] + [rejection.detail for rejection in batch.rejections]
    if not details:
        return "ok", f"the newest {len(messages)} messages can be read"
    detail = Counter(details).most_common(1)[0][0]
    problem = f"{len(details)} of the newest {len(messages)} messages can't be used: {detail}"
    return "note" if batch.posts else "FAIL", problem
