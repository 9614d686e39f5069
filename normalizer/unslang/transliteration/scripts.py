"""Kannada and Telugu words as sequences of sounds, the form that the models learn and produce.

Unicode lays the two scripts out alike, so a sound is a letter's offset in its block and one model serves
both. Each vowel is written out, the inherent one too, and the virama is not: that brings a word close to
one sound for each Latin letter, and any sequence of sounds is a well-formed word.
"""

import re
import unicodedata

from unslang.errors import OptionError

BLOCKS = {"kn": 0x0C80, "te": 0x0C00}
LANGUAGES = tuple(BLOCKS)
LONGEST_WORD = 48
SOUNDS = 64
"""Every sound is below this. Zero is no sound."""

_MARKS = (0x02, 0x03)
_STOP = 0x04  # A virama before an independent vowel, where leaving it out would join the two.
_A = 0x05
_VOWELS = frozenset(range(_A, 0x15)) - {0x0C, 0x0D, 0x11}
_CONSONANTS = frozenset(range(0x15, 0x3A)) - {0x29, 0x34}
_VIRAMA = 0x4D
_VOWEL_TO_SIGN = 0x38
_NOT_LETTERS = re.compile("[\u0300-\u036f'’]")
_JOINERS = re.compile("[\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}]")


def language_of(word: str) -> str | None:
    """The language whose script `word` starts in."""
    return next((lang for lang, block in BLOCKS.items() if word and 0 <= ord(word[0]) - block < 0x80), None)


def to_sounds(word: str, lang: str) -> bytes | None:
    """The sounds of `word`, or None if it is not a well-formed word in the script of `lang`."""
    sounds = bytearray()
    previous = 0
    for character in _JOINERS.sub("", unicodedata.normalize("NFC", word)):
        code = ord(character) - BLOCKS[lang]
        if code in _CONSONANTS:
            sounds += bytes((code, _A))
        elif code in _VOWELS or code in _MARKS:
            sounds += bytes((_STOP, code) if previous == _VIRAMA else (code,))
        elif previous in _CONSONANTS and code == _VIRAMA:
            sounds.pop()
        elif previous in _CONSONANTS and code - _VOWEL_TO_SIGN in _VOWELS - {_A}:
            sounds[-1] = code - _VOWEL_TO_SIGN
        else:
            return None
        previous = code
    return bytes(sounds) or None


def to_script(sounds: bytes, lang: str) -> str:
    """Write `sounds` in the script of `lang`."""
    codes: list[int] = []
    bare = False  # The last sound was a consonant, whose virama a vowel takes away.
    for sound in sounds:
        if sound in _CONSONANTS:
            codes += (sound, _VIRAMA)
        elif bare and sound != _STOP:
            codes.pop()
            if sound != _A:
                codes.append(sound if sound in _MARKS else sound + _VOWEL_TO_SIGN)
        elif sound in _VOWELS or (sound in _MARKS and codes and codes[-1] not in (*_MARKS, _VIRAMA)):
            codes.append(sound)
        bare = sound in _CONSONANTS
    block = BLOCKS[lang]
    return "".join([chr(block + code) for code in codes])


def to_letters(word: str) -> str | None:
    """`word` as the network reads it, in a-z without accents or apostrophes; None if it has no such form."""
    letters = _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", word.casefold()))
    return letters if letters.isascii() and letters.isalpha() and len(letters) <= LONGEST_WORD else None


def check_language(lang: str) -> None:
    if lang not in BLOCKS:
        raise OptionError(f"there is no script for {lang!r}; choose kn (Kannada) or te (Telugu)")
