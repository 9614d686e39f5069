"""Letter case: reading a word's, and carrying it to the replacement."""

import unicodedata

_DOTTED_I = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}"

LOWER, TITLE, CAPITAL, UPPER, MIXED, NOT_A_WORD = range(6)
"""`CAPITAL` is a word whose only letter is one, such as `U` or `B4`: it could be `TITLE` or `UPPER`."""


def shape_of(word: str) -> int:
    if word.isupper():
        return UPPER if sum(map(str.isalpha, word)) > 1 else CAPITAL
    if word.islower() or word == word.lower():
        return LOWER
    return TITLE if word[1:].islower() else MIXED


def lower(word: str) -> str:
    """In lower case, with accents composed. `str.lower` alone would give a dotted capital I two dots."""
    if word.isascii():
        return word.lower()
    # Composing is quadratic in a run of marks, and nothing so long is looked up.
    return (unicodedata.normalize("NFC", word) if len(word) < 300 else word).replace(_DOTTED_I, "i").lower()


def carry(shape: int, replacement: str, alphabet: str, *, amid_capitals: bool) -> str:
    """`replacement`, in the case of the word that it replaces."""
    if shape == UPPER or (shape == CAPITAL and amid_capitals):
        return replacement.upper()
    dotted = replacement[:1] == "i" and "\N{LATIN SMALL LETTER DOTLESS I}" in alphabet
    first = _DOTTED_I if dotted else replacement[:1].upper()
    return replacement if shape == LOWER else first + replacement[1:]
