from unslang_worker.stream.client import Message
from unslang_worker.stream.pace import MAX_BATCH_BYTES, Pace
from unslang_worker.stream.settings import StreamSettings


def deliver(pace, pauses=(), size=120):
    """The number of messages in the next batch of an endless backlog."""
    batch = pace.first_batch([Message("in", 0, 0, 0, None, b"x" * size, [])] * pace.poll_size)
    for seconds in pauses:
        pace.on_throttle(seconds)
    pace.adjust(batch)
    return len(batch)


def test_batches_grow_with_the_recent_flow_and_start_small_again_after_a_quiet_spell(monkeypatch):
    pace = Pace(StreamSettings())
    sizes = [deliver(pace) for _ in range(40)]
    assert (sizes[0], sizes[-1]) == (102, 2000)
    assert all(size <= max(sum(sizes[:index]) / 8, 102) for index, size in enumerate(sizes))
    monkeypatch.setattr("unslang_worker.stream.pace.WINDOW_SECONDS", -1)
    assert deliver(pace) == 102


def test_long_pauses_shrink_batches_and_they_recover():
    pace = Pace(StreamSettings())
    assert [deliver(pace, pauses) for pauses in ([0.1], [1.5, 1.5], [9], [9], [9])] == [102, 102, 25, 6, 1]
    assert pace.was_throttled
    assert 0 < pace.pause_left() <= 9
    assert [deliver(pace) for _ in range(100)][-1] == 2000
    assert not pace.was_throttled


def test_a_batch_of_long_posts_is_bounded_by_its_bytes():
    pace = Pace(StreamSettings())
    sizes = [deliver(pace, size=200_000) for _ in range(60)]
    assert (sizes[0], sizes[-1]) == (1, MAX_BATCH_BYTES // 200_200)
