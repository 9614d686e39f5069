"""Step 3: follows each chunk's plan, and leaves the words that only their context can decide."""

from collections.abc import Iterable, Sequence

from unslang.casing import LOWER, TITLE, shape_of
from unslang.edits import Edit, Entity
from unslang.engine import names
from unslang.engine.chunks.lettering import is_in_earnest
from unslang.engine.chunks.planner import Planner
from unslang.engine.chunks.plans import (
    CheckLettering,
    MakeEdit,
    NoteEntity,
    ReportUnknown,
    SearchPost,
    TryPhrases,
    Unmask,
    WeighWord,
)
from unslang.engine.chunks.scan import PlannedChunk
from unslang.engine.drafts import Draft, Use
from unslang.engine.words import NAME, STANDARD, TERM, Word


def read(planner: Planner, drafts: Sequence[Draft], chunks: Iterable[PlannedChunk]) -> list[Use]:
    """Write what is sure into the batch's `drafts`, and return the rest in the order of the text."""
    uses: list[Use] = []
    current = -1
    for place, offset, plan in chunks:
        if plan is None:
            continue
        if place != current:
            current, draft, phrase_end = place, drafts[place], 0
        draft.nonstandard += plan.nonstandard
        for step in plan.steps:
            start, end = offset + step.start, offset + step.end
            if start < phrase_end and (type(step) is not MakeEdit or step.yields_to_phrases):
                continue
            # Not a `match` statement, whose class patterns take three times as long.
            if type(step) is NoteEntity:
                draft.entities.append(Entity(step.kind, start, end, step.words))
            elif type(step) is MakeEdit:
                draft.edits.append(Edit(start, end, step.to, step.rule, step.confidence))
            elif type(step) is WeighWord:
                if step.shape == TITLE and names.is_a_new_name(step.word, draft.text, start):
                    draft.entities.append(Entity("name", start, end))
                else:
                    use = Use(draft, start, end, step.kind, step.word, step.shape, step.left, step.right)
                    uses += _unless_a_name(planner, use)
            elif type(step) is ReportUnknown:
                draft.unknown.append((start, end, step.key))
            elif type(step) is TryPhrases and (found := step.phrases.match(draft.text, start, end)):
                key, phrase_end = found
                word = planner.cased(key, draft.text[start:phrase_end]) or planner.words[key]
                uses += _read_phrase(planner, draft, word, start, phrase_end)
            elif type(step) is SearchPost:
                draft.searches |= step.searches
            elif type(step) is Unmask:
                draft.suspects = draft.suspects or []
                draft.suspects.append((start, end, step.disguise))
            elif type(step) is CheckLettering and is_in_earnest(step, draft.text, start, end):
                phrase_end = end
    return uses


def _read_phrase(planner: Planner, draft: Draft, word: Word, start: int, end: int) -> list[Use]:
    if word.status is NAME or word.status is TERM:
        draft.entities.append(Entity("name" if word.status is NAME else "term", start, end))
    elif word.replaceable:
        use = Use(draft, start, end, "phrase", word, shape_of(draft.text[start:end]))
        return _unless_a_name(planner, use)
    return []


def _unless_a_name(planner: Planner, use: Use) -> list[Use]:
    """The use; or nothing, if its neighbours make it a name, which is then noted."""
    if use.shape == LOWER and use.word.key not in planner.manifest.conventions.name_particles:
        return [use]
    planner.neighbours.find(use)
    if not (planner.pack and names.is_a_name_in_context(planner.pack, use)):
        return [use]
    if use.kind != "phrase" and use.word.status is not STANDARD:
        use.post.entities.append(Entity("name" if use.kind == "word" else use.kind, use.start, use.end))
    return []
