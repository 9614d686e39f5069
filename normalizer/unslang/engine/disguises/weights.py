"""The kinds of disguise, and what each trait of a guess weighs. `training.disguises` learns that."""

from collections.abc import Mapping
from functools import cache
from itertools import repeat
from operator import mul
from pathlib import Path

import msgspec

from unslang import rules
from unslang.engine.guesses import Traits

DIGITS, SIGNS, STARS, ACCENTS, CAPITAL_I = "digits", "signs", "stars", "accents", "capital i"
DRAWN_OUT, DOUBLED, UNDOUBLED, VOWELS = "drawn out", "doubled", "undoubled", "vowels"
CRY, RUN_TOGETHER, SPACED, CONTRACTION = "cry", "run together", "spaced", "contraction"
RULES = {
    DIGITS: rules.LEET,
    SIGNS: rules.LEET,
    STARS: rules.STARRED,
    ACCENTS: rules.ACCENT,
    CAPITAL_I: rules.LOOK_ALIKE,
    DRAWN_OUT: rules.ELONGATION,
    DOUBLED: rules.SPELLING,
    UNDOUBLED: rules.SPELLING,
    VOWELS: rules.OMISSION,
    CRY: rules.ELONGATION,
    RUN_TOGETHER: rules.SPLIT,
    SPACED: rules.SPACED,
    CONTRACTION: rules.CONTRACTION,
}
"""The rule that each kind's edits get."""

TENFOLD = 1000
"""Weights are logarithms of odds, and whole numbers. This much makes a guess ten times as likely."""
FILE = Path(__file__).with_suffix(".json")

Weights = Mapping[str, Mapping[str, int]]
"""By kind and trait."""


@cache
def shipped_weights() -> Weights:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, dict[str, int]])


def weigh(weights: Weights, kind: str, traits: Traits) -> int:
    return sum(map(mul, map(weights.get(kind, {}).get, traits, repeat(0)), traits.values()))
