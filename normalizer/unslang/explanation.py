"""Why a post came out as it did."""

from typing import Literal

from msgspec import Struct

from unslang.edits import Result

WordClass = Literal["standard", "correct-oov", "ill-formed"]


class Suggestion(Struct, frozen=True):
    """A possible replacement for a word."""

    to: str
    rule: str
    confidence: float


class TokenReport(Struct, frozen=True):
    """One token, the filter layer (1 to 3) that settled it, and for a word its class and candidates."""

    start: int
    end: int
    text: str
    kind: str
    layer: int
    word_class: WordClass | None
    note: str
    candidates: list[Suggestion]


class Explanation(Struct, frozen=True):
    """A result, with a report on each token of the post."""

    result: Result
    tokens: list[TokenReport]
    reasons: dict[str, str] = {}
    """A sentence for each rule that made one of the edits."""


class ShortForm(Struct, frozen=True):
    """A replacement that a pack ships, and where it comes from: `learned` or `model-labelled`."""

    to: str
    origin: str
