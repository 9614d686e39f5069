"""Words that the ranker leaves, though only an accent, a repeat, a vowel or the spaces are off.

It has learned from honest mistakes. Someone who dodges a filter makes others: `shìt`, `SCUMM`, `Kiick`.
"""

import re
import unicodedata
from collections.abc import Iterator

from unslang.engine import safety
from unslang.engine.disguises import cries
from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.respelling import Respelling, by_repeats, by_vowels, meanings
from unslang.engine.disguises.run_together import SHORTEST, run_together
from unslang.engine.disguises.weights import ACCENTS, CAPITAL_I, DRAWN_OUT, RUN_TOGETHER
from unslang.engine.guesses import Disguise, Guess
from unslang.pack.context import NAME
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.spelling import has_repeats, squeeze

_STRUCK = str.maketrans("øđðłħŧƒßþæœ\N{LATIN SMALL LETTER DOTLESS I}", "oddlhtfbpaoi")
"""Letters that Unicode does not decompose, and those that they pass for."""
_is_a_numeral = re.compile("m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})").fullmatch
_RARE, _EVERYDAY, _FAMOUS = (zipf * ZIPF_STEPS for zipf in (3, 4, 5))
_has_a_vowel = re.compile("[aeiou]").search
is_drawn_out = re.compile(r"(.)\1\1").search


def accented(known: KnownWords, written: str, key: str) -> Disguise | None:
    """`café` and `más` are in use somewhere, and `shìt` is not."""
    if known.frequency_anywhere(key) or set(key) <= set(known.pack.manifest.alphabet):
        return None
    letters = unicodedata.normalize("NFD", key.translate(_STRUCK))
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    if len(plain) < 3 or not plain.isascii() or not plain.isalpha():
        return None
    if known.is_a_slur(plain):
        return Disguise((), key=key)
    accents = {"last letter": not key[-1].isascii(), "acute": "\N{COMBINING ACUTE ACCENT}" in letters}
    guesses = [
        guess
        for to, traits in meanings(known, [plain]).items()
        if known.is_common(to) or written.islower()  # `Pérez` is spelt so.
        for guess in known.guess(to, ACCENTS, written, traits | accents)
    ]
    return Disguise(tuple(guesses), (key, NAME), yields=True) if guesses else None


def with_capital_i(known: KnownWords, written: str) -> Disguise | None:
    """In most fonts, `kiII` looks like `kill`."""
    plain, key = written.replace("I", "l"), written.lower()
    if not (plain.islower() or plain.istitle()) or not known.is_common(plain.lower()):
        return None
    if written[0] == "I" and len(written) < 4:  # `Ies` and `Io` are names.
        return None
    as_written = "i" + written[1:] if written[0] == "I" else written
    guesses = tuple(known.guess(plain.lower(), CAPITAL_I, as_written, {"first letter": written[0] == "I"}))
    return Disguise(guesses, (key, NAME), yields=True) if guesses else None


def misspelt(known: KnownWords, written: str, key: str) -> Disguise | None:
    """Only a context model can tell these from names."""
    squeezed = squeeze(key) if has_repeats(key) else key
    if len(key) > len(squeezed) + 1 and (cry := cries.drawn_out(known, written, key, squeezed)):
        return cry
    if not known.pack.context or len(key) < 3:
        return None
    found = _respellings(known, written, key, squeezed)
    guesses = [*_guesses(known, written, key, found)] if found else []
    if not guesses and len(key) >= SHORTEST and written == key:
        guesses = run_together(known, key)
    if not guesses or _is_a_numeral(key):
        return None
    guesses = [each for each in guesses if not safety.least_confidence(known.pack, key, each.to.lower())]
    if not guesses:
        return None
    # A run of words may be a handle that has lost its `@`.
    rivals = (key, NAME, "<mention>") if guesses[0].kind == RUN_TOGETHER else (key, NAME)
    return Disguise(tuple(guesses), rivals, yields=True)


def _respellings(known: KnownWords, written: str, key: str, squeezed: str) -> list[Respelling]:
    """Nearly every word that comes here is a name, so the quickest tests come first."""
    is_near_a_word = "=" + squeezed in known.pack.index or (squeezed != key and squeezed in known.table)
    if written.istitle():
        is_open = is_near_a_word and (is_drawn_out(key) or not known.is_a_name_in_print(key))
        return [*by_repeats(known, key, squeezed)] if is_open else []
    found = [*by_repeats(known, key, squeezed)] if is_near_a_word else []
    # Brands and tickers are made by dropping vowels, and have capitals.
    if len(key) > 3 and (written == key or (written.isupper() and len(key) > 4 and _has_a_vowel(key))):
        found += by_vowels(known, key, squeezed)
    return found


def _guesses(known: KnownWords, written: str, key: str, found: list[Respelling]) -> Iterator[Guess]:
    spelling = known.pack.spelling
    for word, kind, traits in found:
        if kind == DRAWN_OUT or not _may_be_a_name(known, written, word):
            oddness = spelling.cost_of_letters(key) - spelling.cost_of_letters(word)
            yield from known.guess(word, kind, written, traits | {"oddness": max(-40, min(oddness, 60))})


def _may_be_a_name(known: KnownWords, written: str, word: str) -> bool:
    """A few letters are near some word, whatever they are. `khann` may be another's name than `khan`."""
    size, frequency = len(written), known.frequency(word)
    if size < 6 and frequency < (_EVERYDAY if size < 5 and size < len(word) else _RARE):
        return True
    return (
        size < 6
        and written.islower()
        and frequency < _FAMOUS
        and known.is_often_a_name(word)
        and known.is_common(word)
    )
