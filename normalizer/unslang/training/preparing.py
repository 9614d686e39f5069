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


def common_words(pack: Pack) -> list[str]:
    """The forms, and the words of the pack's posts that are not standard."""
    table, clitics = pack.table, pack.manifest.conventions.clitics
    rows = zip(table.words, table.standing, table.post_frequency, strict=True)
    keys = {word for word, standing, in_posts in rows if in_posts and not standing} | {*pack.forms}
    # What a compound or a word with a clitic is depends on the operator's decisions on its parts.
    return [key for key in sorted(keys) if "-" not in key and not key.endswith(clitics)]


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
