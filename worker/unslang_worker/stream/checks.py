"""What `unslang doctor` asks of Kafka."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.stream.backends.choice import choose_backend
from unslang_worker.stream.client import Topic
from unslang_worker.stream.cluster import Cluster
from unslang_worker.stream.errors import ACL_ADVICE
from unslang_worker.stream.reader import newest_messages
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.tls import tls_context
from unslang_worker.stream.topics import describe_topics, why_unfit_for_letters

Finding = tuple[str, str, str]
"""A verdict (ok, note or FAIL), its subject, and a line about it."""


def check_kafka(settings: StreamSettings, pipeline: Pipeline | None) -> Iterator[Finding]:
    """Raises an `UnslangError` for a fault that leaves nothing more to check."""
    tls_context(settings)
    with closing(choose_backend(settings).cluster(settings)) as cluster:
        yield from _check_cluster(cluster, settings, pipeline)


def _check_cluster(
    cluster: Cluster, settings: StreamSettings, pipeline: Pipeline | None
) -> Iterator[Finding]:
    topics = describe_topics(cluster, settings)
    yield "ok", "kafka", f"{settings.brokers} answers over {settings.security_protocol}"
    if settings.security_protocol == "SASL_PLAINTEXT" and settings.kafka_sasl_mechanism == "PLAIN":
        yield "note", "kafka", "the password travels unencrypted; set kafka_tls"
    for name, topic in (topics.inputs | topics.outputs).items():
        yield _check_topic(name, topic, settings)
    if settings.processes > (partitions := len(topics.places)):
        yield "note", "topic", f"only {partitions} of {settings.processes} processes will get a partition"
    if pipeline:
        for name in topics.inputs:
            newest = newest_messages(cluster, settings, name)
            verdict, text = _check_posts(pipeline, [message.value for message in newest])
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


def _check_posts(pipeline: Pipeline, values: list[bytes | None]) -> tuple[str, str]:
    if not values:
        return "note", "it is empty, so its format is unchecked"
    batch = pipeline.process(values, str)
    if not batch.rejections:
        return "ok", f"the newest {len(values)} messages can be read"
    detail = Counter(rejection.detail for rejection in batch.rejections).most_common(1)[0][0]
    problem = f"{len(batch.rejections)} of the newest {len(values)} messages can't be used: {detail}"
    return "note" if batch.posts else "FAIL", problem
