"""Patterns that are compiled when first used, since most runs never need them and each takes milliseconds."""

import re
from functools import cached_property


class Deferred:
    def __init__(self, pattern: str, flags: int = 0) -> None:
        self._pattern, self._flags = pattern, flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self._pattern, self._flags)
