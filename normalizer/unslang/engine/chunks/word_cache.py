"""Remembers what the classifier said of each word, and spares it the plain ones."""

from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.engine.classifier import Classifier
from unslang.engine.words import STANDARD, Word

_PLAIN = Word("", STANDARD)
"""Any standard word that no list or decision mentions. Those are not worth a place in the cache."""


class WordCache(Cache[Word]):
    """By key."""

    def __init__(self, classifier: Classifier) -> None:
        super().__init__()
        self._classifier = classifier
        self._pack = None if classifier.ranks_every_word else classifier.pack
        self._has_decisions = bool(classifier.decisions)

    def __missing__(self, key: str) -> Word:
        pack = self._pack
        is_plain = pack and key not in pack.forms and pack.table.standing[pack.table.row(key)]
        if is_plain and not (self._has_decisions and key in self._classifier.decisions):
            return _PLAIN
        word = self[key] = self._classifier.classify(key)
        self.size += ENTRY_SIZE * (1 + 2 * len(word.candidates or ())) + 2 * len(key)
        return word
