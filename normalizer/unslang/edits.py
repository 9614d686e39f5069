"""What normalizing a post gives. Offsets count code points of the text as it came."""

from collections.abc import Iterable
from html import escape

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

    def _repr_html_(self) -> str:
        """How Jupyter shows it: the post with each edit marked, and its rule in a tooltip."""
        pieces, position = [], 0
        for edit in self.edits:
            pieces += [
                escape(self.text[position : edit.start]),
                f'<span title="{escape(edit.rule)}, {edit.confidence:.2f}">',
                f'<del style="background:#f004">{escape(self.text[edit.start : edit.end])}</del>',
                f'<ins style="background:#0c04">{escape(edit.to)}</ins></span>',
            ]
            position = edit.end
        post = "".join(pieces) + escape(self.text[position:])
        note = f"{self.lang}; unknown: {', '.join(self.unknown)}" if self.unknown else self.lang
        # MathJax passes over `pre`; elsewhere it would typeset what lies between two cashtags.
        markup = f'<pre dir="auto" style="white-space:pre-wrap">{post}</pre><pre>{escape(note)}</pre>'
        return markup.encode(errors="replace").decode()  # Half an emoji can't be sent to the browser.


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
