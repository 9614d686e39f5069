"""Rewords the slang of a post that switches into English, as the pack's corpus of such posts does."""

import re

from msgspec.structs import replace

from unslang import rules
from unslang.casing import carry, shape_of
from unslang.edits import Edit
from unslang.engine.chunks.planner import Planner
from unslang.engine.drafts import Choice, Draft
from unslang.pack.manifest import Mixing

_CONFIDENCE = 0.7
_WORDS = re.compile(r"(?<!\S)[a-z]+(?=[.,!?)]*(?:\s|$))")


def switches_to_english(mixing: Mixing, text: str) -> bool:
    return not mixing.english.isdisjoint(_WORDS.findall(text))


def reword(mixing: Mixing, planner: Planner, draft: Draft, choices: list[Choice]) -> None:
    """It runs after the words are mended, so that `bgt` goes the way of `banget`."""
    if draft.twin or planner.threshold > _CONFIDENCE:
        return
    readings = {word: to for word, to in mixing.readings.items() if word not in planner.classifier.decisions}

    def reworded(edit: Edit) -> Edit:
        written = draft.text[edit.start : edit.end]
        to = readings.get(written.lower()) or readings.get(edit.to.lower())
        if edit.rule == rules.DICTIONARY or not to:
            return edit
        to = carry(shape_of(edit.to), to, "", amid_capitals=False)
        return replace(edit, to=to, rule=rules.SHORT_FORM, confidence=min(edit.confidence, _CONFIDENCE))

    draft.edits = [*map(reworded, draft.edits)]
    choices[:] = [(use, reworded(each) if isinstance(each, Edit) else each) for use, each in choices]
    if words := [word for word in _WORDS.finditer(draft.text) if word[0] in readings]:
        found = [*draft.edits, *draft.entities, *(outcome for _, outcome in choices if outcome)]
        taken = {at for each in found for at in range(each.start, each.end)}
        draft.edits += [
            Edit(*word.span(), readings[word[0]], rules.SHORT_FORM, _CONFIDENCE)
            for word in words
            if word.start() not in taken
        ]
    draft.edits = [edit for edit in draft.edits if edit.to != draft.text[edit.start : edit.end]]
