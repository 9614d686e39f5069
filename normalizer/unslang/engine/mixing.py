"""Rewords the slang of a post that switches into English, as the pack's corpus of such posts does."""

import re
from collections.abc import Container
from itertools import repeat

from msgspec.structs import replace

from unslang import rules
from unslang.casing import carry, shape_of
from unslang.edits import Edit
from unslang.engine.drafts import Choice, Draft
from unslang.pack.manifest import Mixing

_CONFIDENCE = 0.7
_MARKS = ".,!?)"
_WORDS = re.compile(rf"(?<!\S)[a-z]+(?=[{_MARKS}]*(?:\s|$))")


class Mixer:
    """It runs after the words are mended, so that `kyk` goes the way of `kayak`."""

    def __init__(self, mixing: Mixing, decided: Container[str], threshold: float) -> None:
        """The operator's `decided` words are left alone."""
        self._english = mixing.english
        readings = mixing.readings if threshold <= _CONFIDENCE else {}
        self._readings = {word: to for word, to in readings.items() if word not in decided}

    def reword(self, draft: Draft, choices: list[Choice]) -> bool:
        """Returns whether the post switches into English."""
        words = [*map(str.rstrip, draft.text.split(), repeat(_MARKS))]
        if self._english.isdisjoint(words):
            return False
        edits = draft.edits + [each for _, each in choices if type(each) is Edit]
        slang = self._readings.keys()
        is_written = not slang.isdisjoint(map(str.lower, words))
        if not draft.twin and (is_written or not slang.isdisjoint([edit.to.lower() for edit in edits])):
            draft.edits = [self._reworded(draft.text, edit) for edit in draft.edits]
            choices[:] = [
                (use, self._reworded(draft.text, each) if type(each) is Edit else each)
                for use, each in choices
            ]
            if is_written:
                draft.edits += self._of_unedited_words(draft, choices)
            draft.edits = [edit for edit in draft.edits if edit.to != draft.text[edit.start : edit.end]]
        return True

    def _reworded(self, text: str, edit: Edit) -> Edit:
        to = self._readings.get(text[edit.start : edit.end].lower()) or self._readings.get(edit.to.lower())
        if edit.rule == rules.DICTIONARY or not to:
            return edit
        to = carry(shape_of(edit.to), to, "", amid_capitals=False)
        return replace(edit, to=to, rule=rules.SHORT_FORM, confidence=min(edit.confidence, _CONFIDENCE))

    def _of_unedited_words(self, draft: Draft, choices: list[Choice]) -> list[Edit]:
        found = [*draft.edits, *draft.entities, *(outcome for _, outcome in choices if outcome)]
        taken = {at for each in found for at in range(each.start, each.end)}
        return [
            Edit(*word.span(), self._readings[word[0]], rules.SHORT_FORM, _CONFIDENCE)
            for word in _WORDS.finditer(draft.text)
            if word[0] in self._readings and word.start() not in taken
        ]
