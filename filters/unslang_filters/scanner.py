"""The general scanner: layers 1 and 2 as one pattern, tried in order of precedence."""

import re
from functools import cache

from unslang_filters import characters, codes, entities
from unslang_filters.shapes import shape_of
from unslang_filters.tokens import Token

_FROM_LETTER_OR_DIGIT = (
    ("url", entities.URL_WITH_SCHEME),
    ("email", entities.EMAIL),
    ("url", entities.URL_WITHOUT_SCHEME),
    ("code", entities.BROKEN_URL),
)
_RULES = (
    *_FROM_LETTER_OR_DIGIT,
    ("emoji", characters.EMOJI),
    ("emoticon", characters.EMOTICON),
    ("mention", entities.MENTION),
    ("hashtag", entities.HASHTAG),
    ("cashtag", entities.CASHTAG),
    ("abbreviation", codes.ABBREVIATION),
    ("code", codes.CODE_FROM_LETTER),
    ("date", codes.DATE),
    ("unit", codes.UNIT),
    ("number", codes.NUMBER),
    ("code", codes.CODE_FROM_SYMBOL),
    ("script", characters.SCRIPT_WORD),
    ("word", characters.SLASHED_WORD),
    ("word", characters.WORD),
    ("special", characters.SPECIAL),
)
_KINDS = ("", *(kind for kind, _ in _RULES))
_has_digit = re.compile("[0-9]").search
_is_cut_off = re.compile(characters.CUT_OFF).match


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(
        "|".join(f"({pattern})" for _, pattern in _RULES).replace("\\S", "[^\\s\\x1c-\\x1f]"), re.ASCII
    )


def scan(text: str) -> list[Token]:
    """Tokenizes text whose HTML escapes are already undone."""
    shape = shape_of(text)
    tokens = []
    for match in _pattern().finditer(shape):
        kind = _KINDS[match.lastindex or 0]
        start, end = match.span()
        clean = text[start:end]
        if kind == "word":
            if not clean.isalpha() or not clean.isascii():
                clean = clean.translate(characters.STRAIGHT_APOSTROPHES)
                if _has_digit(clean):
                    kind = codes.kind_of_mix(clean)
            if kind == "word" and _is_cut_off(shape, end):
                kind = "fragment"
        tokens.append((kind, start, end, clean))
    return tokens
