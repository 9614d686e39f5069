"""What a pack that learned from much text adds to the description of a word and its candidates."""

from collections.abc import Sequence
from math import frexp

from rapidfuzz.distance import OSA, Prefix

from unslang.pack.columns import ZERO
from unslang.pack.lexicon import Form
from unslang.pack.pack import Pack
from unslang.pack.prose import ProseCounts

_VOWELS = frozenset("aeiouy")
NO_SLIP, WRONG_KEY, EXTRA_KEY, NEAR_KEY, VOWEL, DROPPED, DOUBLED, SWAPPED = range(8)
"""Ways to be one slip from a word, roughly from the least likely to the likeliest."""


def word_features(prose: ProseCounts, word: str) -> dict[str, int]:
    uses = prose[word]
    stems = [word[:-cut] for cut in (1, 2, 3) if len(word) - cut > 4]
    return {
        "edited": uses.edited,
        "edited_capitalized": uses.edited_capitalized,
        "unedited": uses.unedited,
        "unedited_capitalized": uses.unedited_capitalized,
        "general": uses.general,
        "unedited_excess": ZERO + uses.unedited - uses.edited,
        "stem_edited": max([prose[stem].edited for stem in stems], default=0),
    }


def candidate_features(
    pack: Pack, word: str, to: str, form: Form, rarest: int, general: int
) -> dict[str, int]:
    meant, kept = form.in_posts.get(to), form.in_posts.get(word)
    return {
        "rarity": ZERO + pack.table.frequency[rarest] - general,
        "slip": _slip(word, to, pack.manifest.conventions.keyboard),
        "usage": ZERO + _quarter_bits(meant / kept) if meant and kept else 0,
        "usage_count": ZERO + _quarter_bits(meant) if meant else 0,
    }


def _quarter_bits(value: float) -> int:
    """Roughly, and without `math.log`, which differs between machines."""
    fraction, exponent = frexp(value)
    return 4 * (exponent - 2) + round(8 * fraction)


def _slip(written: str, to: str, keyboard: Sequence[str]) -> int:
    if OSA.distance(written, to, score_cutoff=1) != 1:
        return NO_SLIP
    at = Prefix.similarity(written, to)
    if len(written) < len(to):
        return DOUBLED if at and to[at] == to[at - 1] else DROPPED
    if len(written) > len(to):
        beside = written[max(at - 1, 0) : at] + written[at + 1 : at + 2]
        if written[at] in beside:
            return DOUBLED
        return NEAR_KEY if any(are_neighbours(written[at], key, keyboard) for key in beside) else EXTRA_KEY
    if written[at + 1 :] != to[at + 1 :]:
        return SWAPPED
    if {written[at], to[at]} <= _VOWELS:
        return VOWEL
    return NEAR_KEY if are_neighbours(written[at], to[at], keyboard) else WRONG_KEY


def are_neighbours(key: str, other: str, keyboard: Sequence[str]) -> bool:
    places = [
        (row, keys.index(each)) for row, keys in enumerate(keyboard) for each in (key, other) if each in keys
    ]
    if len(places) != 2:
        return False
    (row, column), (lower_row, lower_column) = places
    # Each row is shifted to the right of the one above.
    return (
        abs(column - lower_column) == 1
        if row == lower_row
        else (lower_row - row == 1 and column - lower_column in (0, 1))
    )
