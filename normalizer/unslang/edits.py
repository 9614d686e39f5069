"""What normalizing a post gives. Offsets count code points of the text as it came."""

from collections.abc import Iterable

from msgspec import Struct


class Edit(Struct, frozen=True, gc=False):
    """`text[start:end]` becomes `to`."""

    start: int
    end: int
    to: str
    rule: str
    confidence: float


class Entity(Struct, frozen=True, gc=False, omit_defaults=True):
    """A span that is not a word to fix. A hashtag also has `words`, its split form."""

    kind: str
    start: int
    end: int
    words: tuple[str, ...] | None = None


class Result(Struct, gc=False):
    """One normalized post. `edits` are in order, never overlap, and replay to `normalized`."""

    text: str
    normalized: str
    lang: str
    edits: list[Edit]
    entities: list[Entity]
    unknown: list[str]
    words: int
    oov: int
    pack: str
    dictionary: int


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Replay ordered, non-overlapping edits on `text`."""
    pieces = []
    position = 0
    for edit in edits:
        pieces.append(text[position : edit.start])
        pieces.append(edit.to)
        position = edit.end
    pieces.append(text[position:])
    return "".join(pieces)
