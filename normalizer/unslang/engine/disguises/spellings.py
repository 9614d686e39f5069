"""Words that the ranker leaves, though only an accent, a repeat or the spaces are off.

It has learned from honest mistakes. Someone who dodges a filter makes others: `shìt`, `SCUMM`, `Kiick`.
"""

import re
import unicodedata
from itertools import groupby

from unslang import rules
from unslang.engine import safety
from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.run_together import SHORTEST, run_together
from unslang.engine.guesses import Disguise, Guess
from unslang.pack.context import NAME
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.spelling import has_repeats, shorten_runs, squeeze

# The Zipf frequency at which a word is as likely as not to be meant, where its context says nothing.
_BAR_FOR_ACCENTS, _BAR_FOR_DRAWN_OUT, _BAR_FOR_DOUBLED, _BAR_FOR_UNDOUBLED = 2.4, 2.4, 3.2, 3.7
_LEAST_FREQUENCY = {1: 9 * ZIPF_STEPS, 2: 6 * ZIPF_STEPS, 3: 4.2 * ZIPF_STEPS}
"""By length, since almost any few letters are some word: `grrr` is not `gr`."""
_STRUCK = str.maketrans("øđðłħŧƒßþ\N{LATIN SMALL LETTER DOTLESS I}", "oddlhtfbpi")
"""Letters that Unicode does not decompose, and those that they pass for."""
_OF_CRIES = frozenset("aeiouyhwm")
_is_a_numeral = re.compile("m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})").fullmatch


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
    bar = _BAR_FOR_ACCENTS + 1.5 * (len(plain) < 5 and not known.conventions.swears(plain))
    guesses = tuple(known.guess(plain, rules.ACCENT, bar, written)) if known.is_common(plain) else ()
    return Disguise(guesses, (key, NAME), yields=True) if guesses else None


def with_capital_i(known: KnownWords, written: str) -> Disguise | None:
    """In most fonts, `kiII` looks like `kill`."""
    plain, key = written.replace("I", "l"), written.lower()
    if not (plain.islower() or plain.istitle()) or not known.is_common(plain.lower()):
        return None
    bar = max(_BAR_FOR_ACCENTS + (len(plain) < 5), known.frequency_anywhere(key) / ZIPF_STEPS + 1.3)
    return Disguise((*known.guess(plain.lower(), rules.LOOK_ALIKE, bar, plain),), (key, NAME), yields=True)


def misspelt(known: KnownWords, written: str, key: str) -> Disguise | None:
    """Only a context model can tell these from names. A cry has no standard length, and is never unknown."""
    squeezed = squeeze(key)
    may_be_words = len(key) >= SHORTEST and written == key and key not in known.table.ids
    is_near_a_word = "=" + squeezed in known.pack.index or (squeezed != key and squeezed in known.table)
    if not (is_near_a_word or may_be_words or len(key) > len(squeezed) + 1):
        return None  # As for most names.
    is_a_cry = len(key) > len(squeezed) + 1 and (
        (len(squeezed) < 5 and _OF_CRIES.issuperset(key))
        or (shorten_runs(key) != key and squeezed in known.squeezed_slang)
    )
    is_a_cry = is_a_cry and (len(key) > 3 or written.islower()) and not known.is_a_slur(key)
    guesses = []
    if known.pack.context and not _is_a_numeral(key):
        guesses = _by_repeats(known, written, key) or (run_together(known, key) if may_be_words else [])
        guesses = [each for each in guesses if not safety.least_confidence(known.pack, key, each.to.lower())]
    if not (guesses or is_a_cry):
        return None
    # A run of words may be a handle that has lost its `@`.
    rivals = (key, NAME, "<mention>") if guesses and guesses[0].rule == rules.SPLIT else (key, NAME)
    return Disguise(tuple(guesses), rivals, shields=is_a_cry, yields=True)


def _runs(word: str) -> list[int]:
    return [len(list(run)) for _, run in groupby(word)]


def _by_repeats(known: KnownWords, written: str, key: str) -> list[Guess]:
    guesses: list[Guess] = []
    is_drawn_out = shorten_runs(key) != key
    # So short a word may be anybody's initials or ticker.
    if not is_drawn_out and len(key) < 5 and not (has_repeats(key) and written.islower()):
        return guesses
    # `lolll` is likelier `lol` than `loll`.
    as_slang = known.frequency(squeeze(key)) if squeeze(key) in known.squeezed_slang else 0
    for word in known.with_other_repeats(key):
        if (
            known.frequency(word) < max(_LEAST_FREQUENCY.get(len(word), 0), as_slang)
            or not word.isalpha()
            or not word.isascii()
            or (known.is_often_a_name(word) and written.islower())  # `khann` may be another's name.
        ):
            continue
        changed = [(own, right) for own, right in zip(_runs(key), _runs(word), strict=True) if own != right]
        undoubled = sum(own < right for own, right in changed)
        if is_drawn_out:
            bar = _BAR_FOR_DRAWN_OUT + 1.5 * undoubled + 1.0 * (len(key) < 5) + 1.5 * (len(word) < 3)
        else:
            bar = _BAR_FOR_UNDOUBLED if undoubled else _BAR_FOR_DOUBLED
            bar += 0.7 * (len(changed) - 1) + 0.8 * (len(key) < 5) - 0.5 * (len(key) > 7) + (key[0] == key[1])
            # A spelling that others use is a word or a name, unless the right one is far commoner.
            is_in_print = known.pack.prose and any(known.pack.prose[key][:2])
            bar = max(bar, known.frequency_anywhere(key) / ZIPF_STEPS + (2.8 if is_in_print else 1.3))
        rule = rules.ELONGATION if is_drawn_out else rules.SPELLING
        guesses += known.guess(word, rule, bar - known.outspokenness(word), written)
    return guesses
