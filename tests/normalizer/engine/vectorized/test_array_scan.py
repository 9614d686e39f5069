from itertools import product
from math import inf
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.normalizer.posts import posts
from unslang import Dictionary, Normalizer
from unslang.engine.vectorized import array_scan, known_words

CORES = [
    *(
        "cat",
        "Cat",
        "CAT",
        "don't",
        "well-known",
        "xD",
        "XP",
        "xmas",
        "a",
        "I",
        "D",
        "o",
        "w",
        "no",
        "u",
        "tmrw",
    ),
    *(
        "some",
        "thing",
        "gr8",
        "2",
        "c",
        "internationalization",
        "abcdefghijklmnop",
        "café",
        "a\0b",
        "yg",
        "tak",
    ),
    *(
        "@a",
        "@_",
        "@1a",
        "@",
        "@a_b",
        "@é",
        "@http",
        "#Tea",
        "#a_1",
        "#1",
        "#_a",
        "#nothappy",
        "#" + "a" * 40,
    ),
    *("https://t.co/aB3", "HTTP://T.CO/a", "https://t.co/", "https://t.co/a_b", "https://t.co/" + "a" * 31),
]
marks = st.text(".,!?\"'():&…-", max_size=6) | st.just("")
chunks = st.tuples(st.sampled_from(["", "", "", '"', "(", "'", "(("]), st.sampled_from(CORES), marks)
spaces = st.sampled_from([" ", " ", " ", "\n", "\x1c", "\x85", "\xa0", "\N{IDEOGRAPHIC SPACE}"])
common_posts = st.lists(st.tuples(chunks.map("".join), spaces).map("".join), max_size=8).map("".join)


def with_and_without_the_fast_path(normalizer, texts):
    results = []
    for least_characters in (0, inf):
        with patch.object(array_scan, "LEAST_CHARACTERS", least_characters):
            results.append(normalizer.normalize_many(texts))
    return results


@given(st.lists(common_posts | posts, max_size=12))
def test_the_fast_path_changes_nothing(configured, texts):
    fast, plain = with_and_without_the_fast_path(configured, texts)
    assert fast == plain


@pytest.mark.parametrize(
    "terms", [[], ["cat, cat", 'some "thing', "cat @a"], [", cat", "@a cat", "(cat", "#tea cat"]]
)
def test_the_fast_path_changes_nothing_for_any_usual_chunk_between_any_marks(normalizer, terms):
    closers = ["", *map("".join, product(".,!?\"'):", repeat=2)), *".,!?\"'):", "!!!!!"]
    chunks = map("".join, product(["", '"', "("], CORES, closers))
    texts = [f"the {chunk} cat @a is some {chunk}" for chunk in chunks]
    fast, plain = with_and_without_the_fast_path(normalizer.with_dictionary(Dictionary.of({}, terms)), texts)
    assert [pair for pair in zip(fast, plain, strict=True) if pair[0] != pair[1]] == []


@pytest.mark.parametrize("name", ["en/tweets.txt", "ms/tweets.txt", "langid/posts.tsv"])
def test_the_fast_path_changes_nothing_on_real_posts_even_with_few_buckets(data, name, monkeypatch):
    monkeypatch.setattr(known_words, "BUCKET_BITS", 10)
    texts = (data / name).read_text("utf-8").split("\n")[:3000]
    fresh = Normalizer()
    for batch in (texts[:1500], texts[1500:]):
        fast, plain = with_and_without_the_fast_path(fresh, batch)
        assert fast == plain
