"""Reports what became of each token of a normalized post."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

from unslang.casing import lower
from unslang.edits import Edit, Entity, Result
from unslang.explanation import Suggestion, TokenReport, WordClass
from unslang.reading.reader import Reader
from unslang.reading.sites import Site
from unslang.words import STANDARD
from unslang_filters import tokenize

Span = TypeVar("Span", Edit, Entity, Site)

_FIRST_LAYER = ("mention", "hashtag", "url", "email", "cashtag")
_FILTER_RULES = ("html", "curly-apostrophe", "mask", "strip")


def suggestions(site: Site) -> list[Suggestion]:
    scored = zip(site.candidates, site.confidences, strict=True)
    found = [
        Suggestion(candidate.to, candidate.rule, confidence)
        for candidate, confidence in scored
        if candidate.shape is None
    ]
    if settled := site.word.settled:
        found = [settled, *(other for other in found if other.to != settled.to)]
    return sorted(found, key=lambda suggestion: -suggestion.confidence)


def report_tokens(reader: Reader, result: Result, sites: Sequence[Site]) -> list[TokenReport]:
    reports = []
    unknown = set(result.unknown)
    for kind, start, end, clean in tokenize(result.text):
        edit, entity, site = _at(result.edits, start), _at(result.entities, start), _at(sites, start)
        replaced = edit is not None and edit.rule not in _FILTER_RULES
        word_class: WordClass | None = None
        note = "left alone"
        if replaced:
            word_class = "ill-formed"
        elif entity and entity.kind in ("name", "term"):
            word_class, note = "correct-oov", f"a {entity.kind}"
        elif kind in ("word", "script") and reader.pack is None:
            note = f"left alone: there is no pack for {result.lang}"
        elif kind in ("word", "script") and lower(clean) in unknown:
            word_class, note = "ill-formed", "no replacement is sure enough, so it is left for review"
        elif kind in ("word", "script"):
            status = reader.classifier.classify(lower(clean)).status
            word_class, note = "standard" if status is STANDARD else "correct-oov", status.value
        if edit:
            note = f"{edit.rule}: becomes {edit.to!r}" if edit.to.strip() else f"{edit.rule}: removed"
        layer = 3 if word_class else 1 if kind in _FIRST_LAYER else 2
        reports.append(
            TokenReport(
                start,
                end,
                result.text[start:end],
                kind,
                layer,
                word_class,
                note,
                suggestions(site) if site else _sure(edit if replaced else None),
            )
        )
    return reports


def _sure(edit: Edit | None) -> list[Suggestion]:
    """A sure short form is replaced without a site."""
    return [Suggestion(edit.to, edit.rule, edit.confidence)] if edit else []


def _at(spans: Sequence[Span], position: int) -> Span | None:
    place = bisect_right(spans, position, key=lambda span: span.start)
    return spans[place - 1] if place and position < spans[place - 1].end else None
