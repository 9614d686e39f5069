"""What a disguised or damaged word may be, before its context is weighed."""

from enum import IntFlag, auto

from msgspec import Struct

Traits = dict[str, int]
"""What speaks for or against a guess, by name: a count, a truth, or a frequency in the word table's steps."""


class Guess(Struct, frozen=True, gc=False):
    to: str
    """In the letter case of what is written."""
    kind: str
    """Of disguise. Each has its own weights."""
    traits: Traits
    odds: int
    """That this is meant, rather than what is written: the weighted sum of its traits."""


class Disguise(Struct, frozen=True, gc=False):
    """A span that looks like a word in disguise."""

    guesses: tuple[Guess, ...]
    rivals: tuple[str, ...] = ()
    """What it is if no guess is right: words, or the context model's tokens for classes of words."""
    key: str = ""
    """What `unknown` lists if no guess is taken. Empty for what may well be a name or a code."""
    shields: bool = False
    """Whether its pieces must not be read as words, even if no guess is taken."""
    yields: bool = False
    """Whether an edit of the ranker's comes first."""


Suspect = tuple[int, int, Disguise]
"""With its start and end."""


class Search(IntFlag):
    """What spans chunks is looked for only in a post where some chunk gives reason to."""

    CODE = auto()
    SPACED_LETTERS = auto()
    BROKEN_CONTRACTION = auto()
