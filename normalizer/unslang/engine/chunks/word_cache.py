"""Remembers what the classifier said of each word, and spares it the plain ones."""

from collections.abc import Sequence
from itertools import repeat

from unslang.engine.chunks.cache import ENTRY_SIZE, Cache, Meter
from unslang.engine.classifier import Classifier
from unslang.engine.words import STANDARD, Word

_PLAIN = Word("", STANDARD)
"""Any standard word that no list or decision mentions. Those are not worth a place in the cache."""


class WordCache(Cache[Word]):
    """By key."""

    __slots__ = ("_plain", "_rows", "classifier")

    def __init__(self, meter: Meter, classifier: Classifier) -> None:
        super().__init__(meter)
        self.classifier = classifier
        pack = classifier.pack
        self._rows = pack.table.ids if pack and not classifier.ranks_every_word else {}
        self._plain = pack.unlisted_standing if pack else bytes(1)

    def not_plain(self, keys: Sequence[str]) -> list[int]:
        """The places of all keys but the standard words that no list or decision mentions."""
        # Look-ups that miss the processor's cache overlap when nothing comes between them.
        rows = [*map(self._rows.get, keys, repeat(0))]
        plain, decisions = self._plain, self.classifier.decisions
        return [place for place, row in enumerate(rows) if not plain[row] or keys[place] in decisions]

    def __missing__(self, key: str) -> Word:
        if self._plain[self._rows.get(key, 0)] and key not in self.classifier.decisions:
            return _PLAIN
        word = self[key] = self.classifier.classify(key)
        self.meter.size += ENTRY_SIZE + 2 * len(key)
        return word
