"""Step 6: replaces a word if its best candidate is sure enough, and otherwise says what it is."""

from unslang import rules
from unslang.casing import LOWER, TITLE, UPPER, carry
from unslang.edits import Edit, Entity
from unslang.engine import names, safety
from unslang.engine.drafts import Use
from unslang.engine.words import Candidate
from unslang.explanation import Suggestion
from unslang.pack.pack import Pack

_APOSTROPHES = ("'", "\N{RIGHT SINGLE QUOTATION MARK}", "\N{LEFT SINGLE QUOTATION MARK}")
_QUOTE_REACH = 200
_SHOUT_REACH = 30
_CASES = 3
"""In a pack that mends capitals, a word's last candidates are itself in each letter case."""


def choose(pack: Pack | None, use: Use, threshold: float) -> Edit | Entity | None:
    word, shape, confidences, manifest = use.word, use.shape, use.confidences, use.post.manifest
    best: Candidate | Suggestion | None = word.settled
    confidence = word.settled.confidence if word.settled else 0.0
    if manifest.recases and confidences:
        confidences, cases = confidences[:-_CASES], confidences[-_CASES:]
        if max(cases) >= threshold and shape in (LOWER, TITLE, UPPER):
            shape = use.candidates[cases.index(max(cases)) - _CASES].shape or LOWER
    if confidences:
        confidence = max(confidences)
        best = use.candidates[confidences.index(confidence)]
        threshold = max(threshold, best.least_confidence)
        if pack and pack.context and confidence >= threshold:
            threshold = max(threshold, safety.least_confidence_here(pack, use, best))
    if best and confidence >= threshold and not (pack and safety.is_part_of_a_word(pack, use)):
        return replacement(use, shape, best, confidence)
    if shape != use.shape:
        recased = carry(shape, word.key, manifest.alphabet, amid_capitals=False)
        return _edit(use, recased, rules.CASE, max(cases))
    if use.is_word:
        return Entity("name", use.start, use.end) if names.is_a_name_after_ranking(use, confidence) else None
    return None if use.kind == "phrase" else Entity(use.kind, use.start, use.end)


def replacement(use: Use, shape: int, best: Candidate | Suggestion, confidence: float) -> Edit:
    return _edit(use, best.to if shape == LOWER else _in_case(use, shape, best), best.rule, confidence)


def _in_case(use: Use, shape: int, best: Candidate | Suggestion) -> str:
    if best.to != best.to.lower() or use.word.cased:
        return best.to  # The operator chose its capitals.
    if shape == UPPER and _is_an_unshouted_acronym(use, best):
        shape = TITLE if use.opens_sentence else LOWER
    return carry(shape, best.to, use.post.manifest.alphabet, amid_capitals=use.amid_capitals)


def _is_an_unshouted_acronym(use: Use, best: Candidate | Suggestion) -> bool:
    """`BTW` is not shouted: that is how acronyms are written."""
    if best.rule != rules.DICTIONARY:
        return best.rule == rules.ACRONYM and not use.amid_capitals
    # The operator's acronyms stand among others (`raised AAPL PT`), so a shout takes more capitals.
    key, near = use.word.key, use.post.text[max(use.start - _SHOUT_REACH, 0) : use.end + _SHOUT_REACH]
    is_acronym = " " not in key and (" " in best.to or len(key) == 2)
    return is_acronym and not (use.amid_capitals and sum(map(str.isupper, near.split())) > 3)


def _edit(use: Use, to: str, rule: str, confidence: float) -> Edit:
    text, start, end = use.post.text, use.start, use.end
    if to == text[start:end]:
        return Edit(start, end, to, rule, confidence)
    if (text[end : end + 1].isalnum() or text.startswith(("#", "@"), end)) and not text[end - 1].isalnum():
        to += " "  # `w/friends`
    elif text.startswith(_APOSTROPHES, end) or text.endswith(_APOSTROPHES, 0, start):
        start, end = _with_elision_mark(text, start, end, use.word.key, to.lower())
    return Edit(start, end, to, rule, confidence)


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
