"""Scans a text as a reader would see it, and reports offsets into the text as given."""

from collections.abc import Callable, Iterable

from unslang_filters.tokens import Token

Substitution = tuple[int, int, str]
"""A span, and what it stands for: one character, the letters of a ligature, or nothing."""


def scan_substituted(
    text: str, substitutions: Iterable[Substitution], scan: Callable[[str], list[Token]]
) -> list[Token]:
    """`substitutions` are in order and don't overlap."""
    pieces = []
    offsets: list[int] = []
    tokens: list[Token] = []
    done = 0
    for start, end, meaning in substitutions:
        pieces += [text[done:start], meaning]
        offsets += range(done, start)
        offsets += [start] * len(meaning)
        if meaning.isspace():
            tokens.append(("space", start, end, meaning))
        done = end
    if not pieces:
        return scan(text)
    pieces.append(text[done:])
    offsets += range(done, len(text) + 1)
    has_spaces = bool(tokens)
    for kind, start, end, clean in scan("".join(pieces)):
        start, end = offsets[start], offsets[end]
        tokens.append((kind, start, end, text[start:end] if kind == "url" else clean))
    if has_spaces:
        tokens.sort(key=lambda token: token[1])
    return tokens
