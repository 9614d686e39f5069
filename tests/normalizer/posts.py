"""Hostile posts, and settings to try them under."""

from hypothesis import strategies as st

from unslang import Dictionary, Options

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
    *("sh!t", "f*cking", "𝐮", "𝐠𝐨𝐨𝐝", "b a d", "t", "didn", "`", "```", "n = 1", "â€™", "pl\u200bs", "SCUMM"),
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
    Options(
        split_hashtags=True, name_emoji=True, replace_surrogates=True, keep_disguises=True, strip_special=True
    ),
]
