"""A use of a word that only its post can decide."""

from collections.abc import Sequence

from msgspec import Struct

from unslang import ngrams
from unslang.casing import LOWER, TITLE, UPPER
from unslang.edits import Result
from unslang.features import Candidate
from unslang.reading.neighbours import Neighbour
from unslang.words import Word

_OPENERS = (ngrams.EDGE, ngrams.STOP, ngrams.MENTION)


class Site(Struct, gc=False):
    """One use of a word that may be replaced."""

    result: Result
    start: int
    end: int
    kind: str
    word: Word
    shape: int
    left: Neighbour
    right: Neighbour
    closes: bool = False
    """Whether a clause ends after the right neighbour."""
    post_case: int = 0
    post_oov: int = 0
    """The share of the post's words that are out of vocabulary, in percent."""
    candidates: Sequence[Candidate] = ()
    confidences: Sequence[float] = ()
    slot: int = -1
    """Its place in `result.unknown`, if it is there."""

    @property
    def opens_sentence(self) -> bool:
        return self.left[0] in _OPENERS

    @property
    def amid_capitals(self) -> bool:
        neighbours = (self.left[1], self.right[1])
        return (
            LOWER not in neighbours
            and TITLE not in neighbours
            and (UPPER in neighbours or self.result.text.isupper())
        )
