"""Letter case: reading a word's, and carrying it to the replacement."""

LOWER, TITLE, CAPITAL, UPPER, MIXED, NOT_A_WORD = range(6)
"""`CAPITAL` is a word whose only letter is one, such as `U` or `B4`: it could be `TITLE` or `UPPER`."""


def shape_of(word: str) -> int:
    if word.isupper():
        return UPPER if sum(map(str.isalpha, word)) > 1 else CAPITAL
    if word.islower() or word == word.lower():
        return LOWER
    return TITLE if word[1:].islower() else MIXED


def lower(word: str) -> str:
    """`str.lower` would turn a dotted capital I into two code points."""
    return word.lower() if word.isascii() else word.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i").lower()


def capitalize(text: str) -> str:
    return text[:1].upper() + text[1:]


def carry(shape: int, replacement: str, *, amid_capitals: bool) -> str:
    """`replacement`, in the case of the word that it replaces."""
    if shape == UPPER or (shape == CAPITAL and amid_capitals):
        return replacement.upper()
    return replacement if shape == LOWER else capitalize(replacement)
