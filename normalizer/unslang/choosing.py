"""Ranks the candidates of a batch's undecided words, and writes the choices into their posts."""

from bisect import insort
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from unslang.casing import CAPITAL, LOWER, TITLE, UPPER, carry
from unslang.edits import Edit, Entity
from unslang.explanation import Suggestion
from unslang.features import FEATURES, LABEL_CODES, Candidate, in_context
from unslang.lexicon import ZIPF_STEPS, Standing
from unslang.pack import Manifest, Pack
from unslang.reading.sites import Site
from unslang.words import NAME, STANDARD, UNKNOWN
from unslang_filters import WORD_KINDS

_APOSTROPHES = ("'", "\N{RIGHT SINGLE QUOTATION MARK}", "\N{LEFT SINGLE QUOTATION MARK}")
_QUOTE_REACH = 200
_LIKELY = 0.2
_SITES_AT_ONCE = 2000
"""Describing a word takes a few kilobytes, and one post may have 100,000 to decide."""
_COLUMNS = {name: place for place, name in enumerate(FEATURES)}
_EVERYDAY = 4.5 * ZIPF_STEPS
_HALF, _A_SIXTH = 128 - 8, 128 - 20
"""As values of a feature that measures fit."""
_start = attrgetter("start")
_NO_LIKELY_READING = 0.15
"""A capitalized word is taken for a name when no candidate has even this confidence."""


def feature_rows(pack: Pack, sites: Sequence[Site]) -> NDArray[np.uint8]:
    """A row for each candidate of each site. Every site must have a candidate."""
    contexts = [
        (site.shape, site.post_case, site.post_oov, *site.left, *site.right, site.closes) for site in sites
    ]
    return in_context(pack.bigrams, [site.candidates for site in sites], contexts)


def rank(pack: Pack, sites: Sequence[Site]) -> None:
    """Set the confidences of a batch's sites, which are in the order of the text."""
    sites = [site for site in sites if site.candidates]
    _score(pack, sites)
    # Where short forms adjoin (`y r u`), each was judged beside a guess at the other, which may be off.
    again: dict[int, Site] = {}
    for before, after in pairwise(sites):
        if after.start == before.end + 1 and after.result is before.result:
            left, right = _likely_rows(before)[1], _likely_rows(after)[0]
            if left != after.left[0] and before.kind in WORD_KINDS:
                after.left, again[id(after)] = (left, after.left[1]), after
            if right != before.right[0] and after.kind in WORD_KINDS:
                before.right, again[id(before)] = (right, before.right[1]), before
    _score(pack, list(again.values()))


def _score(pack: Pack, all_sites: Sequence[Site]) -> None:
    for first in range(0, len(all_sites), _SITES_AT_ONCE):
        sites = all_sites[first : first + _SITES_AT_ONCE]
        rows = feature_rows(pack, sites)
        confidences = pack.ranker.confidences(rows)
        for row in np.flatnonzero(_must_stay(rows)):
            confidences[row] = 0.0
        start = 0
        for site in sites:
            site.confidences = own = confidences[start : (start := start + len(site.candidates))]
            # Each candidate is scored alone, but only one can be right.
            if len(own) > 1 and (total := sum(own)) > 1 and not pack.manifest.recases:
                site.confidences = [round(confidence / total, 3) for confidence in own]


def _must_stay(rows: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Where the context speaks for what is written, against a corpus that has few such cases."""

    def feature(name: str) -> NDArray[np.uint8]:
        return rows[:, _COLUMNS[name]]

    length, to_right_fit = feature("length"), feature("to_right_fit")
    # A digit stays wherever the next word suits a number better, however well `have to` suits the last.
    number = (feature("digits") == length) & (feature("right_fit") > to_right_fit)
    real_word = (
        (feature("standing") >= Standing.COMMON) & (feature("label") == LABEL_CODES["maybe"]) & (length > 2)
    )
    # A real word stays if its replacement hardly fits (`a bout of`), or far worse than it does (`can cause`).
    # Only an everyday word's own fit tells: a rare one's pairs in posts are those of the short form.
    misfit = np.minimum(feature("to_left_fit"), to_right_fit) <= _A_SIXTH
    worse = (feature("fit_gain") <= _HALF) & (feature("frequency") >= _EVERYDAY)
    stays: NDArray[np.bool_] = number | (real_word & (misfit | worse))
    return stays


def _likely_rows(site: Site) -> tuple[int, int]:
    """The rows of the first and last words that the site probably stands for."""
    confidence = max(site.confidences)
    word, first, last = site.candidates[site.confidences.index(confidence)].rows
    return (first, last) if confidence > _LIKELY else (word, word)


def settle(site: Site, threshold: float, manifest: Manifest) -> None:
    """Replace the word if its best candidate is sure enough; otherwise say what it is."""
    word, shape, confidences = site.word, site.shape, site.confidences
    best: Candidate | Suggestion | None = word.settled
    confidence = word.settled.confidence if word.settled else 0.0
    if manifest.recases and confidences:
        confidences, cases = confidences[:-3], confidences[-3:]
        if max(cases) >= threshold and shape in (LOWER, TITLE, UPPER):
            shape = site.candidates[cases.index(max(cases)) - 3].shape or LOWER
    if confidences:
        confidence = max(confidences)
        best = site.candidates[confidences.index(confidence)]
    if best and confidence >= threshold:
        _replace(
            site, best.to if shape == LOWER else _in_case(site, shape, best, manifest), best.rule, confidence
        )
    elif shape != site.shape:
        _replace(site, carry(shape, word.key, manifest.alphabet, amid_capitals=False), "case", max(cases))
    elif site.kind not in WORD_KINDS:
        if site.kind != "phrase":
            insort(site.result.entities, Entity(site.kind, site.start, site.end), key=_start)
    elif word.status is NAME or (
        word.status is UNKNOWN and shape != LOWER and confidence < _NO_LIKELY_READING
    ):
        insort(site.result.entities, Entity("name", site.start, site.end), key=_start)
        if site.slot >= 0:
            site.result.unknown[site.slot] = ""


def _in_case(site: Site, shape: int, best: Candidate | Suggestion, manifest: Manifest) -> str:
    if best.to != best.to.lower():
        return best.to  # The operator chose its capitals.
    if shape == UPPER and best.rule == "acronym" and not site.amid_capitals:
        # `BTW` is not shouted: that is how acronyms are written.
        shape = CAPITAL if site.opens_sentence else LOWER
    return carry(shape, best.to, manifest.alphabet, amid_capitals=site.amid_capitals)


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
    if (text[end : end + 1].isalnum() or text.startswith(("#", "@"), end)) and not text[end - 1].isalnum():
        to += " "  # `w/friends`
    elif text.startswith(_APOSTROPHES, end) or text.endswith(_APOSTROPHES, 0, start):
        start, end = _with_elision_mark(text, start, end, site.word.key, to.lower())
    result.edits.append(Edit(start, end, to, rule, confidence))


def _with_elision_mark(text: str, start: int, end: int, word: str, to: str) -> tuple[int, int]:
    """The apostrophe of `goin'` or `'cause` goes when the letters come back, unless it is a quote mark."""
    if text.startswith(_APOSTROPHES, end) and to.startswith(word) and not text[end + 1 : end + 2].isalnum():
        before = text[max(start - _QUOTE_REACH, 0) : start].split()
        if not any(chunk.lstrip('("').startswith(_APOSTROPHES) for chunk in before):
            return start, end + 1
    elif (
        text.endswith(_APOSTROPHES, 0, start)
        and to.endswith(word)
        and not text[max(start - 2, 0) : start - 1].isalnum()
    ):
        after = text[end : end + _QUOTE_REACH].split()
        if not any(chunk.rstrip('.,!?)"').endswith(_APOSTROPHES) for chunk in after):
            return start - 1, end
    return start, end
