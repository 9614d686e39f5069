"""Reports what became of each token of a post, and what else a word might be."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

from unslang import rules
from unslang.casing import LOWER, lower
from unslang.edits import Edit, Entity, Result
from unslang.engine.batch import Engine
from unslang.engine.candidates import propose
from unslang.engine.chunks.planner import Planner
from unslang.engine.classifier import Classifier
from unslang.engine.drafts import ANYWHERE, Draft, Use
from unslang.engine.ranking import rank
from unslang.engine.words import ACCEPTED, NAME, STANDARD, TERM, UNKNOWN
from unslang.explanation import Explanation, Suggestion, TokenReport, WordClass
from unslang_filters import WORD_KINDS, tokenize

Span = TypeVar("Span", Edit, Entity, Use)

_FIRST_LAYER = ("mention", "hashtag", "url", "email", "cashtag")
_FILTER_RULES = (*rules.OF_ENCODING, rules.MASK, rules.STRIP, rules.HASHTAG, rules.EMOJI)
_STATUSES = {
    STANDARD: "a standard word",
    NAME: "a name",
    TERM: "a domain term",
    ACCEPTED: "slang or a foreign word, right as it stands",
    UNKNOWN: "not a known word",
}


def explain(engine: Engine, text: str, hint: str | None) -> Explanation:
    drafts, uses = engine.prepare([text], [hint])
    [result], [(planner, own)] = engine.decide(drafts, uses), uses.items()
    reasons = {edit.rule: rules.REASONS.get(edit.rule, "") for edit in result.edits}
    return Explanation(result, _report_tokens(planner.classifier, result, own), reasons)


def suggest(planner: Planner, key: str) -> list[Suggestion]:
    """The replacements for a word on its own, however unsure."""
    pack, classifier = planner.pack, planner.classifier
    if pack is None or not key:
        return []
    post = Draft(0, key, pack.manifest.lang, pack.manifest, words=1, shape=LOWER)
    use = Use(post, 0, len(key), "word", classifier.classify(key), LOWER, ANYWHERE, ANYWHERE)
    use.candidates = propose(pack, classifier.generator, [key], long_shots=True)[key]
    rank(pack, [use])
    return _suggestions(use)


def _suggestions(use: Use) -> list[Suggestion]:
    scored = zip(use.candidates, use.confidences, strict=True)
    found = [
        Suggestion(candidate.to, candidate.rule, confidence)
        for candidate, confidence in scored
        if candidate.shape is None
    ]
    if (settled := use.word.settled) and (use.window is None or not found):
        found = [settled, *(other for other in found if other.to != settled.to)]
    return sorted(found, key=lambda suggestion: -suggestion.confidence)


def _report_tokens(classifier: Classifier, result: Result, uses: Sequence[Use]) -> list[TokenReport]:
    reports = []
    unknown = set(result.unknown)
    for kind, start, end, clean in tokenize(result.text):
        edit, entity, use = _at(result.edits, start), _at(result.entities, start), _at(uses, start)
        replaced = edit is not None and edit.rule not in _FILTER_RULES
        word_class: WordClass | None = None
        note = "left alone"
        if replaced:
            word_class = "ill-formed"
        elif entity and entity.kind in ("name", "term"):
            word_class, note = "correct-oov", f"a {entity.kind}"
        elif entity and entity.kind == "code" and kind != "code":
            note = "code, left alone"
        elif kind in WORD_KINDS and classifier.pack is None:
            note = f"left alone: there is no pack for {result.lang}"
        elif lower(result.text[start:end]) in unknown or (kind in WORD_KINDS and lower(clean) in unknown):
            word_class, note = "ill-formed", "no replacement is sure enough, so it is left for review"
        elif kind in WORD_KINDS:
            status = (classifier.cased(lower(clean), clean) or classifier.classify(lower(clean))).status
            word_class, note = "standard" if status is STANDARD else "correct-oov", _STATUSES[status]
        if edit:
            note = f"{edit.rule}: becomes {edit.to!r}" if edit.to.strip() else f"{edit.rule}: removed"
        layer = 3 if word_class else 1 if kind in _FIRST_LAYER else 2
        # A sure short form is replaced by its plan, and has no use.
        sure = [Suggestion(edit.to, edit.rule, edit.confidence)] if edit and replaced else []
        found = _suggestions(use) if use else sure
        reports.append(TokenReport(start, end, result.text[start:end], kind, layer, word_class, note, found))
    return reports


def _at(spans: Sequence[Span], position: int) -> Span | None:
    place = bisect_right(spans, position, key=lambda span: span.start)
    return spans[place - 1] if place and position < spans[place - 1].end else None
