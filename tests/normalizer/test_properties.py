from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import unslang.engine
from unslang import Dictionary, Normalizer, Options, apply_edits
from unslang_filters import tokenize

PIECES = [
    *(
        "u",
        "R",
        "2",
        "gr8",
        "goin'",
        "'cause",
        "some thing",
        "w/",
        "sooo",
        "Zorblatt",
        "flurgle",
        "c++",
        "don’t",
    ),
    *(
        "&amp;",
        "&lt;3",
        "&nbsp;",
        "&#39;",
        "@a",
        "#nothappy",
        "a.org/u",
        ":)",
        "😍",
        "İ",
        "\ud83d",
        "yg",
        "boleh",
        "que",
    ),
    *(" ", " ", " ", "  ", "\n", "\xa0", "'", ",", "...", "-"),
]
posts = st.one_of(
    st.text(st.characters(), max_size=60),
    st.lists(st.one_of(st.sampled_from(PIECES), st.characters()), max_size=20).map("".join),
    st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join),
)
DICTIONARY = Dictionary.of(
    {"u r": "you are", "2 u": "to you", "a&a": "x", "don't": "do not"}, ["c++", "gr8 u"]
)
SETTINGS = [
    Options(),
    Options(threshold=0, expand_acronyms=True, mask=("mention", "emoticon", "number", "name", "term")),
    Options(strip=("url", "hashtag", "emoji", "number", "name"), strip_special=True),
]


@pytest.fixture(scope="module", params=SETTINGS, ids=["default", "mask", "strip"])
def configured(request):
    return Normalizer(request.param, DICTIONARY)


@given(posts)
def test_edits_are_ordered_never_overlap_and_replay(configured, text):
    result = configured.normalize(text)
    assert result.text == text
    assert apply_edits(text, result.edits) == result.normalized
    for spans in (result.edits, result.entities):
        assert all(0 <= span.start < span.end <= len(text) for span in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
    assert len(result.unknown) <= result.oov <= result.words
    assert configured.explain(text).result == result


@given(
    posts,
    posts,
    st.sampled_from(
        ["@u_r_gr8", "#pls", "https://example.org/u?a=1&copy=2", "u@example.org", "$ur", "👩🏽‍🚀"]
    ),
)
def test_entities_survive_whatever_surrounds_them(normalizer, before, after, entity):
    assert f" {entity} " in normalizer.normalize(f"{before} {entity} {after}").normalized


@given(st.lists(posts, max_size=8))
def test_batching_and_caching_change_nothing(configured, texts):
    cold = configured.with_dictionary(DICTIONARY)
    assert configured.normalize_many(texts) == [cold.normalize(text) for text in reversed(texts)][::-1]


def test_threads_may_share_a_normalizer_whose_cache_keeps_filling(normalizer, monkeypatch):
    texts = [f"pls tell @user{number} abt #tag{number} and flurgle{number}x" for number in range(400)]
    expected = normalizer.normalize_many(texts)
    monkeypatch.setattr(unslang.engine, "FIRST_CAPACITY", 5000)
    shared = Normalizer()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(shared.normalize_many, [texts] * 4)) == [expected] * 4


@given(
    st.sampled_from(["cat", "Cat", "don't", "xD", "a", "I", "no", "@a", "#Tea", "https://example.org/a"]),
    st.text('.,!?"):&', max_size=3),
)
def test_the_shortcuts_for_common_chunks_agree_with_the_general_way(normalizer, core, marks):
    chunk = core + marks
    quick, general = (normalizer.with_dictionary(Dictionary())._engine.reader("en").cache() for _ in range(2))
    [[plan]], expected = quick.plans([chunk]), general[chunk]
    general._plan(expected, tokenize(chunk))
    assert (plan.tally, plan.steps) == (expected.tally, expected.steps)
