"""Remembers what the classifier said of each word, and spares it the plain ones."""

from unslang.engine.chunks.cache import ENTRY_SIZE, Cache, Meter
from unslang.engine.classifier import Classifier
from unslang.engine.words import STANDARD, Word

_PLAIN = Word("", STANDARD)
"""Any standard word that no list or decision mentions. Those are not worth a place in the cache."""


class WordCache(Cache[Word]):
    """By key."""

    def __init__(self, meter: Meter, classifier: Classifier) -> None:
        super().__init__(meter)
        self._classifier = classifier
        self._pack = None if classifier.ranks_every_word else classifier.pack

    def __missing__(self, key: str) -> Word:
        pack, classifier = self._pack, self._classifier
        is_standard = pack and pack.table.standing[pack.table.ids.get(key, 0)] and key not in pack.forms
        if is_standard and key not in classifier.decisions:
            return _PLAIN
        word = self[key] = classifier.classify(key)
        self.meter.size += ENTRY_SIZE + 2 * len(key)
        return word
