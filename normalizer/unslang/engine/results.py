"""Step 8: builds each post's result from what the earlier steps found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from unslang import rules
from unslang.edits import Edit, Entity, Result, apply_edits
from unslang.engine.drafts import Choice, Draft
from unslang.engine.wording import in_words
from unslang.engine.words import STANDARD, UNKNOWN
from unslang.options import Options

_MASKS = {"mention": "@user", "url": "http"}
"""As Twitter transformers were trained; any other kind becomes `<kind>`."""
_OF_LETTERS = (*rules.OF_ENCODING, rules.STYLED, rules.LOOK_ALIKE)
_start = attrgetter("start")


class ResultBuilder:
    def __init__(self, options: Options, languages: Sequence[str]) -> None:
        """`languages` are those with a pack. In any other, no word is reported as unknown."""
        self._languages = languages
        self._stand_ins = {kind: _MASKS.get(kind, f"<{kind}>") for kind in options.mask}
        self._stand_ins |= dict.fromkeys(options.strip, "")
        asked = {"hashtag": options.split_hashtags, "emoji": options.name_emoji}
        self._in_words = {kind for kind in asked if asked[kind] and kind not in self._stand_ins}
        self._strips_marks = options.strip_special
        self._strips = bool(options.strip or options.strip_special)

    def build(
        self, draft: Draft, choices: Iterable[Choice], dictionary: int, fall_back: Callable[[Draft], None]
    ) -> Result:
        """The result takes the draft's lists over, so a draft serves once."""
        text, edits, entities, unknown = draft.text, draft.edits, draft.entities, draft.unknown
        words, oov, entities_read = draft.words, draft.nonstandard, len(entities)
        for use, outcome in choices:
            if outcome is None:
                if use.word.status is UNKNOWN and use.is_word:
                    unknown.append((use.start, use.end, use.word.key))
            elif isinstance(outcome, Entity):
                entities.append(outcome)
            elif outcome.to != text[outcome.start : outcome.end]:
                edits.append(outcome)
                # What passed for a number (`2`) or a standard word (`cause`) was a short form after all.
                if use.kind not in ("word", "script", "phrase"):
                    words, oov = words + 1, oov + 1
                elif use.word.status is STANDARD and outcome.rule != rules.CASE:
                    oov += 1
        if unknown and draft.lang in self._languages:
            fall_back(draft)
        if len(entities) > entities_read:
            entities.sort(key=_start)
        if self._stand_ins:
            edits += self._masks_and_strips(text, entities)
        if self._in_words:
            edits += in_words(draft, self._in_words, marks_stay=not self._strips_marks)
        if len(edits) > 1:
            edits = _outermost(edits)
        if self._strips:
            edits = _mind_the_gaps(text, edits)
        normalized = apply_edits(text, edits) if edits else text
        lang, pack = draft.lang, draft.manifest.version
        listed = [*{each[2]: None for each in sorted(unknown)}] if unknown and lang in self._languages else []
        return Result(text, normalized, lang, edits, entities, listed, words, oov, pack, dictionary)

    def _masks_and_strips(self, text: str, entities: Iterable[Entity]) -> Iterator[Edit]:
        for entity in entities:
            to = self._stand_ins.get(entity.kind)
            if to is not None and to != text[entity.start : entity.end]:
                yield Edit(entity.start, entity.end, to, rules.MASK if to else rules.STRIP, 1.0)


def _outermost(edits: list[Edit]) -> list[Edit]:
    """In order, without those that another covers: a replaced word needs no escape undone."""
    edits.sort(key=_start)
    kept = edits[:1]
    for edit in edits[1:]:
        if edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.start == kept[-1].start:
            kept[-1] = max(kept[-1], edit, key=lambda edit: (edit.end, edit.rule not in _OF_LETTERS))
    return kept


def _mind_the_gaps(text: str, edits: list[Edit]) -> list[Edit]:
    """Join removals with the spaces around them, leaving one space between words and none at an end."""
    joined: list[Edit] = []
    for edit in edits:
        if edit.rule != rules.STRIP:
            joined.append(edit)
            continue
        start, end = edit.start, edit.end
        floor = joined[-1].end if joined else 0
        while start > floor and text[start - 1] == " ":
            start -= 1
        while text[end : end + 1] == " ":
            end += 1
        if joined and joined[-1].rule == rules.STRIP and start == floor:
            start = joined.pop().start
        at_an_end = start == 0 or end == len(text) or text[start - 1].isspace() or text[end].isspace()
        before_a_mark = text[end - 1] != " " and text[end : end + 1] in (".", ",", "!", "?", ":", ";", ")")
        joined.append(Edit(start, end, "" if at_an_end or before_a_mark else " ", rules.STRIP, 1.0))
    return joined
