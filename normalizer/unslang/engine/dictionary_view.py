"""The operator's decisions that hold in one language."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, filterfalse

from unslang.dictionary import Decision, as_written

Entries = Mapping[str, Decision]


class DictionaryView:
    """It copies nothing, so a large dictionary costs its memory once, whatever the number of languages.

    `get` and `in` know only the decisions that hold for every use of their word.
    """

    def __init__(self, layers: Sequence[Entries] = ()) -> None:
        """An earlier layer overrules a later one."""
        self._layers = [layer for layer in layers if layer]

    def __bool__(self) -> bool:
        return bool(self._layers)

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self.get(key) is not None

    def of_any_kind(self, key: str) -> Decision | None:
        for layer in self._layers:
            if key in layer:
                return layer[key]
        return None

    def get(self, key: str) -> Decision | None:
        decision = self.of_any_kind(key) if self._layers else None
        return None if decision is None or decision.is_narrow else decision

    def for_this_case(self, key: str, written: str) -> Decision | None:
        """One that holds only for the word as it is written here."""
        decision = self.of_any_kind(key)
        if decision is None or decision.written is None or decision.action == "fallback":
            return None
        return decision if decision.written == as_written(written) else None

    def fallback(self, key: str, written: str) -> Decision | None:
        decision = self.of_any_kind(key)
        if decision is None or decision.action != "fallback":
            return None
        return decision if decision.written in (None, as_written(written)) else None

    def with_marks(self) -> Iterator[tuple[str, Decision]]:
        """Those whose keys may be several tokens, but for fallbacks."""
        for key in dict.fromkeys(filterfalse(str.isalnum, chain(*self._layers))):
            if (decision := self.of_any_kind(key)) and decision.action != "fallback":
                yield key, decision
