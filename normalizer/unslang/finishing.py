"""Puts a post's edits in order, masks and strips what the options ask for, and writes the normalized text."""

from collections.abc import Mapping
from operator import attrgetter

from unslang.edits import Edit, Result, apply_edits
from unslang.options import Options

_MASKS = {"mention": "@user", "url": "http"}
"""As Twitter transformers were trained; any other kind becomes `<kind>`."""


_UNDONE = ("html", "curly-apostrophe")
_start = attrgetter("start")


def entity_replacements(options: Options) -> dict[str, str]:
    """What takes the place of each kind of entity that is not kept."""
    return {kind: _MASKS.get(kind, f"<{kind}>") for kind in options.mask} | dict.fromkeys(options.strip, "")


def finish(result: Result, replacements: Mapping[str, str], *, strips: bool) -> None:
    if result.unknown:
        result.unknown = list(filter(None, dict.fromkeys(result.unknown)))
    edits = result.edits
    if replacements:
        for entity in result.entities:
            if (to := replacements.get(entity.kind)) is not None and to != result.text[
                entity.start : entity.end
            ]:
                edits.append(Edit(entity.start, entity.end, to, "mask" if to else "strip", 1.0))
    if len(edits) > 1:
        edits = _outermost(edits)
    if edits:
        result.edits = _mind_the_gaps(result.text, edits) if strips else edits
        result.normalized = apply_edits(result.text, result.edits)


def _outermost(edits: list[Edit]) -> list[Edit]:
    """In order, without those that another covers: a replaced word needs no escape undone."""
    edits.sort(key=_start)
    kept = edits[:1]
    for edit in edits[1:]:
        if edit.start >= kept[-1].end:
            kept.append(edit)
        elif edit.start == kept[-1].start:
            kept[-1] = max(kept[-1], edit, key=lambda edit: (edit.end, edit.rule not in _UNDONE))
    return kept


def _mind_the_gaps(text: str, edits: list[Edit]) -> list[Edit]:
    """Join removals with the spaces around them, leaving one space between words and none at an end."""
    joined: list[Edit] = []
    for edit in edits:
        if edit.rule != "strip":
            joined.append(edit)
            continue
        start, end = edit.start, edit.end
        floor = joined[-1].end if joined else 0
        while start > floor and text[start - 1] == " ":
            start -= 1
        while text[end : end + 1] == " ":
            end += 1
        if joined and joined[-1].rule == "strip" and start == floor:
            start = joined.pop().start
        at_an_end = start == 0 or end == len(text) or text[start - 1].isspace() or text[end].isspace()
        before_a_mark = text[end - 1] != " " and text[end : end + 1] in (".", ",", "!", "?", ":", ";", ")")
        joined.append(Edit(start, end, "" if at_an_end or before_a_mark else " ", "strip", 1.0))
    return joined
