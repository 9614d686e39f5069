"""Replaces the lone surrogates of a message, for readers of records that insist on valid Unicode."""

import re

from msgspec import Raw

from unslang_worker.pipeline.posts import Deletion, Post

_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)
"""In JSON: an escaped backslash, a pair of surrogates, or a lone one."""


def replace_surrogates(item: Post | Deletion) -> None:
    """Each becomes one U+FFFD, so no offset changes."""
    item.id = _SURROGATE.sub(_REPLACEMENT, item.id)
    if type(item) is Post:
        item.text = _SURROGATE.sub(_REPLACEMENT, item.text)
    if item.source is not None:
        item.source = Raw(
            _ESCAPES.sub(lambda found: rb"\ufffd" if found[1] else found[0], bytes(item.source))
        )
