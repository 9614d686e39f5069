"""What stands on either side of a word, as the ranker sees it."""

from collections.abc import Sequence

from unslang import ngrams
from unslang.casing import LOWER, NOT_A_WORD, lower, shape_of
from unslang.features import context_row
from unslang.pack import Pack
from unslang.reading.memory import ENTRY_SIZE, Cache, Meter
from unslang_filters import WORD_KINDS, Token, tokenize

Neighbour = tuple[int, int]
"""A token as context: its row in the word table, and its shape."""
POST_EDGE: Neighbour = (ngrams.EDGE, NOT_A_WORD)
ANYWHERE: Neighbour = (ngrams.UNKNOWN, LOWER)
UNSEEN: Neighbour = (-1, NOT_A_WORD)
"""In another chunk, and not yet looked for."""

_REACH = 200
"""Characters. Looking no further keeps a long post's cost linear."""

_Edges = tuple[Neighbour, Neighbour]


class Neighbours(Cache[_Edges]):
    """Each chunk as the neighbour of what is before it, and of what is after."""

    __slots__ = ("_pack",)

    def __init__(self, meter: Meter, pack: Pack | None) -> None:
        super().__init__(meter)
        self._pack = pack

    def before(self, text: str, start: int) -> Neighbour:
        chunks = text[start - _REACH if start > _REACH else 0 : start].rsplit(None, 1)
        return self[chunks[-1]][1] if chunks else POST_EDGE

    def after(self, text: str, end: int) -> tuple[Neighbour, bool]:
        """With whether a clause ends after it."""
        chunks = text[end : end + _REACH].split(None, 1)
        if not chunks:
            return POST_EDGE, False
        first, last = self[chunks[0]]
        return first, first[1] != NOT_A_WORD and (len(chunks) == 1 or last[0] in ngrams.CLOSERS)

    def within(self, tokens: Sequence[Token], place: int) -> tuple[Neighbour, Neighbour]:
        """Those of a token that are in its own chunk."""
        return (
            self._of_token(tokens[place - 1])[1] if place else UNSEEN,
            self._of_token(tokens[place + 1])[0] if place + 1 < len(tokens) else UNSEEN,
        )

    def __missing__(self, chunk: str) -> _Edges:
        tokens = tokenize(chunk)
        edges = self._of_token(tokens[0])
        if len(tokens) > 1:
            edges = (edges[0], self._of_token(tokens[-1])[1])
        self[chunk] = edges
        self.meter.size += 2 * ENTRY_SIZE + 2 * len(chunk)
        return edges

    def _of_token(self, token: Token) -> _Edges:
        kind, _, _, clean = token
        pack = self._pack
        if pack is None or kind not in WORD_KINDS:
            neighbour = (ngrams.marker(kind, clean), NOT_A_WORD)
            return neighbour, neighbour
        key = lower(clean)
        shape = LOWER if key == clean else shape_of(clean)
        if (form := pack.forms.get(key)) and (reading := form.usual_reading):
            # A short form is better context as the words that it stands for.
            words = reading.lower().split(" ")
            return (context_row(pack, words[0]), shape), (context_row(pack, words[-1]), shape)
        neighbour = (context_row(pack, key), shape)
        return neighbour, neighbour
