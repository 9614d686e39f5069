"""A post on its way through the steps."""

from collections.abc import Sequence

from msgspec import Struct

from unslang.casing import LOWER, NOT_A_WORD, TITLE, UPPER
from unslang.edits import Edit, Entity
from unslang.engine.guesses import Suspect
from unslang.engine.words import Candidate, Word
from unslang.pack import ngrams
from unslang.pack.manifest import Manifest
from unslang_filters import WORD_KINDS


class Draft(Struct, gc=False):
    """A post, and all that reading it found without weighing any context."""

    place: int
    """In its batch."""
    text: str
    lang: str
    manifest: Manifest
    words: int
    nonstandard: int = 0
    edits: list[Edit] = []
    entities: list[Entity] = []
    unknown: list[tuple[int, int, str]] = []
    """Words that nothing could replace, each after its start and end."""
    shape: int | None = None
    """`LOWER`, `UPPER` or `MIXED`, once a use has needed it."""
    suspects: list[Suspect] | None = None
    """Words that may be in disguise."""
    searches: int = 0
    """The bits of `Search`."""
    twin: str | None = None
    """Another language that the post may as well be in, and whose pack must agree to each edit."""


class Neighbour(Struct, frozen=True, gc=False):
    """A token as context: its row in the pack's word table, and its letter case."""

    row: int
    shape: int


POST_EDGE = Neighbour(ngrams.EDGE, NOT_A_WORD)
ANYWHERE = Neighbour(ngrams.UNKNOWN, LOWER)
"""For a word that is being looked up, not used."""
ELSEWHERE = Neighbour(-1, NOT_A_WORD)
"""In another chunk, and not yet looked for."""


INFORMAL = 1 << 24
"""In a window, this is added to the id of a short form or a slang word. No sum of ids reaches it."""


class Use(Struct, gc=False):
    """One use of a word that only its context can decide."""

    post: Draft
    start: int
    end: int
    kind: str
    """The token's, or `phrase`."""
    word: Word
    shape: int
    left: Neighbour = ELSEWHERE
    right: Neighbour = ELSEWHERE
    closes: bool = False
    """Whether a clause ends after the right neighbour."""
    window: list[int] | None = None
    """For the context model. None for a word that is being looked up."""
    candidates: Sequence[Candidate] = ()
    confidences: Sequence[float] = ()

    @property
    def is_word(self) -> bool:
        """Rather than a phrase, or a number or code that is also a short form."""
        return self.kind in WORD_KINDS

    @property
    def opens_sentence(self) -> bool:
        return self.left.row in ngrams.OPENERS

    @property
    def amid_capitals(self) -> bool:
        shapes = (self.left.shape, self.right.shape)
        return LOWER not in shapes and TITLE not in shapes and (UPPER in shapes or self.post.shape == UPPER)


Choice = tuple[Use, Edit | Entity | None]
"""What became of a use. None leaves it as it is."""
