"""Cries that are drawn out: `wooo`, `aawww`. They have no standard length, and are never unknown."""

from itertools import product

from unslang.casing import carry
from unslang.engine.disguises.known import KnownWords, case_of
from unslang.engine.disguises.respelling import runs
from unslang.engine.disguises.weights import CRY, TENFOLD
from unslang.engine.guesses import Disguise, Guess
from unslang.pack.lexicon import ZIPF_STEPS

_OF_CRIES = frozenset("aeiouyhwm")
_ESTABLISHED = 3 * ZIPF_STEPS
"""`ahhh` and `hmmm` are as common as this, and so are spellings in their own right."""
_IN_USE, _OF_SPEECH = 7 * ZIPF_STEPS // 2, ZIPF_STEPS * 3 // 4
_ODDS = 3 * TENFOLD // 2
"""Not learned: real posts draw cries out so often that generated ones can't be told from them."""


def drawn_out(known: KnownWords, written: str, key: str, squeezed: str) -> Disguise | None:
    """None for a drawn-out word of any other kind."""
    is_a_cry = len(squeezed) < 5 and _OF_CRIES.issuperset(key)
    lengths = runs(key) if is_a_cry or squeezed in known.squeezed_slang else []
    if not (is_a_cry or max(lengths, default=0) > 2) or known.is_a_slur(key):
        return None
    if len(key) < 4 and not written.islower():
        return None
    guesses: tuple[Guess, ...] = ()
    # Only a pack with prose can tell a cry from a word.
    is_stretched = is_a_cry and len(squeezed) > 1 and max(lengths) > 2 and known.pack.prose
    if is_stretched and (to := _usual(known, key, squeezed, lengths)):
        cased = carry(case_of(written), to, known.pack.manifest.alphabet, amid_capitals=False)
        guesses = (Guess(cased, CRY, {}, _ODDS),)
    return Disguise(guesses, shields=True, yields=True)


def _usual(known: KnownWords, key: str, squeezed: str, lengths: list[int]) -> str | None:
    """Of its known spellings, the one that best keeps what was drawn out."""
    if known.table.frequency[known.table.row(key)] > _ESTABLISHED:
        return None
    choices = [
        (letter * 2, letter) if length > 2 else (letter, letter * length)
        for letter, length in zip(squeezed, lengths, strict=True)
    ]
    spellings = ["".join(each) for each in product(*choices)]
    return next((each for each in spellings if known.meaning(each) == each and _is_cried(known, each)), None)


def _is_cried(known: KnownWords, word: str) -> bool:
    """`ooh` is, and `owe` and `yew` are words that print has as often as posts do."""
    return known.frequency(word) >= _IN_USE and known.outspokenness(word) >= _OF_SPEECH
