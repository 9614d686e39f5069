"""For a post that may be Malay or Indonesian: keeps only the edits that both packs make."""

from collections.abc import Iterator, Sequence

from unslang import rules
from unslang.edits import Edit
from unslang.engine.drafts import Choice, Draft

_OF_NO_PACK = (rules.DICTIONARY, rules.STRIP, *rules.OF_ENCODING)


def keep_agreed(draft: Draft, choices: list[Choice], other: Draft, other_choices: Sequence[Choice]) -> None:
    """`other` is the same post, read as the other language."""
    theirs = {(edit.start, edit.end, edit.to) for edit in _edits(other, other_choices)}

    def is_disputed(edit: object) -> bool:
        return (
            isinstance(edit, Edit)
            and edit.rule not in _OF_NO_PACK
            and (edit.start, edit.end, edit.to) not in theirs
        )

    draft.edits = [edit for edit in draft.edits if not is_disputed(edit)]
    choices[:] = [(use, outcome) for use, outcome in choices if not is_disputed(outcome)]


def _edits(draft: Draft, choices: Sequence[Choice]) -> Iterator[Edit]:
    yield from draft.edits
    yield from (outcome for _, outcome in choices if isinstance(outcome, Edit))
