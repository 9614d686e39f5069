"""Keys under which differently spelled words meet, and the cost of a word's letters and edits."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import repeat
from operator import add

from doublemetaphone import doublemetaphone
from msgspec import Struct
from rapidfuzz.distance import Levenshtein

_REPEATS = re.compile(r"(.)(?=\1)")
_LONG_RUNS = re.compile(r"(.)(?=\1\1)")
# Letters that Unicode does not decompose, as people type them without the key.
_PLAIN_LETTERS = str.maketrans(
    {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "ß": "ss", "ø": "o", "đ": "d", "ł": "l"}
)

COST_STEPS = 4
"""Costs are bits, times this."""
UNSEEN_COST = 20 * COST_STEPS


has_repeats = re.compile(r"(.)\1").search


def shorten_runs(word: str) -> str:
    """`goooood` gives `good`."""
    return _LONG_RUNS.sub("", word)


def without_accents(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def squeeze(word: str) -> str:
    """Without repeated letters, apostrophes and accents."""
    return _REPEATS.sub("", (word if word.isascii() else without_accents(word)).replace("'", ""))


def skeleton(squeezed: str) -> str:
    """The first letter and the consonants."""
    return squeezed[:1] + squeezed[1:].encode(errors="replace").translate(None, b"aeiouy").decode()


def sound(word: str) -> str:
    """The Double Metaphone code."""
    code: str = doublemetaphone(word)[0]
    return code


def halves(word: str, length: int) -> tuple[str, str]:
    """Two keys, of which a word of `length` letters that is one edit from `word` shares at least one.

    The middle letter belongs to neither half, so that swapping two letters can't spoil both.
    """
    head = (length - 1) // 2
    return f"{length}<{word[:head]}", f"{length}>{word[head + 1 - length :]}"


def edits(standard: str, written: str) -> Iterator[tuple[str, str, str, str]]:
    """Each stretch in which two spellings differ: letter before, standard, written, letter after."""
    standard, written = f"^{standard}$", f"^{written}$"
    start = start_written = 0
    for block in Levenshtein.editops(standard, written).as_matching_blocks():
        end, end_written, size = block.a, block.b, block.size
        if start < end or start_written < end_written:
            yield (
                standard[start - 1 : start],
                standard[start:end],
                written[start_written:end_written],
                standard[end : end + 1],
            )
        start, start_written = end + size, end_written + size


def edit_keys(before: str, standard: str, written: str, after: str) -> tuple[str, str]:
    """An edit with the letter before it, and with only its place in the word."""
    change = f"\t{standard}\t{written}\t{'$' if after == '$' else ''}"
    return before + change, ("^" if before == "^" else "") + change


class Spelling(Struct, frozen=True):
    """The character models of a pack."""

    edit_costs: dict[str, int]
    """By `edit_keys`."""
    endings: dict[str, list[str]]
    """Written endings, and what they commonly stand for: `in` for `ing`."""
    beginnings: dict[str, list[str]]
    letter_costs: dict[str, int]
    """Of a letter after two others, by all three."""
    capitalized_endings: dict[str, int] = {}
    """For last three letters, the share of words that take a capital: it tells an unseen German noun."""

    def cost_of_edits(self, standard: str, written: str) -> tuple[int, int]:
        """How surprising it is to write one for the other: in all, and in the worst place."""
        total = worst = 0
        known = self.edit_costs.get
        for edit in edits(standard, written):
            exact, general = edit_keys(*edit)
            cost = known(exact) or known(general, UNSEEN_COST)
            total += cost
            if cost > worst:
                worst = cost
        return total, worst

    def cost_of_letters(self, word: str) -> int:
        """How unlike a standard word this is."""
        return sum(map(self.letter_costs.get, trigrams(word), repeat(12 * COST_STEPS)))


def trigrams(word: str) -> Iterator[str]:
    padded = f"^^{word}$"
    return map(add, map(add, padded, padded[1:]), padded[2:])
