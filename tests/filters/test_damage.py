"""Mojibake and lettering, which a token's clean text is without."""

import pytest

from unslang_filters import tokenize


def cleaned(text):
    return [clean for _, _, _, clean in tokenize(text)]


@pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac-roman"])
@pytest.mark.parametrize(
    ("text", "tokens"), [("won’t", ["won't"]), ("señor", ["señor"]), ("ok…u", ["ok", "…", "u"])]
)
def test_mojibake_is_undone(text, tokens, encoding):
    assert cleaned(text.encode().decode(encoding)) == tokens


def test_each_garbled_character_keeps_its_own_span():
    assert list(tokenize("hiðŸ˜‚ðŸ˜­")) == [
        ("word", 0, 2, "hi"),
        ("emoji", 2, 6, "😂"),
        ("emoji", 6, 10, "😭"),
    ]


@pytest.mark.parametrize("text", ["wonÃ¢â‚¬â„¢t", r"won\xe2\x80\x99t", r"won\u2019t", r"won\'t", "won\x92t"])
def test_a_garbled_apostrophe_leaves_one_word(text):
    assert list(tokenize(text)) == [("word", 0, len(text), "won't")]


@pytest.mark.parametrize(
    "text",
    [
        "𝐠𝐚𝐦𝐞",
        "𝓰𝓪𝓶𝓮",
        "𝕘𝕒𝕞𝕖",
        "ｇａｍｅ",
        "ⓖⓐⓜⓔ",
        "ɢᴀᴍᴇ",
        "ᵍᵃᵐᵉ",
        "🅶🅰🅼🅴",
        "ⒼⒶⓂⒺ",
        "g\u0430m\u0435",
        "ga\u200bm\xade",
    ],
)
def test_a_lettered_word_is_one_word(text):
    [(kind, start, end, clean)] = tokenize(text)
    assert (kind, start, end, clean.lower()) == ("word", 0, len(text), "game")


@pytest.mark.parametrize(
    "text",
    [
        *("IRMÃ…", "NESTLÉ®", r"\xe2\x80\x99", "сор", "καλό", "m²", "xⁿ", "bɪt", "Brandⓡ", "🅰🅱", "#𝐭𝐚𝐠"),
        *("👩\u200d🚀", "क्\u200dष", "@an\u200ba", "https://t.co/a\u200bb"),
    ],
)
def test_what_is_written_so_in_earnest_stays(text):
    assert "".join(cleaned(text)) == text


@pytest.mark.parametrize(
    "unit", ["Ã©", "â€", "𝐚", "a\u0430", "\u0430", "a\u200b", "ᴀs", "s", "ⓐ", r"a\xc3", "f(", "a.b", "[b"]
)
def test_long_repeats_are_tokenized(unit):
    text = unit * (60_000 // len(unit)) + "ᴀя"
    assert tokenize(text)[-1][2] == len(text)
