import json

from tests.worker.stream.messages import post
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.client import Message, Topic, Topics, size_of
from unslang_worker.stream.formats import Formats
from unslang_worker.stream.routing import Router
from unslang_worker.stream.settings import StreamSettings

SETTINGS = StreamSettings()


def route(pipeline, *values, headers=(), max_bytes=1 << 20):
    topic = Topic(3, 1 << 20)
    outputs = {SETTINGS.output_topic: Topic(3, max_bytes), SETTINGS.dead_letter_topic: topic}
    topics = Topics({"in": topic}, outputs)
    messages = [
        Message("in", 7, offset, 0, None, value, list(headers)) for offset, value in enumerate(values)
    ]
    return Router(SETTINGS, topics, pipeline, Formats(SETTINGS, pipeline.settings)).route(messages)


def ids(routed):
    return [json.loads(value)["id"] for _, _, value, _ in routed.outgoing.get(SETTINGS.output_topic, ())]


def test_a_post_that_sets_off_a_bug_is_a_dead_letter_and_the_log_does_not_quote_it(normalizer, caplog):
    class Buggy(Pipeline):
        def process(self, messages, place):
            if poison in messages:
                raise KeyError(poison)
            return super().process(messages, place)

    poison = post(2, "zqxjv")
    routed = route(Buggy(TextSettings(), normalizer=normalizer), post(1), poison, post(3))
    assert ids(routed) == ["1", "3"]
    assert [(letter.message.value, letter.reason) for letter in routed.letters] == [
        (poison, "internal-error")
    ]
    [record] = caplog.records
    assert "KeyError" in record.message
    assert "zqxjv" not in str(vars(record))


def test_a_page_with_one_oversized_record_is_held_back_whole(normalizer):
    page = json.dumps({"data": [{"id": "a", "text": "hi"}, {"id": "b", "text": "word " * 2000}]}).encode()
    routed = route(Pipeline(TextSettings(), normalizer=normalizer), page, post("c"), max_bytes=10_000)
    assert ids(routed) == ["c"]
    assert [letter.message.value for letter in routed.letters] == [page]
    assert len(routed.batch.results) == 1


def test_nothing_over_the_topics_limit_is_sent_and_a_keyless_post_wraps_round_the_partitions(normalizer):
    values = [post(length, "7" * length) for length in range(1000, 1500)]
    pipeline = Pipeline(TextSettings(), normalizer=normalizer)
    routed = route(pipeline, *values, headers=[("trace", b"x" * 300)], max_bytes=5000)
    sent = routed.outgoing[SETTINGS.output_topic]
    assert len(sent) + len(routed.letters) == len(values)
    assert 4900 < max(size_of(*message[1:]) for message in sent) <= 5000
    assert {message[0] for message in sent} == {7 % 3}
