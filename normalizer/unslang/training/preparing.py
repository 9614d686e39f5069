"""Works out ahead of time what the engine makes of each common word that a shipped pack may replace.

Run `python -m unslang.training.preparing` after changing a shipped pack, or how words are classified or
described. A test fails until then.
"""

from collections.abc import Sequence

import msgspec

from unslang.engine.candidates import worth_ranking
from unslang.engine.classifier import Classifier
from unslang.engine.dictionary_view import DictionaryView
from unslang.engine.words import Word
from unslang.pack.pack import Pack
from unslang.pack.storage import save_prepared, shipped_languages, shipped_pack

_MOST_WORDS = 36_000
"""These take 5 MB in English. A rarer word comes less than once in a million posts."""


def common_words(pack: Pack) -> list[str]:
    """Those that are not plainly standard, commonest first."""
    table = pack.table
    keys = {word for word, standing in zip(table.words, table.standing, strict=True) if not standing}
    # What a compound or a word with a clitic is depends on the operator's decisions on its parts.
    clitics = pack.manifest.conventions.clitics
    whole = [key for key in sorted(keys | pack.forms.keys()) if "-" not in key and not key.endswith(clitics)]

    def frequency(key: str) -> int:
        row = table.row(key)
        return max(table.frequency[row], table.post_frequency[row])

    return sorted(whole, key=frequency, reverse=True)[:_MOST_WORDS]


def prepare(pack: Pack, keys: Sequence[str]) -> dict[str, bytes]:
    classifier = Classifier(pack, DictionaryView())
    words: list[Word] = [*map(classifier.classify, keys)]
    found = worth_ranking(pack, classifier.generator, [word.key for word in words if word.replaceable])
    for word in words:
        word.candidates = found.get(word.key)
    return {word.key: msgspec.msgpack.encode(word) for word in words}


if __name__ == "__main__":
    for lang in shipped_languages():
        shipped = shipped_pack(lang)
        save_prepared(lang, prepare(shipped, common_words(shipped)))
