"""A post as a list of terms, and many posts as a sparse table of them."""

import html
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from unslang.edits import Result
from unslang.pack.lexicon import ZIPF_STEPS, Stat
from unslang.pack.storage import shipped_languages, shipped_pack

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]

MOST_TERMS = 100
"""Of a longer post, only the start counts: pairs of terms are counted, and they grow as the square."""

_RETWEET = regex.compile(r"\s*(?:rt @\w+:? *)+")
_TERM = regex.compile(r"https?:\S*|www\.\S+|([#@]?\w*\p{L}\w*(?:'\w+)?)|\w+")
# Posts about every subject say when, and say it far more than other text does.
_NO_SUBJECT = regex.compile(
    r"[a-z]|\d+(?:st|nd|rd|th|am|pm)|(?:mon|tues|wednes|thurs|fri|satur|sun|yester)days?|tomorrow|(?:to)?night"
    r"|weekend|morning|mon|tue|wed|thu|fri|sat|jan|feb|aug|sept?|oct|nov|dec|january|february|april|june|july"
    r"|august|(?:septem|octo|novem|decem)ber|(?:i|he|she|we|you|they)'(?:ll|d|ve|re)"
)
_MASKS = ("@user", "http", "rt", "")
_RAREST_ZIPF = 2.5
_HABIT_ZIPF = 0.5
_FUNCTION_WORD_ZIPF = 5.95


def terms_of(result: Result) -> list[str]:
    """A post's distinct words, hashtags and mentions in order, and then its hashtags' words, as hashtags."""
    text = html.unescape(result.normalized[: 30 * MOST_TERMS]).lower().replace("’", "'")
    retweet = _RETWEET.match(text)
    found = _TERM.findall(text, pos=retweet.end() if retweet else 0)
    terms = dict.fromkeys([term.removesuffix("'s") for term in found] if "'s" in text else found)
    for tag in result.entities:
        if tag.words:
            terms |= {f"#{word.lower()}": None for word in tag.words if not word.isdigit()}
    for mask in _MASKS:
        terms.pop(mask, None)
    return list(terms)[:MOST_TERMS]


def usual_rates(terms: Sequence[str], languages: Iterable[str]) -> Floats:
    """Each term's share of all words in ordinary use, in whichever of `languages` has it most.

    A function word, a date or a lone letter gets 1, so that it is never surprising.
    """
    zipf = np.full(len(terms), _RAREST_ZIPF)
    for lang in set(languages).intersection(shipped_languages()):
        table = shipped_pack(lang).table
        rows = [table.row(term) for term in terms]
        general, posts = (table.stats[rows][:, [Stat.FREQUENCY, Stat.POST_FREQUENCY]] / ZIPF_STEPS).T
        # Posts have habits of their own, but what the pack's posts had far more of were their subjects.
        zipf = np.maximum(zipf, posts.clip(general, general + _HABIT_ZIPF))
    empty = np.array([bool(_NO_SUBJECT.fullmatch(term)) for term in terms], bool)
    rates: Floats = np.where(empty | (zipf >= _FUNCTION_WORD_ZIPF), 1.0, 10 ** (zipf - 9))
    return rates


class Table(NamedTuple):
    """Which posts have which terms: an entry for each, ordered by post."""

    posts: Integers
    terms: Integers
    size: int
    """The number of posts, some of which may have no entry."""

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        posts = np.repeat(np.arange(len(rows)), np.fromiter(map(len, rows), np.intp))
        return cls(posts, np.fromiter(chain.from_iterable(rows), np.intp), len(rows))

    def where(self, entries: NDArray[np.bool_]) -> "Table":
        return Table(self.posts[entries], self.terms[entries], self.size)

    def only(self, posts: Integers) -> "Table":
        """The table of some posts, given in order and numbered anew."""
        numbers = np.full(self.size, -1)
        numbers[posts] = np.arange(len(posts))
        kept = numbers[self.posts] >= 0
        return Table(numbers[self.posts[kept]], self.terms[kept], len(posts))
