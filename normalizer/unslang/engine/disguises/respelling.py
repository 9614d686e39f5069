"""The words that some plain letters may stand for, once repeats and lost vowels are allowed for.

Every disguise of one word ends here, which is how combined ones resolve: `stuup1d`, `h@teee`, `ìdiott`.
"""

import re
from collections.abc import Iterator
from itertools import compress

from rapidfuzz.distance import LCSseq

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.weights import DOUBLED, DRAWN_OUT, UNDOUBLED, VOWELS
from unslang.engine.guesses import Traits
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.spelling import has_repeats, skeleton, squeeze

Respelling = tuple[str, str, Traits]
"""A word, the kind of disguise that turns it into the letters, and the traits of that change."""

_LEAST_FREQUENCY = {1: 9 * ZIPF_STEPS, 2: 6 * ZIPF_STEPS, 3: 3.8 * ZIPF_STEPS}
"""By length, since almost any few letters are some word: `grrr` is not `gr`."""
_A_RIVAL = 2.5 * ZIPF_STEPS
"""A rarer word is not weighed against a commoner one."""
_RUNS = re.compile(r"((.)\2*)").findall
_MOST_LOST = 3
_TOO_RARE_FOR_THE_INDEX = range(6, 10)
"""At these lengths, a word that lacks one vowel is plain enough, however rare."""
_before_a_consonant = re.compile("[^aeiou](?=[^aeiou])").finditer


def runs(word: str) -> list[int]:
    return [len(run) for run, _ in _RUNS(word)]


def by_repeats(known: KnownWords, letters: str, squeezed: str) -> Iterator[Respelling]:
    # `lolll` is likelier `lol` than `loll`.
    as_slang = known.frequency(squeezed) if squeezed in known.squeezed_slang else 0
    for place, word in enumerate(known.with_other_repeats(letters, squeezed)):
        if known.frequency(word) < max(_LEAST_FREQUENCY.get(len(word), 0), as_slang, _A_RIVAL * (place > 0)):
            continue
        own = runs(letters)
        pairs = [*zip(own, runs(word), strict=True)]
        changed = [place for place, (one, other) in enumerate(pairs) if one != other]
        undoubled = sum(one < other for one, other in pairs)
        kind = DRAWN_OUT if max(own) > 2 else UNDOUBLED if undoubled else DOUBLED
        traits = {
            kind: 1,
            "more changes": min(len(changed) - 1, 2),
            "also undoubled": 0 < undoubled < len(changed),
            "first letter": changed[0] == 0,
            "last letter": changed[-1] == len(own) - 1,
            "a vowel": squeezed[changed[0]] in "aeiou",
            "drawn from a double": any(one > other > 1 for one, other in pairs),
        }
        yield word, kind, traits


def by_vowels(known: KnownWords, letters: str, squeezed: str) -> Iterator[Respelling]:
    """Only inner vowels: what lacks its last is as often a clipping, or another language's word."""
    words = known.pack.index.words("-" + skeleton(squeezed))
    if not words and len(letters) in _TOO_RARE_FOR_THE_INDEX:
        gaps = [gap.end() for gap in _before_a_consonant(letters)]
        longer = [letters[:gap] + vowel + letters[gap:] for gap in gaps for vowel in "aeiou"]
        words = [*compress(longer, known.table.words.rows_of(longer))]
    for word in words:
        lost = len(word) - len(letters)
        if (
            0 < lost <= _MOST_LOST
            and word[-1] == letters[-1]
            and LCSseq.similarity(word, letters) == len(letters)
            and skeleton(word) == skeleton(letters)
            and squeeze(word) != squeezed
            and not (letters[-1] == "s" and letters[:-1] in known.table)  # `allys` is not `alleys`.
            and known.is_worth_hiding(word)
        ):
            yield (
                word,
                VOWELS,
                {VOWELS: 1, "more changes": lost - 1, "none left": set(letters).isdisjoint("aeiou")},
            )


def meanings(known: KnownWords, spellings: list[str]) -> dict[str, Traits]:
    """Of the ways to read a word's signs. A short one must be a word itself: `GR7` is not `grt`."""
    found: dict[str, Traits] = {}
    for each in spellings:
        if (len(each) > 3 or known.is_common(each)) and (to := known.meaning(each)):
            found.setdefault(to, {"a short form": to != each})
        elif len(each) > 4 and known.is_worth_hiding(each):
            found.setdefault(each, {})
    for each in () if found else filter(has_repeats, spellings):
        if len(each) > 3 and each.isalpha() and not known.is_a_slur(each):
            found |= {
                word: {kind: 1, "combined": 1} for word, kind, _ in by_repeats(known, each, squeeze(each))
            }
    return {to: traits for to, traits in found.items() if len(to) > 2}
