"""Applies the operator's fallbacks, to the words that every other step has left unknown."""

from unslang import rules
from unslang.casing import shape_of
from unslang.engine.choosing import replacement
from unslang.engine.chunks.planner import Planner
from unslang.engine.drafts import Draft, Use
from unslang.engine.words import UNKNOWN, Word
from unslang.explanation import Suggestion


def fall_back(planner: Planner, draft: Draft) -> None:
    """Turn each of the draft's unknown words that has a fallback into an edit."""
    decisions, left = planner.classifier.decisions, []
    for start, end, key in draft.unknown:
        written = draft.text[start:end]
        if not ((decision := decisions.fallback(key, written)) and decision.to):
            left.append((start, end, key))
        elif decision.to != (decision.written or key):  # A word's fallback to itself only accepts it.
            to = Suggestion(decision.to, rules.DICTIONARY, 1.0)
            word = Word(key, UNKNOWN, settled=to, decided=True, cased=bool(decision.written))
            use = Use(draft, start, end, "word", word, shape_of(written))
            planner.neighbours.find(use)
            draft.edits.append(replacement(use, use.shape, to, 1.0))
    draft.unknown[:] = left
