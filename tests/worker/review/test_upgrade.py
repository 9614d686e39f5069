"""The first release's workers write with released_queue.lua, which must never change."""

import json
import time
from pathlib import Path

import pytest

from tests.worker.dictionary.support import counts, crowd, examples, result, sightings
from unslang_worker.review.examples import digest, sighting
from unslang_worker.review.queue import QueueFilter

KEYS = (
    "meta rows by-posts by-growth by-worth seen seen-before examples examples-before sources sources-before"
)


class ReleasedQueue:
    def __init__(self, client, prefix):
        self.script = client.register_script(Path(__file__).with_name("released_queue.lua").read_bytes())
        self.keys = [f"{prefix}:queue:{name}" for name in KEYS.split()]

    def call(self, operation, **arguments):
        return json.loads(self.script(self.keys, [operation, int(time.time()), json.dumps(arguments)]))

    def add(self, results, ids, capacity=1000):
        posts, sources = [*map(sighting, results)], [*map(digest, ids)]
        self.call(
            "add",
            posts=posts,
            sources=sources,
            languages=["en"],
            capacity=capacity,
            example_seconds=7 * 86_400,
        )


@pytest.fixture
def released(client, settings):
    return ReleasedQueue(client, settings.redis_prefix)


def test_a_released_queue_is_read_whole_and_goes_on(released, queue):
    zorps, blorp = sightings("zorp", 3), result("a Blorp", "blorp")
    released.add([*zorps[:2], blorp, result("a florp", "florp")], ["1", "2", "3", "4"])
    released.call("mark", keys=["en\tflorp"], decided=True)
    queue.add([*zorps, blorp], ["1", "2", "5", "3"])
    rows = [(row.word, row.posts, row.capitalized, row.examples) for row in queue.page(QueueFilter()).rows]
    assert rows == [("zorp", 3, 0, [post.text for post in zorps]), ("blorp", 1, 1, ["a Blorp"])]
    queue.mark([("en", "florp")], decided=False)
    queue.forget(["1", "3", "5"])
    assert examples(queue) == {"zorp": [zorps[1].text], "florp": ["a florp"]}
    queue.forget(["2"])
    assert counts(queue) == [("florp", 1)]


def test_a_released_worker_beside_a_new_one_does_no_harm(released, queue):
    zorps = sightings("zorp", 4)
    queue.add(zorps[:3], ["0", "1", "2"], ["account:ana", "account:bo", "account:bo"])
    released.add(zorps, ["0", "1", "2", "3"])
    assert released.call("row", key="en\tzorp")[7:] == [post.text for post in zorps]
    released.call("forget", sources=[digest("0")])
    queue.forget(["0", "account:bo"])
    assert (counts(queue), examples(queue)) == ([("zorp", 4)], {"zorp": [zorps[3].text]})

    queue.add(crowd(3), ["a", "b", "c"], ["account:cy"] * 3)
    released.add([], [], capacity=1)
    queue.forget(["account:cy"])
    assert counts(queue) == [("zorp", 4)]
