"""Layer 3: is this a standard word?"""

import re
import threading
from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from unslang_filters.characters import STRAIGHT_APOSTROPHES

# No dictionary has a longer word, and Hunspell's time grows faster than a word's length.
_LONGEST_WORD = 100
_TAG = re.compile("[a-z]{2,3}(?:[_-][A-Z]{2})?")
_PACKAGED_BY_REGION = ("de", "en", "pt")


class VocabularyError(Exception):
    """A live dictionary can't be opened. The message says what to install or mend."""


class Enchant:
    """Live dictionaries: Hunspell's by tag (`en_GB`), and word lists, a word a line, by path.

    One instance may be shared between threads.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._listed: set[str] = set()
        self._dictionaries = []
        # Enchant crashes the process when two threads use a dictionary at once.
        self._lock = threading.Lock()
        for name in self.names:
            if _TAG.fullmatch(name) and not Path(name).is_file():
                self._dictionaries.append(open_hunspell(name.replace("-", "_")))
            else:
                self._listed |= _read_word_list(Path(name))

    def check(self, word: str) -> bool:
        """Says whether any of the dictionaries has the word, in any letter case. Takes any string."""
        if word.lower() in self._listed:
            return True
        # Enchant raises on an empty string, NUL and surrogates; Hunspell accepts any number.
        if len(word) > _LONGEST_WORD or not word.isprintable() or not any(map(str.isalpha, word)):
            return False
        # Hunspell accepts `PARIS` and `COLOUR`, but not `paris`.
        with self._lock:
            return any(known.check(word) or known.check(word.upper()) for known in self._dictionaries)

    def __reduce__(self) -> tuple[type["Enchant"], tuple[tuple[str, ...]]]:
        # Another process opens the dictionaries anew.
        return Enchant, (self.names,)


class Vocabulary:
    """A pack's words, and any live dictionaries on top."""

    def __init__(self, words: Container[str], live: Enchant | None = None) -> None:
        self.words = words
        self.live = live

    def is_standard(self, word: str) -> bool:
        return word in self.words or (self.live is not None and self.live.check(word))


def open_hunspell(tag: str) -> Any:
    try:
        import enchant
    except ImportError as error:
        raise VocabularyError(
            f"the dictionary {tag} needs the Enchant library: "
            "apt install libenchant-2-2, or brew install enchant"
        ) from error
    broker = enchant.Broker()
    broker.set_ordering(tag, "hunspell")
    # The ordering is only a preference: Enchant falls back on Aspell, which judges words differently.
    if broker.dict_exists(tag):
        dictionary = broker.request_dict(tag)
        if dictionary.provider.name == "hunspell":
            return dictionary
    language = tag.partition("_")[0]
    package = tag.lower().replace("_", "-") if language in _PACKAGED_BY_REGION else language
    raise VocabularyError(
        f"no Hunspell dictionary for {tag}: install one (on Debian, try apt install hunspell-{package}), "
        f"or put {tag}.dic and {tag}.aff in ~/.config/enchant/hunspell"
    )


def _read_word_list(path: Path) -> set[str]:
    # Enchant's own reader creates a file that is missing, so a mistyped path would pass for an empty list.
    try:
        lines = path.expanduser().read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise VocabularyError(f"can't read the word list {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise VocabularyError(f"the word list {path} is not UTF-8: save it as UTF-8 text") from error
    entries = (line.translate(STRAIGHT_APOSTROPHES).lower().strip() for line in lines)
    return {word for entry in entries if not entry.startswith("#") for word in entry.split()}
