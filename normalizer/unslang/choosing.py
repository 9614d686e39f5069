"""Ranks the candidates of a batch's undecided words, and writes the choices into their posts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from unslang.casing import CAPITAL, LOWER, TITLE, UPPER, carry
from unslang.edits import Edit, Entity
from unslang.features import in_context
from unslang.pack import Pack
from unslang.reader import Site
from unslang.words import NAME, STANDARD, UNKNOWN

_APOSTROPHES = ("'", "\N{RIGHT SINGLE QUOTATION MARK}", "\N{LEFT SINGLE QUOTATION MARK}")
_QUOTE_REACH = 200
_NO_LIKELY_READING = 0.15
"""A capitalized word is taken for a name when no candidate has even this confidence."""


def feature_rows(pack: Pack, sites: Sequence[Site]) -> NDArray[np.uint8]:
    """A row for each candidate of each site. Every site must have a candidate."""
    contexts = []
    result = None
    for site in sites:
        if site.result is not result:
            result = site.result
            post_case = 0 if result.text.islower() else 2 if result.text.isupper() else 1
            post_oov = 100 * result.oov // (result.words + 2)
        (left, left_shape), (right, right_shape) = site.left, site.right
        contexts.append((site.shape, post_case, post_oov, left_shape, right_shape, left, right))
    return in_context(pack.bigrams, [site.candidates for site in sites], contexts)


def rank(pack: Pack, sites: Sequence[Site]) -> None:
    """Set the confidences of all sites, in one call of the ranker."""
    sites = [site for site in sites if site.candidates]
    if sites:
        confidences = pack.ranker.confidences(feature_rows(pack, sites))
        start = 0
        for site in sites:
            site.confidences = confidences[start : (start := start + len(site.candidates))]


def settle(site: Site, threshold: float, *, recases: bool) -> None:
    """Replace the word if its best candidate is sure enough; otherwise say what it is."""
    result, word = site.result, site.word
    confidence = max(site.confidences, default=0.0)
    if word.certain:
        to, rule = word.certain
        _replace(site, to if to != to.lower() else _in_case(site, to, rule), rule, 1.0)
    elif site.candidates and confidence >= threshold:
        best = site.candidates[site.confidences.index(confidence)]
        _replace(site, best.to if recases else _in_case(site, best.to, best.rule), best.rule, confidence)
    elif site.kind not in ("word", "script", "phrase"):
        result.entities.append(Entity(site.kind, site.start, site.end))
    elif word.status is NAME or (word.status is UNKNOWN and site.shape != LOWER and confidence < _NO_LIKELY_READING):
        result.entities.append(Entity("name", site.start, site.end))
        if site.slot >= 0:
            result.unknown[site.slot] = ""


def _in_case(site: Site, to: str, rule: str) -> str:
    neighbours = (site.left[1], site.right[1])
    amid_capitals = UPPER in neighbours and LOWER not in neighbours and TITLE not in neighbours
    shape = site.shape
    if shape == UPPER and rule == "acronym" and not amid_capitals:
        # `BTW` is not shouted: that is how acronyms are written.
        shape = CAPITAL if site.opens_sentence else LOWER
    return carry(shape, to, amid_capitals=amid_capitals)


def _replace(site: Site, to: str, rule: str, confidence: float) -> None:
    result, start, end = site.result, site.start, site.end
    text = result.text
    if site.slot >= 0:
        result.unknown[site.slot] = ""
    if to == text[start:end]:
        return
    if site.kind not in ("word", "script", "phrase"):
        result.words += 1
        result.oov += 1
    elif site.word.status is STANDARD and rule != "case":
        result.oov += 1
    if text[end : end + 1].isalnum() and not text[end - 1].isalnum():
        to += " "  # `w/friends`
    elif text.startswith(_APOSTROPHES, end) or text.endswith(_APOSTROPHES, 0, start):
        start, end = _with_elision_mark(text, start, end, site.word.key, to.lower())
    result.edits.append(Edit(start, end, to, rule, confidence))


def _with_elision_mark(text: str, start: int, end: int, word: str, to: str) -> tuple[int, int]:
    """The apostrophe of `goin'` or `'cause` goes when the letters come back, unless it is half a quotation."""
    if text.startswith(_APOSTROPHES, end) and to.startswith(word) and not text[end + 1 : end + 2].isalnum():
        before = text[max(start - _QUOTE_REACH, 0) : start].split()
        if not any(chunk.lstrip('("').startswith(_APOSTROPHES) for chunk in before):
            return start, end + 1
    elif text.endswith(_APOSTROPHES, 0, start) and to.endswith(word) and not text[max(start - 2, 0) : start - 1].isalnum():
        after = text[end : end + _QUOTE_REACH].split()
        if not any(chunk.rstrip('.,!?)"').endswith(_APOSTROPHES) for chunk in after):
            return start - 1, end
    return start, end
