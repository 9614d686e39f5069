"""Splits text into tokens."""

from collections.abc import Sequence

from unslang_filters.escapes import scan_escaped
from unslang_filters.scanner import scan
from unslang_filters.tokens import Token


def tokenize(chunk: str) -> Sequence[Token]:
    """Returns the tokens of any string, in order and in linear time. They cover all but white space."""
    if chunk.isalpha() and chunk.isascii() and chunk[0] not in "xX":
        return (("word", 0, len(chunk), chunk),)
    return scan_escaped(chunk) if "&" in chunk and ";" in chunk else scan(chunk)
