"""Step 7: finds the code in a post, and weighs each word that may be in disguise against its context."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from unslang import rules
from unslang.dictionary import fold
from unslang.edits import Edit, Entity
from unslang.engine.chunks.planner import Planner
from unslang.engine.claims import Claim, overlap_test
from unslang.engine.disguises.contractions import broken_contractions
from unslang.engine.disguises.spaced import spaced_letters
from unslang.engine.drafts import INFORMAL, Choice, Draft
from unslang.engine.guesses import Disguise, Search, Suspect
from unslang.pack.context import NAME, REACH, ContextModel
from unslang.pack.lexicon import ZIPF_STEPS
from unslang_filters.blocks import code_spans

_CODE, _SPACED, _BROKEN = map(int, (Search.CODE, Search.SPACED_LETTERS, Search.BROKEN_CONTRACTION))
_LEFT_ALONE = Disguise((), shields=True)
_REACH = 40
_opens_bold_type = re.compile(r"(?<![\w*])\*\*(?:\w|\Z)").search
_AT_ONCE = 2000
"""Suspects to a call of the context model, which bounds its memory."""
_PLAIN_TALK = -6
"""Nearly all tweets are more informal than this, and nearly all of Wikipedia is less so."""
_WITHOUT_A_MODEL = ZIPF_STEPS // 2
"""A guess that no context can bear out must be three times as likely."""


def unmask(
    planners: Mapping[str, Planner], drafts: Sequence[Draft], choices: Mapping[int, Sequence[Choice]]
) -> Iterator[tuple[Draft, list[Claim]]]:
    """Each draft that has claims, with those, in order and apart."""
    claims: dict[int, list[Claim]] = defaultdict(list)
    waiting: dict[Planner, list[tuple[Draft, Suspect]]] = defaultdict(list)
    for draft in drafts:
        planner = planners[draft.lang]
        code = [*code_spans(draft.text)] if draft.searches & _CODE else []
        if code:
            claims[draft.place] = [Claim(start, end, Entity("code", start, end)) for start, end in code]
        if suspects := _suspects(planner, draft):
            for suspect in _still_open(draft, suspects, code, choices.get(draft.place, ())):
                waiting[planner].append((draft, suspect))
    for planner, own in waiting.items():
        for first in range(0, len(own), _AT_ONCE):
            part = own[first : first + _AT_ONCE]
            for (draft, suspect), lifts in zip(part, _lifts(planner, part), strict=True):
                if claim := _decide(planner, draft.text, suspect, lifts):
                    claims[draft.place].append(claim)
    for draft in drafts if claims else ():
        if draft.place in claims:
            yield draft, sorted(claims[draft.place], key=lambda claim: claim.start)


def _suspects(planner: Planner, draft: Draft) -> list[Suspect]:
    found: list[Suspect] = []
    if known := planner.suspicions.known:
        if draft.searches & _SPACED:
            found += spaced_letters(known, draft.text)
            if not planner.suspicions.sees_through:
                found = [(start, end, _LEFT_ALONE) for start, end, each in found if each.shields]
        if draft.searches & _BROKEN:
            found += broken_contractions(known, draft.text)
    decisions = planner.classifier.decisions
    if found and decisions:
        found = [each for each in found if fold(draft.text[each[0] : each[1]]) not in decisions]
    return found + draft.suspects if draft.suspects else found


def _still_open(
    draft: Draft, suspects: list[Suspect], code: list[tuple[int, int]], choices: Sequence[Choice]
) -> Iterator[Suspect]:
    """Those that are no part of code, of one of the operator's entries, or of a longer suspect."""
    chosen = [outcome for _, outcome in choices if isinstance(outcome, Edit)]
    decided = [(each.start, each.end) for each in (*draft.edits, *chosen) if each.rule == rules.DICTIONARY]
    decided += [(each.start, each.end) for each in draft.entities if each.kind == "term"]
    is_code, is_decided = overlap_test(code), overlap_test(sorted(decided))
    is_edited = overlap_test([(each.start, each.end) for each in chosen])
    done = 0
    for start, end, disguise in sorted(suspects, key=lambda suspect: (suspect[0], -suspect[1])):
        if start >= done and not is_code(start, end) and not is_decided(start, end):
            done = end
            if not (disguise.yields and is_edited(start, end)):
                yield start, end, disguise


def _lifts(planner: Planner, suspects: Sequence[tuple[Draft, Suspect]]) -> Iterator[list[int]]:
    """For each guess, how much better than its rival it suits the context, in the steps of the word table."""
    pack, windows = planner.pack, planner.windows
    if not (pack and pack.context and windows is not None):
        yield from ([-_WITHOUT_A_MODEL] * len(disguise.guesses) for _, (_, _, disguise) in suspects)
        return
    model, table = pack.context, pack.table
    around = (
        np.array([windows.around(draft.text, start, end) for draft, (start, end, _) in suspects]) % INFORMAL
    )
    disguises = [disguise for _, (_, _, disguise) in suspects]
    texts = [(*each.rivals, *(guess.to.lower() for guess in each.guesses)) for each in disguises]
    expected = model.expectations(around.reshape(-1, 2, REACH)).repeat([*map(len, texts)], axis=1)
    first, last = (
        np.array([model.ends_of(text, table) for own in texts for text in own], int).reshape(-1, 2).T
    )
    left, right, both = model.lifts(expected, np.array([first, last, first]))
    # Several words are judged by their ends. A lift is in quarter bits, each a fifth more than a step.
    lifts = iter((np.where(first == last, both, left + right) * 6 // 5).tolist())
    for disguise, formality in zip(disguises, _formality(model, around), strict=True):
        rival = max([next(lifts) for _ in disguise.rivals], default=0) + formality * (NAME in disguise.rivals)
        yield [next(lifts) - rival for _ in disguise.guesses]


def _formality(model: ContextModel, windows: NDArray[np.intp]) -> list[int]:
    """How much a formal context counts against a guess. There, an odd word is a name or a term."""
    mean = model.arrays["informality"][windows].sum(axis=1) * 4 // ((windows > 0).sum(axis=1) + 1)
    doubts: list[int] = (3 * (_PLAIN_TALK - mean)).clip(0, 3 * ZIPF_STEPS).tolist()
    return doubts


def _decide(planner: Planner, text: str, suspect: Suspect, lifts: Sequence[int]) -> Claim | None:
    start, end, disguise = suspect
    if text.endswith("**", 0, end) and _opens_bold_type(text, max(start - 5 * _REACH, 0), start):
        return None
    if disguise.guesses:
        doubt = (
            _looks_like_a_name(text, start, end) if NAME in disguise.rivals and text[start].isupper() else 0
        )
        odds = [
            10 ** ((guess.odds + lift - doubt) / ZIPF_STEPS)
            for guess, lift in zip(disguise.guesses, lifts, strict=True)
        ]
        best, confidence = disguise.guesses[odds.index(max(odds))], round(max(odds) / (1 + sum(odds)), 3)
        if confidence >= planner.threshold:
            return Claim(start, end, Edit(start, end, best.to, best.rule, confidence))
    return Claim(start, end, disguise.key) if disguise.key or disguise.shields else None


def _looks_like_a_name(text: str, start: int, end: int) -> int:
    """How much the capitals of a word count against any guess, in the steps of the word table."""
    before, after = text[max(start - _REACH, 0) : start].split()[-1:], text[end : end + _REACH].split()[:1]
    beside = [chunk for chunk in before + after if chunk[0].isalpha() and len(chunk) > 1]
    if text[start:end].isupper():
        return 0 if any(map(str.isupper, beside)) else ZIPF_STEPS // 2
    opens = not before or before[0][-1] in ".!?:" or before[0][0] == "@"
    is_beside_a_name = any(map(str.istitle, after if opens else beside))
    return ZIPF_STEPS // 2 * (1 + 2 * (not opens) + 3 * is_beside_a_name)
