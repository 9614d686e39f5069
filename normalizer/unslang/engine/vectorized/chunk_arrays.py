"""Where the chunks of a batch lie, and which are links (mentions, hashtags and URLs) or may be words."""

import string
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from unslang_filters.common import (
    CLOSERS,
    COMMON_ENTITIES,
    LONE_CLOSER,
    OPENERS,
    SHORTEST_MARKED_WORD,
    CommonEntity,
)

Places = NDArray[np.intp]
Flags = NDArray[np.bool_]
Codes = NDArray[np.uint8]

KEY_BYTES = 16
LONGEST_LINK = 48

_SPACE, _OTHER = ord(" "), 0x7F
_MOST_CLOSERS = 4
_LINK_BODY = 32
_KEY_MASKS = (np.tri(KEY_BYTES + 1, KEY_BYTES, -1, np.uint8) * np.uint8(0xFF)).view(np.uint64)
"""By a word's length."""
_FOLDED = bytes(_SPACE if chr(code).isspace() else code or _OTHER for code in bytes(range(256)).lower())
"""For `bytes.translate`. It leaves no zero, since zeros pad a key."""
_IS_SPACE = np.strings.isspace(np.arange(ord("\N{IDEOGRAPHIC SPACE}") + 2, dtype=np.uint32).view("U1"))
"""By code point, up to one past the last space."""


@cache
def _members(characters: str) -> Flags:
    return np.array([chr(code) in characters for code in range(128)])


_IS_CLOSER, _IS_OPENER, _IS_LETTER = map(_members, (CLOSERS, OPENERS, string.ascii_lowercase))


class ChunkArrays:
    """The posts as one text. A chunk's core is what it has before a colon or a run of closing marks."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = " ".join(["", *texts, " " * LONGEST_LINK])
        self._codes = _codes_of(self._text)
        spaces = self._codes == _SPACE
        self.starts, self.ends = (np.flatnonzero(spaces[1:] != spaces[:-1]) + 1).reshape(-1, 2).T.copy()
        self.post_starts = np.cumsum([1, *[len(text) + 1 for text in texts]])
        self.bounds = self.starts.searchsorted(self.post_starts)
        """The number of each post's first chunk, and then the number of chunks."""
        self._heads = self._codes.take(self.starts)
        self.opened: Flags = _IS_OPENER.take(self._heads)
        self.core_ends = self._core_ends()

    def slices(self, starts: Places, ends: Places) -> list[str]:
        text = self._text
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def word_keys(self) -> NDArray[np.uint64]:
        """For each chunk, the bytes of its core in lower case, or zeros if that is no short word."""
        starts = self.starts + self.opened
        lengths = self.core_ends - starts
        long_enough = (lengths >= SHORTEST_MARKED_WORD) | (self.ends - self.starts == 1)
        lengths *= long_enough & (lengths <= KEY_BYTES) & _IS_LETTER.take(self._codes.take(starts))
        keys: NDArray[np.uint64] = self._windows(starts, KEY_BYTES).view(np.uint64)
        keys &= _KEY_MASKS.take(lengths, axis=0)
        return keys

    def links(self) -> list[tuple[str, Places]]:
        """For each of the filters' common entities, its kind and the chunks whose core it is."""
        return [(entity.kind, self._spelled(entity)) for entity in COMMON_ENTITIES]

    def _core_ends(self) -> Places:
        last = self._codes.take(self.ends - 1)
        ends: Places = self.ends - (last == ord(LONE_CLOSER))
        closed = np.flatnonzero(_IS_CLOSER.take(last))
        for _ in range(_MOST_CLOSERS):
            ends[closed] -= 1
            closed = closed[_IS_CLOSER.take(self._codes.take(ends[closed] - 1))]
        return ends

    def _spelled(self, entity: CommonEntity) -> Places:
        prefix = entity.prefix
        found = np.flatnonzero(self._heads == ord(prefix[0]))
        beginnings = self._windows(self.starts[found], len(prefix)).view(f"S{len(prefix)}").ravel()
        found = found[beginnings == prefix.encode()]
        starts = self.starts[found] + len(prefix)
        begins = _members(entity.first).take(self._codes.take(starts))
        lengths = _members(entity.rest).take(self._windows(starts, _LINK_BODY)).argmin(axis=1)
        whole: Places = found[begins & (lengths > 0) & (starts + lengths == self.core_ends[found])]
        return whole

    def _windows(self, starts: Places, width: int) -> Codes:
        """A row of `width` codes from each start. Each row is one item, which NumPy copies fastest."""
        rows = np.ndarray(len(self._codes) - width, f"V{width}", self._codes.data, strides=(1,))
        windows: Codes = rows[starts].view(np.uint8).reshape(-1, width)
        return windows


def _codes_of(text: str) -> Codes:
    """A byte for each code point: ASCII in lower case, one kind of space, and `_OTHER` for the rest."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    codes = points.astype(np.uint8)
    wide = np.flatnonzero(points > _OTHER)
    codes[wide] = np.where(_IS_SPACE.take(points[wide], mode="clip"), _SPACE, _OTHER)
    return np.frombuffer(codes.tobytes().translate(_FOLDED), np.uint8)
