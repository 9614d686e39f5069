"""What stands on either side of a word, as the ranker sees it."""

from collections.abc import Sequence

from unslang.casing import LOWER, MIXED, NOT_A_WORD, UPPER, lower, shape_of
from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.drafts import ELSEWHERE, POST_EDGE, Neighbour, Use
from unslang.pack import ngrams
from unslang.pack.pack import Pack
from unslang_filters import WORD_KINDS, Token, tokenize

_REACH = 200
"""Characters. Looking no further keeps a long post's cost linear."""

_FirstAndLast = tuple[Neighbour, Neighbour]


class Neighbours(Cache[_FirstAndLast]):
    """By chunk."""

    def __init__(self, evidence: EvidenceCache, pack: Pack | None) -> None:
        super().__init__()
        self._pack, self._tokenized = pack, evidence.tokenized

    def within(self, tokens: Sequence[Token], place: int) -> tuple[Neighbour, Neighbour]:
        """Those of a token that are in its own chunk."""
        return (
            self._of_token(tokens[place - 1])[-1] if place else ELSEWHERE,
            self._of_token(tokens[place + 1])[0] if place + 1 < len(tokens) else ELSEWHERE,
        )

    def find(self, use: Use) -> None:
        """Give a use those in other chunks. Many uses are settled without."""
        post, text = use.post, use.post.text
        if post.shape is None:
            post.shape = LOWER if text.islower() else UPPER if text.isupper() else MIXED
        if use.left == ELSEWHERE:
            chunks = text[use.start - _REACH if use.start > _REACH else 0 : use.start].rsplit(None, 1)
            use.left = self[chunks[-1]][-1] if chunks else POST_EDGE
        if use.right == ELSEWHERE:
            chunks = text[use.end : use.end + _REACH].split(None, 1)
            use.right, last = self[chunks[0]] if chunks else (POST_EDGE, POST_EDGE)
            use.closes = use.right.shape != NOT_A_WORD and (len(chunks) == 1 or last.row in ngrams.CLOSERS)

    def __missing__(self, chunk: str) -> _FirstAndLast:
        tokens = self._tokenized.get(chunk) or tokenize(chunk)
        ends = self._of_token(tokens[0])
        if len(tokens) > 1:
            ends = (ends[0], self._of_token(tokens[-1])[-1])
        self[chunk] = ends
        self.size += 2 * ENTRY_SIZE + 2 * len(chunk)
        return ends

    def _of_token(self, token: Token) -> _FirstAndLast:
        kind, _, _, clean = token
        pack = self._pack
        if pack is None or kind not in WORD_KINDS:
            neighbour = Neighbour(ngrams.marker(kind, clean), NOT_A_WORD)
            return neighbour, neighbour
        key = lower(clean)
        shape = LOWER if key == clean else shape_of(clean)
        if (form := pack.forms.get(key)) and (reading := form.usual_reading):
            # A short form is better context as the words that it stands for.
            rows = [ngrams.pair_row(pack.table.row(word)) for word in reading.lower().split(" ")]
            return Neighbour(rows[0], shape), Neighbour(rows[-1], shape)
        neighbour = Neighbour(ngrams.pair_row(pack.table.row(key)), shape)
        return neighbour, neighbour
