"""The general scanner: layers 1 and 2 as one pattern, whose rules are tried in order of precedence."""

import re
from collections.abc import Iterator
from functools import cache

from unslang_filters import characters, codes, entities, markup
from unslang_filters.shapes import ALNUM, APOSTROPHE, ELLIPSIS, PICTOGRAPH, SPACE, shape_of
from unslang_filters.tokens import Token

_RULES = (
    ("email", entities.EMAIL),
    ("url", entities.URL),
    ("code", entities.BROKEN_URL),
    ("emoji", markup.CUSTOM_EMOJI),
    ("code", markup.MARKUP),
    ("emoji", characters.EMOJI),
    ("emoticon", characters.EMOTICON),
    ("mention", entities.MENTION),
    ("hashtag", entities.HASHTAG),
    ("cashtag", entities.CASHTAG),
    ("abbreviation", codes.ABBREVIATION),
    ("code", markup.EXPRESSION),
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
# The commonest tokens come last in precedence. Where no other rule could apply, these spare them the queue.
_SHORTCUTS = (
    (
        "word",
        f"(?<![A-Z]\\.)(?![xX][dDP()]|[a-zA-Z]{{1,2}}!)[a-zA-Z]++(?:['{APOSTROPHE}][a-z]++)?+"
        f'(?=[,!?"){ELLIPSIS}{PICTOGRAPH}{SPACE}]|\\.\\.|\\.?\\Z)',
    ),
    (
        "special",
        f'(?![.]{{1,2}}/|![a-zA-Z]|\\._|[",]\'?[a-zST])(?=[.,!?"{ELLIPSIS}]){characters.PUNCTUATION}',
    ),
)

_has_digit = re.compile("[0-9]").search
_is_cut_off = re.compile(characters.CUT_OFF).match
_glued_links = re.compile(f"(?<=[{ALNUM}]){entities.WEB_SCHEME}//").finditer


@cache
def _compiled(shortcuts: bool) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """The pattern, and the kind for each of its groups."""
    rules = _SHORTCUTS + _RULES if shortcuts else _RULES
    pattern = re.compile("|".join(f"(?:{rule})()" for _, rule in rules), re.ASCII)
    return pattern, ("", *(kind for kind, _ in rules))


def _matches_around_links(pattern: re.Pattern[str], shape: str) -> Iterator[re.Match[str]]:
    """Ends any token where a link begins, as in `lolhttps://example.org`."""
    start = 0
    for link in _glued_links(shape):
        yield from pattern.finditer(shape, start, link.start())
        start = link.start()
    yield from pattern.finditer(shape, start)


def scan(text: str, shortcuts: bool = True) -> list[Token]:
    """Tokenizes text whose HTML escapes are already undone. `shortcuts` changes only the speed."""
    pattern, kinds = _compiled(shortcuts)
    shape = shape_of(text)
    tokens = []
    for match in _matches_around_links(pattern, shape) if "://" in shape else pattern.finditer(shape):
        kind = kinds[match.lastindex or 0]
        start, end = match.span()
        clean = text[start:end]
        if kind == "word":
            if not clean.isascii() or "`" in clean:
                clean = clean.translate(characters.STRAIGHT_APOSTROPHES)
            if not clean.isalpha() and _has_digit(clean):
                kind = codes.kind_of_mix(clean)
            if ELLIPSIS in shape[end : end + 2] and kind == "word" and _is_cut_off(shape, end):
                kind = "fragment"
        tokens.append((kind, start, end, clean))
    return tokens
