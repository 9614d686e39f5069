"""A pack's forms, each left as JSON until it is asked for. That takes a third of the memory."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import msgspec

from unslang.pack.lexicon import Form

_REMEMBERED = 1024
_decode = msgspec.json.Decoder(Form).decode


class PackedForms(Mapping[str, Form]):
    def __init__(self, document: bytes) -> None:
        self._document = document
        packed = self._packed = msgspec.json.decode(document, type=dict[str, msgspec.Raw])
        self._form = lru_cache(_REMEMBERED)(lambda key: _decode(packed[key]))

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedForms, (self._document,)

    def __getitem__(self, key: str) -> Form:
        return self._form(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)

    # A mapping's own ways of doing these raise and catch an error for each word that is not here.
    def __contains__(self, key: object) -> bool:
        return key in self._packed

    def get(self, key: str, default: Any = None) -> Any:
        return self._form(key) if key in self._packed else default

    def items(self) -> Any:
        return zip(self._packed, map(_decode, self._packed.values()), strict=True)
