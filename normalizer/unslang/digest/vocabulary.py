"""Settles which terms a set of posts has: forms of one word become one term, and set phrases are added."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from unslang.digest.terms import Floats, Integers, Table, usual_rates

_RAREST_PHRASE = 4
_PHRASE_SHARE = 0.25
_SENSE_SHARE, _SENSES_SHARE = 0.12, 0.6


class Vocabulary(NamedTuple):
    table: Table
    names: list[str]
    rates: Floats
    """Each term's share of all words in ordinary use; 1 for a term that names no subject."""


def build_vocabulary(written: Table, terms: Sequence[str], languages: Iterable[str]) -> Vocabulary:
    """`written` has each post's terms in the order in which they stand."""
    rates = usual_rates([term.removeprefix("#") for term in terms], languages)
    forms = _plain_forms(terms, rates)
    np.maximum.at(rates, forms, rates.copy())
    plain = np.array([term[0] not in "#@" for term in terms], bool)
    # A term is shown in the form in which it is written most, a word sooner than a hashtag.
    names = list(terms)
    for term in np.argsort(
        np.bincount(written.terms, minlength=len(terms)) * (1 + 9 * plain), kind="stable"
    ).tolist():
        names[forms[term]] = terms[term]

    words = Table(written.posts, forms[written.terms], written.size)
    counts = np.bincount(words.terms, minlength=len(terms))
    telling = (rates < 1) & plain
    pairs = np.flatnonzero(
        (np.diff(words.posts) == 0) & telling[written.terms[:-1]] & telling[written.terms[1:]]
    )
    keys = words.terms[pairs] * len(terms) + words.terms[pairs + 1]
    keys, inverse, times = np.unique(keys, return_inverse=True, return_counts=True)
    first, last = np.divmod(keys, len(terms))
    set_phrase = times >= np.maximum(_RAREST_PHRASE, _PHRASE_SHARE * np.minimum(counts[first], counts[last]))
    first, last, times = first[set_phrase], last[set_phrase], times[set_phrase]
    names += [f"{names[a].lstrip('#')} {names[b].lstrip('#')}" for a, b in zip(first, last, strict=True)]
    rates = np.concatenate([rates, np.minimum(rates[first], rates[last]) * _PHRASE_SHARE])

    # `david` is no subject where it is mostly `david bowie` or `david price`; those are.
    in_phrases = np.bincount(first, times, len(terms)) + np.bincount(last, times, len(terms))
    for side in (first, last):
        senses = times >= _SENSE_SHARE * counts[side]
        several = np.bincount(side[senses], minlength=len(terms)) > 1
        rates[: len(terms)][several & (in_phrases >= _SENSES_SHARE * counts)] = 1

    found = set_phrase[inverse]
    posts = np.concatenate([words.posts, words.posts[pairs[found]]])
    numbers = np.concatenate([words.terms, len(terms) - 1 + np.cumsum(set_phrase)[inverse[found]]])
    # Sorting is many times faster here than the hashing that `np.unique` would do.
    entries = np.sort(posts * len(names) + numbers)
    posts, numbers = np.divmod(entries[np.diff(entries, prepend=-1) > 0], len(names))
    return Vocabulary(Table(posts, numbers, written.size), names, rates)


def _plain_forms(terms: Sequence[str], rates: Floats) -> Integers:
    """For each term, the index of the one it counts as: `#vote` and `votes` are `vote`, if that is there."""
    numbers = {term: number for number, term in enumerate(terms) if rates[number] < 1}
    forms = []
    for number, term in enumerate(terms):
        word = term.removeprefix("#")
        form = numbers.get(word, number)
        forms.append(numbers.get(word.removesuffix("s"), form) if len(word) > 4 else form)
    return np.array(forms, np.intp)
