"""Splits text into tokens: the common shapes of a chunk at once, the rest by the scanner."""

import re
from collections.abc import Sequence

from unslang_filters.common import CLOSERS, COMMON_ENTITIES, LONE_CLOSER, SHORTEST_MARKED_WORD, WORD
from unslang_filters.escapes import scan_escaped, scan_garbled
from unslang_filters.scanner import scan
from unslang_filters.tokens import Token

_CLOSERS = f"{CLOSERS}”’…"
_CUT_OFF = frozenset(("…", "'…", "’…"))
_CORES = [(e.kind, f"{re.escape(e.prefix)}[{e.first}][{e.rest}]{{0,39}}+") for e in COMMON_ENTITIES]
_CORES += [("word", f"{WORD}(?:['-][a-zA-Z]++)*+"), ("number", "[0-9]++(?:[.,][0-9]++)?+")]
_common_core = re.compile("|".join(f"({pattern})" for _, pattern in _CORES)).fullmatch
_KINDS_BY_GROUP = ("", *(kind for kind, _ in _CORES))


def tokenize(chunk: str) -> Sequence[Token]:
    """Returns the tokens of any string, in order and in linear time. They cover all but white space."""
    # This runs for each new chunk of a stream, and nine in ten are a word, hashtag, mention or link with at
    # most some punctuation after it. A call costs as much as these tests, so they stay in one function.
    if chunk.isalpha() and chunk.isascii() and chunk[0] not in "xX":  # `xD` is a face.
        return (("word", 0, len(chunk), chunk),)

    core = chunk.rstrip(_CLOSERS) if chunk[-1:] != LONE_CLOSER else chunk[:-1]
    end = len(core)
    if end < SHORTEST_MARKED_WORD or not (match := _common_core(core)):
        if "&" in chunk and ";" in chunk:
            return scan_escaped(chunk)
        return scan(chunk) if chunk.isascii() and "\\" not in chunk else scan_garbled(chunk)
    kind = _KINDS_BY_GROUP[match.lastindex or 0]
    tail = chunk[end:]
    if not tail:
        return ((kind, 0, end, core),)
    if tail in _CUT_OFF and kind == "word":
        kind = "fragment"
    return (kind, 0, end, core), ("special", end, len(chunk), tail)
