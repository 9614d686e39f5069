"""The context model: how much the eight tokens on each side of a gap favour each word that might fill it.

A word's *lift* is the logarithm of how much likelier it is in this gap than in any gap of the same kind of
text. It says nothing of how common the word is, so a rare word can be weighed against a common one.

Every weight and every layer's output is a small whole number. Their sums are exact in 32-bit floats, in any
order, so the matrix library is fast and yet no batch or machine changes a result.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from unslang.casing import LOWER
from unslang.pack.lexicon import Form, WordTable
from unslang.threads import one_thread

NEAR, REACH = 3, 8
"""On each side, the nearest tokens are seen in order, and all within reach as their mean."""
EDGE, NAME, LETTER, NEW, DIGIT = "<edge>", "<name>", "<letter>", "<new>", "<digit>"
"""The first tokens of every model. `EDGE` is 0, and fills a window beyond the ends of a post."""
MOST_HIDDEN, MOST_EXPECTED = 255, 1023
CONTEXT_ARRAYS = ("inputs", "outputs", "biases", "informality", "first", "first_bias", "second", "scales")
"""Four by token, three of the layers, and the scales that bring each layer's sums back to small numbers."""
_MOSTLY_A_NAME = 60

Floats = NDArray[np.float32]
Ids = NDArray[np.intp]


def sign_token(kind: str, clean: str) -> str:
    """What stands for a token that is not a word."""
    if kind == "special":
        return clean if clean[0] == "'" and clean[-1].isalpha() else "..." if ".." in clean else clean[-1]
    if kind == "number":
        return clean if len(clean) == 1 else "<year>" if len(clean) == 4 and clean[0] in "12" else "<number>"
    return f"<{kind}>"


def spelled_out(word: str, shape: int, form: Form | None) -> list[str]:
    """A sure short form is better context as the words that it stands for."""
    return form.sure_reading.split(" ") if form and form.sure_reading and shape == LOWER else [word]


def class_token(word: str, table: WordTable) -> str:
    """What stands for a word that is too rare for a token of its own: names are alike, and so are endings."""
    row = table.row(word)
    if len(word) == 1:
        return LETTER
    if table.title_share[row] + table.upper_share[row] >= _MOSTLY_A_NAME:
        return NAME
    return f"<{'rare' if row else 'new'} {word[-2:] if len(word) > 3 else ''}>"


@dataclass(frozen=True)
class ContextModel:
    tokens: Sequence[str]
    arrays: Mapping[str, NDArray[np.generic]]

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.tokens, range(len(self.tokens)), strict=True))

    @cached_property
    def _layers(self) -> list[Floats]:
        return [self.arrays[name].astype(np.float32) for name in ("first", "first_bias", "second", "scales")]

    def id_of(self, word: str, table: WordTable) -> int:
        return self.ids.get(word) or self.ids.get(class_token(word, table)) or self.ids[NEW]

    def ends_of(self, words: str, table: WordTable) -> tuple[int, int]:
        """The ids of a text's first and last words."""
        first = self.id_of(words.partition(" ")[0], table)
        return first, self.id_of(words.rpartition(" ")[2], table) if " " in words else first

    def expectations(self, windows: Ids) -> Floats:
        """What each window expects in its gap: from its left side alone, from its right, and from both.

        A window is two rows of `REACH` ids, the left side's and the right's, each with the nearest first.
        """
        first, first_bias, second, scales = self._layers
        seen = self.arrays["inputs"].take(windows.swapaxes(0, 1), 0)
        mean = np.add.reduce(seen, 2, np.int16, keepdims=True) >> 2
        sides = np.concatenate((seen[:, :, :NEAR], mean), 2, dtype=np.float32).reshape(2, len(windows), -1)
        hidden = np.empty((3, len(windows), len(first_bias)), np.float32)
        with one_thread():
            np.matmul(sides, first, out=hidden[:2])
            np.add(hidden[0], hidden[1], out=hidden[2])
            hidden += first_bias
            expected = _whole(hidden, scales[0], 0, MOST_HIDDEN).reshape(-1, len(second)) @ second
        return _whole(expected, scales[1], -MOST_EXPECTED, MOST_EXPECTED).reshape(3, len(windows), -1)

    def lifts(self, expected: Floats, ids: Ids) -> NDArray[np.int64]:
        """In quarter bits, for each expectation and the token beside it."""
        sums = np.vecdot(expected, self.arrays["outputs"].take(ids, 0).astype(np.float32))
        lifts = np.rint(sums * self._layers[-1][2]) + self.arrays["biases"].take(ids).astype(np.float32)
        whole: NDArray[np.int64] = lifts.astype(np.int64)
        return whole


def _whole(sums: Floats, scale: np.float32, lowest: int, highest: int) -> Floats:
    """Turns a layer's sums into its small whole numbers, in place."""
    sums *= scale
    np.floor(sums.clip(np.float32(lowest), np.float32(highest), out=sums), out=sums)
    return sums
