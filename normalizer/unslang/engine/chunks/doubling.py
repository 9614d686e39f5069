"""A raised two that doubles a word, as in Malay `anak²`. The filters take it for a number or a unit."""

from collections.abc import Sequence

from unslang.casing import lower
from unslang.engine.chunks.word_cache import WordCache
from unslang_filters import Token

RAISED_TWO = "\N{SUPERSCRIPT TWO}"


def with_doubled_words(tokens: Sequence[Token], words: WordCache) -> list[Token]:
    """Each such word becomes one token, with any ending, if the pack can spell it out."""
    joined: list[Token] = []
    for token in tokens:
        kind, _, _, clean = token
        goes_on = bool(joined) and (clean == RAISED_TWO or (kind == "word" and RAISED_TWO in joined[-1][3]))
        joined.append(token)
        if goes_on:
            _make_a_word(joined, 2, words)
        elif RAISED_TWO in clean:
            _make_a_word(joined, 1, words)
    return joined


def _make_a_word(tokens: list[Token], last: int, words: WordCache) -> None:
    """Of so many tokens at the end."""
    whole = "".join(clean for _, _, _, clean in tokens[-last:])
    if words[lower(whole)].settled:
        tokens[-last:] = [("word", tokens[-last][1], tokens[-1][2], whole)]
