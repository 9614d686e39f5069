"""Layer 2: HTML escapes, which are undone everywhere but inside URLs."""

import html
import html.entities
import re
from collections.abc import Iterator
from functools import lru_cache

from unslang_filters.lettering import scan_lettered
from unslang_filters.mojibake import garbled, may_be_garbled
from unslang_filters.scanner import scan
from unslang_filters.substitutions import Substitution, scan_substituted
from unslang_filters.tokens import Token

# The semicolon is required: `html.unescape` alone would turn `&region=eu` into `®ion=eu`.
_ESCAPE = re.compile("&(?:[a-zA-Z][a-zA-Z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_ENDS_A_URL = "“”‘’…"


@lru_cache(maxsize=4096)
def _meaning(escape: str) -> str | None:
    meaning = html.entities.html5.get(escape[1:]) if escape[1] != "#" else html.unescape(escape)
    is_real = meaning is not None and len(meaning) == 1 and meaning != "\N{REPLACEMENT CHARACTER}"
    return meaning if is_real else None


def _url_mask(text: str) -> bytearray:
    mask = bytearray(len(text))
    for kind, start, end, _ in scan(text):
        if kind == "url":
            mask[start:end] = b"\1" * (end - start)
    return mask


def _escapes(text: str) -> Iterator[Substitution]:
    """Yields each escape's span and character, but for those that would cut a URL short (`?a=1&copy;b=2`)."""
    in_url = None
    may_hold_url = "/" in text or "?" in text
    for match in _ESCAPE.finditer(text):
        meaning = _meaning(match[0])
        if meaning is None:
            continue
        start, end = match.span()
        if may_hold_url and not (meaning.isascii() or meaning.isspace() or meaning in _ENDS_A_URL):
            in_url = in_url or _url_mask(text)
            if in_url[start]:
                continue
        yield start, end, meaning


def scan_escaped(text: str) -> list[Token]:
    """Undoes HTML escapes, then mojibake, then lettering: a text gets them in the reverse order."""
    return scan_substituted(text, _escapes(text), scan_garbled)


def scan_garbled(text: str) -> list[Token]:
    return (
        scan_substituted(text, garbled(text), scan_lettered) if may_be_garbled(text) else scan_lettered(text)
    )
