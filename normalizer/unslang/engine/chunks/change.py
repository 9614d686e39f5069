"""What a change of the dictionary may touch in one language's caches."""

from collections.abc import Collection

from unslang.engine.chunks.phrases import by_first_token
from unslang_filters import tokenize

_MOST_KEYS = 20
"""Each takes a search through the caches. For more, it is cheaper to start again."""


class Change:
    def __init__(self, keys: Collection[str]) -> None:
        self.is_small = len(keys) <= _MOST_KEYS
        self.has_phrases = not self.is_small or bool(by_first_token(keys, {}))
        few = keys if self.is_small else ()
        self.texts = {*few, *(token[3] for key in few for token in tokenize(key)[:1])}
        """A word or chunk that a small change touches has one of these in it, as `zorp's` has `zorp`."""
