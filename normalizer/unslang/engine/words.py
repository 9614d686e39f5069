"""What is known of a word apart from any post."""

from enum import Enum

from msgspec import Struct

from unslang.explanation import Suggestion


class Status(Enum):
    STANDARD = 0
    NAME = 1
    TERM = 2
    ACCEPTED = 3
    """Slang or a foreign word, right as it stands."""
    UNKNOWN = 4


STANDARD, NAME, TERM, ACCEPTED, UNKNOWN = Status


class Candidate(Struct, array_like=True, frozen=True, gc=False):
    """A reading that the ranker weighs against the word as it is written."""

    to: str
    rule: str
    features: bytes
    """Those that no post changes: the word's and the candidate's."""
    rows: tuple[int, int, int]
    """For pair counts: the word, and the first and last words of `to`."""
    shape: int | None = None
    """Set if this is no spelling but a choice of letter case, for whichever spelling wins."""
    least_confidence: float = 0
    """Where a wrong edit would be worst, more than the threshold."""
    context_ids: tuple[int, ...] = ()
    """For the context model: the first and last words of what is written, and of `to`."""


class Word(Struct, array_like=True, omit_defaults=True, gc=False):
    """A folded word or phrase."""

    key: str
    status: Status
    replaceable: bool = False
    listed: bool = False
    """Whether it is worth ranking even where it is written like a name."""
    settled: Suggestion | None = None
    """A replacement that holds in any context, and so needs no ranking."""
    decided: bool = False
    """Whether `settled` is the operator's, which nothing overrules."""
    cased: bool = False
    """Whether the operator gave its letter case, so that `settled` is written just as it was given."""
    candidates: list[Candidate] | None = None
    """None until some use of the word needs them."""
