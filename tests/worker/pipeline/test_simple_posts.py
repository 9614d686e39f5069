import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unslang import MAX_TEXT_LENGTH
from unslang_worker.pipeline.messages import MessageReader
from unslang_worker.pipeline.platforms import KnownFields
from unslang_worker.pipeline.simple_posts import read_simple_posts

POST = b'{"id": 7, "text": "u r gr8", "lang": "en", "seen": [1]}'
VALUES = st.sampled_from(
    [None, True, 0, -1, 7, 10**30, 1.5, "", "é", "\ud83d", "<p>x", {"id": 1, "text": "x"}]
)
FURTHER = st.dictionaries(
    st.sampled_from([*sorted(KnownFields.__optional_keys__), "data"]), VALUES, max_size=2
)


def read_one_by_one(messages):
    return [post for message in messages for post in MessageReader().read(message)]


def test_simple_posts_take_the_fast_path():
    messages = [POST, '{"text": "", "id": "é"}'.encode()]
    assert read_simple_posts(messages) == read_one_by_one(messages)


@given(VALUES, FURTHER)
def test_the_fast_path_gives_what_the_plain_one_does_or_nothing(id, further):
    messages = [POST, json.dumps({"id": id, "text": "u r"} | further).encode()]
    if (posts := read_simple_posts(messages)) is not None:
        assert posts == read_one_by_one(messages)
        assert all(post.id for post in posts)


@pytest.mark.parametrize(
    "message",
    [
        None,
        b"",
        b'{"text": "a"}',
        POST.replace(b"[1]", b'"\xff"'),
        POST.replace(b"u r", b"u" * MAX_TEXT_LENGTH),
    ],
    ids=["tombstone", "keep-alive", "no id", "not UTF-8", "too long"],
)
def test_any_other_message_sends_its_batch_the_plain_way(message):
    assert read_simple_posts([POST, message]) is None
