"""Layer 2: UTF-8 read in another encoding (`cafÃ©`), or written out byte by byte (`caf\\xc3\\xa9`)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from unslang_filters.patterns import Deferred
from unslang_filters.substitutions import Substitution


def _read_as(first: int, last: int, *encodings: str) -> str:
    """A character class of those bytes in those encodings. White space ends a chunk, so it is left out."""
    read = {each for name in encodings for each in bytes(range(first, last + 1)).decode(name, "ignore")}
    return f"[{''.join(sorted(each for each in read if not each.isspace()))}]"


_FOLLOWS = _read_as(0x80, 0xBF, "cp1252", "latin-1")
_FOLLOWS_ON_A_MAC = _read_as(0x80, 0xBF, "mac-roman")
# This only spares ftfy the texts that can't be garbled. Whether one is, ftfy decides.
_GARBLED = Deferred(
    f"(?:[Â-ß]{_FOLLOWS}|[à-ï]{_FOLLOWS}{{2}}|ð{_FOLLOWS}{{3}}){{1,200}}+"
    f"|(?:[√¬]{_FOLLOWS_ON_A_MAC}|‚{_FOLLOWS_ON_A_MAC}{{2}}|\uf8ffü{_FOLLOWS_ON_A_MAC}{{2}}){{1,200}}+"
    # Someone who writes about an escape sets it apart. Only one that a word holds on to is damage.
    r"|(?<=[a-zA-Z])(?<!\\x[0-9a-f][a-f])(?:\\x[89a-f][0-9a-f]){2,200}+"
    r"|(?<=[a-zA-Z])(?:\\u2019|\\u0027|\\x27|\\x92|\x92|\\{1,3}')(?=[a-zA-Z])"
)
_ends_a_shout = re.compile("[A-Z][Â-ß][…”’»›®™©°²³—–]").fullmatch
"""`IRMÃ…` and `NESTLÉ®` are valid UTF-8 by chance."""

may_be_garbled = re.compile("[Â-ð√¬‚\uf8ff][^\0-\x7f]|[\\\\\x92]").search


def garbled(text: str) -> Iterator[Substitution]:
    for match in _GARBLED.compiled.finditer(text):
        start, end = match.span()
        before, after = text[max(start - 1, 0) : start], text[end : end + 1]
        if not _ends_a_shout(before + match[0]) or after.isalpha():
            before, after = (each if each.isascii() and each.isalpha() else "" for each in (before, after))
            for first, last, meaning in _repairs(before, match[0], after):
                yield start + first, start + last, meaning


@lru_cache(maxsize=1024)
def _repairs(before: str, run: str, after: str) -> list[Substitution]:
    """The letters on either side help ftfy to judge."""
    if run.startswith(("\\x8", "\\xc", "\\xd", "\\xe", "\\xf")):
        meant, width = bytes.fromhex(run.replace("\\x", "")).decode(errors="ignore"), len("\\x00")
    elif run[0] in "\\\x92":
        return [(0, len(run), "'")]
    else:
        import ftfy  # Deferred: few streams need it, and it takes longer to import than this package.

        meant, width = ftfy.fix_encoding(before + run + after).removeprefix(before).removesuffix(after), 1
        if len(meant) == 1:
            return [(0, len(run), meant)]  # However many times it was garbled.
    ends = list(accumulate(width * len(each.encode(errors="replace")) for each in meant))
    is_whole = ends[-1:] == [len(run)]
    return list(zip([0, *ends], ends, meant, strict=False)) if is_whole else []
