"""What holds for any string."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from unslang_filters import ENTITY_KINDS, tokenize
from unslang_filters.lettering import may_be_lettered
from unslang_filters.mojibake import may_be_garbled
from unslang_filters.scanner import scan

PARTS = [
    *[
        "u",
        "I",
        "s",
        "ok",
        "so",
        "re",
        "xD",
        "XD",
        "x",
        "D",
        "o",
        "O",
        "T",
        "www",
        "com",
        "http",
        "https://",
        "t.co/",
        "http://t.co/a",
        "example.org",
        "w/",
        "Ph",
        "RT",
        "2",
        "4",
        "80",
        "pm",
        "é",
        "я",
        "好",
    ],
    *".,!?\"'()[]<>:;=-_/\\@#$%&*+^`~…’‘“”°²😍❤",
    *["...", " ", "\n", "\x1c", "\xa0", "\u200d", "\ufe0f", "\u20e3", "\u0301", "\ud83d"],
]
ESCAPES = ["&amp;", "&lt;", "&#39;", "&nbsp;", "&#8230;", "&#10;", "&#0;", "&#1;", "&copy;"]
DAMAGE = ["â€™", "Ã©", "\\xc3\\xa9", "\u200b", "𝐚", "ⓐ", "ᴀ", "ﬁ", "\N{CYRILLIC SMALL LETTER A}"]
postlike = st.lists(st.sampled_from(PARTS + ESCAPES + DAMAGE), max_size=10).map("".join)
any_text = postlike | st.text(st.characters(exclude_categories=()))
REPEATED = [*".a@#(-_1я\u0301", "a.", "a@", "a-", "a_", "a/", "1.", "#1", ":a", "&amp;", "&#", "😍\u200d"]
KINDS = {"word", "script", "fragment", "special", "space", *ENTITY_KINDS} - {"name", "term"}


def assert_covers(text):
    done = 0
    for kind, start, end, clean in tokenize(text):
        assert kind in KINDS
        assert done <= start < end
        assert not text[done:start].strip()
        assert text[start:end].split() == [text[start:end]]
        if kind == "url" or (text[start:end].isascii() and not re.search(r"[&`\\]", text[start:end])):
            assert clean == text[start:end]
        done = end
    assert not text[done:].strip()


@settings(max_examples=600)
@given(any_text)
def test_tokens_are_ordered_and_cover_all_but_white_space(text):
    assert_covers(text)


@settings(max_examples=600)
@given(any_text)
def test_a_post_gives_the_tokens_of_its_chunks(text):
    by_chunk = [
        (kind, chunk.start() + start, chunk.start() + end, clean)
        for chunk in re.finditer("[^ \n]+", text)
        for kind, start, end, clean in tokenize(chunk[0])
    ]
    assert by_chunk == list(tokenize(text))


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PARTS), max_size=5).map("".join))
def test_fast_paths_agree_with_the_rules(text):
    assume(not (may_be_garbled(text) or may_be_lettered(text)))
    assert list(tokenize(text)) == scan(text, shortcuts=False)


def test_fast_paths_agree_with_the_rules_on_real_tweets(data):
    chunks = set((data / "en/tweets.txt").read_text(encoding="utf-8")[:2_000_000].split())
    plain = [c for c in chunks if not ("&" in c or may_be_garbled(c) or may_be_lettered(c))]
    assert [c for c in plain if list(tokenize(c)) != scan(c, shortcuts=False)] == []


# Backtracking would run into the suite's timeout at this length.
@pytest.mark.parametrize(
    ("lead", "unit"),
    [
        ("", unit)
        for unit in [
            ".",
            "a",
            "@",
            "#",
            "(",
            "-",
            "_",
            "1",
            "a.",
            "a@",
            "a-",
            "a_",
            "a/",
            "1.",
            "1,",
            "#1",
            ":a",
            "&amp;",
            "&#",
            "́",
            "á",
            "😍\u200d",
            "я",
        ]
    ]
    + [("https://example.org/", unit) for unit in (".", "(", "a.", "&copy;")],
)
def test_long_repeats_are_tokenized(lead, unit):
    text = lead + unit * (40_000 // len(unit))
    assert tokenize(text)[-1][2] == len(text)
