"""A plan: what a post that holds some chunk needs done there. Offsets are within the chunk."""

from msgspec import Struct

from unslang.engine.chunks.phrases import Phrases
from unslang.engine.drafts import ELSEWHERE, Neighbour
from unslang.engine.guesses import Disguise
from unslang.engine.words import Word


class Step(Struct, frozen=True, gc=False):
    start: int
    end: int


class NoteEntity(Step, frozen=True):
    kind: str
    words: tuple[str, ...] | None = None


class MakeEdit(Step, frozen=True):
    """Replace a sure short form, undo an escape, or strip a mark."""

    to: str
    rule: str
    confidence: float = 1.0
    yields_to_phrases: bool = False


class WeighWord(Step, frozen=True):
    """Leave a word for its context to decide."""

    kind: str
    word: Word
    shape: int
    left: Neighbour = ELSEWHERE
    right: Neighbour = ELSEWHERE


class ReportUnknown(Step, frozen=True):
    key: str


class TryPhrases(Step, frozen=True):
    phrases: Phrases


class Unmask(Step, frozen=True):
    """Leave what may be a word in disguise for its context to decide."""

    disguise: Disguise


class SearchPost(Step, frozen=True):
    """The chunk may be part of something longer."""

    searches: int


class CheckLettering(Step, frozen=True):
    """Skip the word's other steps if its neighbours show that its letters are no disguise."""

    is_lone_letter: bool


class Plan(Struct, frozen=True, gc=False):
    steps: tuple[Step, ...]
    nonstandard: int = 0
    """How many of the chunk's words are not standard."""
