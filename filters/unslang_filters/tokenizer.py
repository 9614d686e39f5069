"""Splits text into tokens: the common shapes of a chunk by string methods, the rest by the scanner."""

import re
from collections.abc import Sequence

from unslang_filters.escapes import scan_escaped
from unslang_filters.scanner import scan
from unslang_filters.tokens import Token

OPENERS, CLOSERS = '"(', ".,!?\"')"
"""One of the first before a word of several letters, and any of the second after it, are no part of it."""
_CLOSERS = f"{CLOSERS}”’…"
_CUT_OFF = frozenset(("…", "'…", "’…"))
_WORD = "[a-wyzA-WYZ][a-zA-Z]++"
is_bare_word = re.compile(f"[a-z]|{_WORD}(?:['-][a-z]++)*+").fullmatch
"""Matches lower-case text that is one word in any letter case."""
_link_word_or_number = re.compile(
    f"(https?://t\\.co/[a-zA-Z0-9]{{1,40}}+)|({_WORD}(?:['-][a-zA-Z]++)++)|([0-9]++(?:[.,][0-9]++)?+)"
).fullmatch
_KINDS_BY_GROUP = ("", "url", "word", "number")
_word_after_punctuation = re.compile(
    f"(?:({_WORD})(\\.\\.++|[,?](?![sStTdm]\\Z|re\\Z|ll\\Z|ve\\Z))|([\"'“‘]|\\((?!I\\Z)))({_WORD}|I)"
).fullmatch


def tokenize(chunk: str) -> Sequence[Token]:
    """Returns the tokens of any string, in order and in linear time. They cover all but white space."""
    # This runs for each new chunk of a stream, and nine in ten are a word, hashtag, mention or link with at
    # most some punctuation after it. A call costs as much as these tests, so they stay in one function.
    if chunk.isalpha() and chunk.isascii() and chunk[0] not in "xX":  # `xD` is a face.
        return (("word", 0, len(chunk), chunk),)

    core = chunk.rstrip(_CLOSERS) if chunk[-1:] != ":" else chunk[:-1]
    end = len(core)
    if end < 2:
        return scan(chunk)
    first = core[0]
    kind = None
    if first == "#":
        rest = core[1:]
        if rest.isalnum() and rest.isascii() and not rest.isdigit():
            kind = "hashtag"
    elif first == "@":
        if core[1:].isidentifier() and core.isascii():
            kind = "mention"
    elif core.isalpha():
        if core.isascii() and first not in "xX":
            kind = "word"
    elif match := _link_word_or_number(core):
        kind = _KINDS_BY_GROUP[match.lastindex or 0]
    elif chunk[-1] != "…" and (match := _word_after_punctuation(core)):
        before, between, opener, word = match.groups()
        start = end - len(word)
        tokens: list[Token]
        if opener:
            tokens = [("special", 0, 1, opener), ("word", 1, end, word)]
        else:
            middle = len(before)
            tokens = [("word", 0, middle, before), ("special", middle, start, between)]
            tokens.append(("word", start, end, word))
        if core != chunk:
            tokens.append(("special", end, len(chunk), chunk[end:]))
        return tokens

    if kind is None:
        return scan_escaped(chunk) if "&" in chunk and ";" in chunk else scan(chunk)
    tail = chunk[end:]
    if not tail:
        return ((kind, 0, end, core),)
    if tail in _CUT_OFF and kind == "word":
        kind = "fragment"
    return (kind, 0, end, core), ("special", end, len(chunk), tail)
