from unittest.mock import Mock

from confluent_kafka import TopicPartition

from unslang_worker.stream.backends.librdkafka.assignment import Assignment
from unslang_worker.stream.client import Topic
from unslang_worker.stream.settings import StreamSettings


def polled(offset):
    answers = {
        "error": None,
        "topic": "in",
        "partition": 0,
        "offset": offset,
        "timestamp": (1, 0),
        "headers": [],
    }
    return Mock(**{f"{name}.return_value": answer for name, answer in answers.items()})


def test_a_rewind_that_raced_with_the_check_of_a_truncated_log_is_checked_again():
    consumer, jumps = Mock(), []
    consumer.committed.return_value = [TopicPartition("in", 0, 1010, leader_epoch=3)]
    assignment = Assignment(StreamSettings(), {"in": Topic(1, 1 << 20)}, lambda *jump: jumps.append(jump))
    assignment.on_assign(consumer, consumer.committed.return_value)
    consumer.seek.reset_mock()

    assert assignment.follow(consumer, [polled(0), polled(1)]) == []
    [start] = consumer.seek.call_args.args
    assert (start.offset, start.leader_epoch, jumps) == (1010, 3, [])

    assert [message.offset for message in assignment.follow(consumer, [polled(1000)])] == [1000]
    assert jumps == [(("in", 0), 1010, 1000)]
