import pytest

from unslang_worker.stream.breaker import Breaker
from unslang_worker.stream.client import Message
from unslang_worker.stream.dead_letters import Letter
from unslang_worker.stream.errors import Refused


def run(breaker, batches, reason="no-text", arriving=False):
    """Each batch is a number of posts and a number of dead letters."""
    for posts, dead in batches:
        breaker.record(posts, [Letter(Message("in", 0, 0, 0, None, b"", []), reason, "the detail")] * dead)
        breaker.before_delivery(lambda: arriving)
        breaker.after_delivery(lambda: arriving)


def test_a_trickle_without_the_text_field_stops_at_the_limit_despite_a_stray_post():
    breaker = Breaker("in", 200)
    run(breaker, [(1, 0), *[(0, 1)] * 199])
    with pytest.raises(Refused, match=r"200 of the last 201 .* the detail"):
        run(breaker, [(0, 1)])


def test_a_small_first_batch_without_the_text_field_is_held_back_if_enough_wait_behind_it():
    breaker = Breaker("in", 200)
    run(breaker, [(0, 8)])
    breaker.before_delivery(lambda: False, waiting=191)
    with pytest.raises(Refused, match="8 of the last 8"):
        breaker.before_delivery(lambda: False, waiting=192)


def test_settings_that_have_worked_get_fifty_times_the_patience():
    breaker = Breaker("in", 200)
    run(breaker, [(50, 0), (0, 9_999)])
    with pytest.raises(Refused, match="10,000"):
        run(breaker, [(0, 1)])


@pytest.mark.parametrize(
    ("limit", "batches", "arriving"),
    [(200, [(200, 1800)] * 20, False), (200, [(0, 2000)] * 20, True), (0, [(0, 2000)] * 20, False)],
    ids=["a tenth are posts", "posts wait behind the junk", "turned off"],
)
def test_the_worker_goes_on_when(limit, batches, arriving):
    breaker = Breaker("in", limit)
    run(breaker, batches, arriving=arriving)
    if limit:
        with pytest.raises(Refused):
            run(breaker, [(0, 10_000)])
