"""The tokens around a word, as the context model sees them."""

from itertools import chain

from unslang.casing import lower, shape_of
from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.engine.chunks.evidence import EvidenceCache
from unslang.engine.drafts import INFORMAL
from unslang.pack.context import NEW, REACH, ContextModel, sign_token, spelled_out
from unslang.pack.pack import Pack
from unslang_filters import WORD_KINDS, tokenize

_CHARACTERS = 160
"""Looking no further keeps a long post's cost linear."""
_INFORMAL_LABELS = ("fix", "slang", "acronym")
_EDGES = [0] * REACH


class Windows(Cache[tuple[int, ...]]):
    """Each chunk's ids."""

    __slots__ = ("_model", "_pack", "_tokenized")

    def __init__(self, evidence: EvidenceCache, pack: Pack, model: ContextModel) -> None:
        super().__init__()
        self._pack, self._model, self._tokenized = pack, model, evidence.tokenized

    def around(self, text: str, start: int, end: int) -> list[int]:
        """The left side's ids and then the right's, each with the nearest first."""
        before = text[start - _CHARACTERS if start > _CHARACTERS else 0 : start].rsplit(None, REACH)[-REACH:]
        after = text[end : end + _CHARACTERS].split(None, REACH)[:REACH]
        left = [*_EDGES, *chain.from_iterable(map(self.__getitem__, before))]
        right = [*chain.from_iterable(map(self.__getitem__, after)), *_EDGES]
        return left[: -REACH - 1 : -1] + right[:REACH]

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        model, table = self._model, self._pack.table
        ids = []
        for kind, _, _, clean in self._tokenized.get(chunk) or tokenize(chunk):
            if kind not in WORD_KINDS:
                if kind != "space":
                    ids.append(model.ids.get(sign_token(kind, clean)) or model.ids[NEW])
            elif form := self._pack.forms.get(key := lower(clean)):
                ids += [model.id_of(word, table) for word in spelled_out(key, shape_of(clean), form)]
                is_informal = form.label in _INFORMAL_LABELS or (form.label == "maybe" and key not in table)
                if is_informal and (key == clean or not key.isalpha()) and not key.isdigit():
                    ids[-1] += INFORMAL
            else:
                ids.append(model.id_of(key, table))
        found = self[chunk] = tuple(ids)
        self.size += ENTRY_SIZE + 2 * len(chunk)
        return found
