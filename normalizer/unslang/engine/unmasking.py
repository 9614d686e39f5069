"""Step 7: finds the code in a post, and weighs each word that may be in disguise against its context."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from unslang import rules
from unslang.dictionary import fold
from unslang.edits import Edit, Entity
from unslang.engine.chunks.planner import Planner
from unslang.engine.claims import Claim, overlap_test
from unslang.engine.disguises.contractions import broken_contractions
from unslang.engine.disguises.spaced import spaced_letters
from unslang.engine.disguises.surroundings import Doubt, is_a_stage_name, is_in_a_name, surroundings
from unslang.engine.disguises.weights import RULES, TENFOLD, weigh
from unslang.engine.drafts import Choice, Draft
from unslang.engine.guesses import Disguise, Search, Suspect, Traits
from unslang_filters.blocks import code_spans

_CODE, _SPACED, _BROKEN = map(int, (Search.CODE, Search.SPACED_LETTERS, Search.BROKEN_CONTRACTION))
_LEFT_ALONE = Disguise((), shields=True)
_REACH = 200
_opens_bold_type = re.compile(r"(?<![\w*])\*\*(?:\w|\Z)").search
_AT_ONCE = 2000
"""Suspects to a call of the context model, which bounds its memory."""


def unmask(
    planners: Mapping[str, Planner], drafts: Sequence[Draft], choices: Mapping[int, Sequence[Choice]]
) -> Iterator[tuple[Draft, list[Claim]]]:
    """Each draft that has claims, with those, in order and apart."""
    claims: dict[int, list[Claim]] = defaultdict(list)
    waiting: dict[Planner, list[Doubt]] = defaultdict(list)
    for draft in drafts:
        planner = planners[draft.lang]
        code = [*code_spans(draft.text)] if draft.searches & _CODE else []
        if code:
            claims[draft.place] = [Claim(start, end, Entity("code", start, end)) for start, end in code]
        waiting[planner] += doubts(planner, draft, code, choices.get(draft.place, ()))
    for planner, own in waiting.items():
        for doubt, traits in in_context(planner, own):
            if claim := _decide(planner, doubt, traits):
                claims[doubt.draft.place].append(claim)
    for draft in drafts if claims else ():
        if draft.place in claims:
            yield draft, sorted(claims[draft.place], key=lambda claim: claim.start)


def in_context(planner: Planner, doubts: Sequence[Doubt]) -> Iterator[tuple[Doubt, list[Traits]]]:
    """With the traits that its post gives each of its guesses."""
    yield from ((doubt, []) for doubt in doubts if not doubt.disguise.guesses)
    guessed = [doubt for doubt in doubts if doubt.disguise.guesses]
    for first in range(0, len(guessed), _AT_ONCE):
        part, pack, windows = guessed[first : first + _AT_ONCE], planner.pack, planner.windows
        around = (
            [windows.around(each.draft.text, each.start, each.end) for each in part]
            if windows is not None
            else []
        )
        yield from zip(part, surroundings(pack, part, around), strict=True)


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


def doubts(
    planner: Planner, draft: Draft, code: list[tuple[int, int]], choices: Sequence[Choice]
) -> Iterator[Doubt]:
    """The suspects that are no part of code, of one of the operator's entries, or of a longer suspect."""
    if not (suspects := _suspects(planner, draft)):
        return
    chosen = [outcome for _, outcome in choices if isinstance(outcome, Edit)]
    decided = [(each.start, each.end) for each in (*draft.edits, *chosen) if each.rule == rules.DICTIONARY]
    decided += [(each.start, each.end) for each in draft.entities if each.kind == "term"]
    is_code, is_decided = overlap_test(code), overlap_test(sorted(decided))
    is_edited = overlap_test([(each.start, each.end) for each in chosen])
    uses = {(use.start, use.end): use for use, _ in choices}
    done = 0
    for start, end, disguise in sorted(suspects, key=lambda suspect: (suspect[0], -suspect[1])):
        if start >= done and not is_code(start, end) and not is_decided(start, end):
            done = end
            if disguise.yields and (is_edited(start, end) or is_in_a_name(draft.text, start, end, disguise)):
                continue
            if not is_a_stage_name(draft.text, start, end):
                yield Doubt(draft, start, end, disguise, uses.get((start, end)))


def _decide(planner: Planner, doubt: Doubt, in_post: Sequence[Traits]) -> Claim | None:
    text, start, end, disguise = doubt.draft.text, doubt.start, doubt.end, doubt.disguise
    if text.endswith("**", 0, end) and _opens_bold_type(text, max(start - _REACH, 0), start):
        return None
    if disguise.guesses and (known := planner.suspicions.known):
        odds = [
            10 ** ((guess.odds + weigh(known.weights, guess.kind, traits)) / TENFOLD)
            for guess, traits in zip(disguise.guesses, in_post, strict=True)
        ]
        best, confidence = disguise.guesses[odds.index(max(odds))], round(max(odds) / (1 + sum(odds)), 3)
        if confidence >= planner.threshold:
            return Claim(start, end, Edit(start, end, best.to, RULES[best.kind], confidence))
    return Claim(start, end, disguise.key) if disguise.key or disguise.shields else None
