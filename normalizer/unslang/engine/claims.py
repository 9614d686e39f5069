"""Lets what was found of a longer span overrule what its words came to one by one."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from unslang.casing import lower
from unslang.edits import Edit, Entity
from unslang.engine.chunks.lettering import counts_at_once, lettering_rule
from unslang.engine.chunks.planner import Planner
from unslang.engine.drafts import Choice, Draft
from unslang.engine.words import STANDARD
from unslang_filters import WORD_KINDS, tokenize


class Claim(Struct, frozen=True, gc=False):
    start: int
    end: int
    outcome: Edit | Entity | str
    """A text is a key for `unknown`. If it is empty, the span is just left alone."""


def overlap_test(spans: Sequence[tuple[int, int]]) -> Callable[[int, int], bool]:
    """`spans` are in order and apart. The test says whether a start and an end overlap any."""
    ends = [end for _, end in spans]

    def overlaps(start: int, end: int) -> bool:
        place = bisect_right(ends, start)
        return place < len(spans) and spans[place][0] < end

    return overlaps


def overrule(
    planner: Planner, draft: Draft, choices: Sequence[Choice], claims: Sequence[Claim]
) -> list[Choice]:
    """Put `claims`, which are in order and apart, in the draft. Returns the choices that still hold."""
    is_claimed = overlap_test([(claim.start, claim.end) for claim in claims])
    # What the operator wants hidden is hidden in code too.
    hidden = [each for each in draft.entities if each.kind in planner.hidden_kinds]
    code = [claim.outcome for claim in claims if isinstance(claim.outcome, Entity)]
    is_in_code = overlap_test([(each.start, each.end) for each in code])
    hidden = [each for each in hidden if is_in_code(each.start, each.end)]
    draft.entities[:] = [each for each in draft.entities if not is_claimed(each.start, each.end)]
    draft.entities += [*hidden, *_around(code, hidden)]
    draft.entities.sort(key=lambda entity: entity.start)
    draft.edits[:] = [each for each in draft.edits if not is_claimed(each.start, each.end)]
    draft.unknown[:] = [each for each in draft.unknown if not is_claimed(*each[:2])]
    for claim in claims:
        if isinstance(claim.outcome, Edit):
            draft.edits.append(claim.outcome)
        elif isinstance(claim.outcome, str) and claim.outcome:
            draft.unknown.append((claim.start, claim.end, claim.outcome))
    _recount(planner, draft, claims, is_claimed)
    return [
        (use, outcome)
        for use, outcome in choices
        if not is_claimed(*((outcome.start, outcome.end) if outcome else (use.start, use.end)))
    ]


def _around(code: Sequence[Entity], hidden: Sequence[Entity]) -> Iterator[Entity]:
    """The parts of `code` that are not `hidden`."""
    place = 0
    for span in code:
        start = span.start
        while place < len(hidden) and hidden[place].start < span.end:
            if start < hidden[place].start:
                yield Entity(span.kind, start, hidden[place].start)
            start, place = hidden[place].end, place + 1
        if start < span.end:
            yield Entity(span.kind, start, span.end)


def _recount(
    planner: Planner, draft: Draft, claims: Sequence[Claim], is_claimed: Callable[[int, int], bool]
) -> None:
    """Code has no words, and a disguise is one word, out of vocabulary."""
    text = draft.text
    first, last = text.rfind(" ", 0, claims[0].start) + 1, text.find(" ", claims[-1].end)
    for kind, start, end, clean in tokenize(text[first : last if last > 0 else None]):
        if kind in WORD_KINDS and is_claimed(first + start, first + end):
            word = planner.cased(lower(clean), clean) or planner.words[lower(clean)]
            is_lettered = lettering_rule(text[first + start : first + end], clean)
            draft.words -= 1
            draft.nonstandard -= counts_at_once(word) if is_lettered else word.status is not STANDARD
    own = sum(not isinstance(claim.outcome, Entity) for claim in claims)
    draft.words += own
    draft.nonstandard += own
