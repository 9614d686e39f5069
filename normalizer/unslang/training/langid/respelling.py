"""Other ways to write a romanized word, of which a few thousand comments show only one or two."""

import re
from collections.abc import Mapping

_HABITS = [
    (re.compile(find), replace)
    for find, replace in (
        ("(?<=[^aeiou])[aeiu]$", ""),
        ("(?<=[^aeiou])$", "u"),
        ("(?<=[^aeiou])e$", "ay"),
        ("(?<=[^aeiou])e$", "i"),
        ("(?<=[^aeiou])i$", "e"),
        ("(?<=[^aeiou])[ou]$", "a"),
        ("(?<=[td])h", ""),
        ("(?<=[td])(?=[aeiou])", "h"),
        (r"(.)\1", r"\1"),
        ("(?<=[aeiou][^aeiou])[aiu](?=[^aeiou][aeiou])", ""),
        ("^(.?)aa?", r"\1aa"),
    )
]
_SHORTEST = 5
"""A shorter variant is a word of some language by chance."""
_RARER = 4


def respelled(frequencies: Mapping[str, float]) -> dict[str, float]:
    """The variants that one habit of spelling makes, each with a part of its word's frequency."""
    variants: dict[str, float] = {}
    for word, frequency in frequencies.items():
        for find, replace in _HABITS:
            variant = find.sub(replace, word, 1)
            if len(variant) >= _SHORTEST and variant not in frequencies:
                variants[variant] = max(variants.get(variant, 0), frequency / _RARER)
    return variants
