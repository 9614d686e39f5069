"""The commonest chunks: a word or an entity in its usual form, with at most some punctuation around it.

The tokenizer and the normalizer's fast path both recognise them from these rules, without the scanner.
"""

import re
from string import ascii_letters, digits
from typing import NamedTuple

OPENERS, CLOSERS, LONE_CLOSER = '"(', ".,!?\"')", ":"
"""One opener before a word is no part of it, and nor is a run of closers, or the lone closer, after it."""
SHORTEST_MARKED_WORD = 2
"""With a mark beside it, one letter may be a face or an item of a list: `D:`, `(a)`."""

WORD = "[a-wyzA-WYZ][a-zA-Z]++"
"""`xD` is a face."""
is_bare_word = re.compile(f"[a-z]|{WORD}(?:['-][a-z]++)*+").fullmatch
"""Matches lower-case text that is one word in any letter case."""


class CommonEntity(NamedTuple):
    """A prefix, then one character of `first`, then any of `rest`."""

    kind: str
    prefix: str
    first: str
    rest: str


_IN_A_PATH = ascii_letters + digits
_IN_A_NAME = _IN_A_PATH + "_"
COMMON_ENTITIES = (
    CommonEntity("mention", "@", _IN_A_NAME, _IN_A_NAME),
    CommonEntity("hashtag", "#", ascii_letters, _IN_A_NAME),
    CommonEntity("url", "https://t.co/", _IN_A_PATH, _IN_A_PATH),
    CommonEntity("url", "http://t.co/", _IN_A_PATH, _IN_A_PATH),
)
