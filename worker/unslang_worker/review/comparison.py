"""Compares two runs over the same posts: which words came out differently, and in how many posts."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, zip_longest

from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from unslang.dictionary import fold

_CONTEXT = 60
"""Characters of an example on either side of its change."""


class RecordedEdit(Struct, frozen=True, order=True, gc=False):
    start: int
    end: int
    to: str


class Recorded(Struct, gc=False):
    """The fields of a record that are compared. `--fields` may have left out all but two."""

    id: str
    normalized: str | None = None
    text: str | None = None
    lang: str | None = None
    edits: list[RecordedEdit] | None = None
    deleted: bool = False


class Example(Struct, frozen=True):
    """A post around the word, as each run wrote it."""

    id: str
    before: str
    after: str


class WordChange(Struct):
    """In `posts` posts, `word` came out as `before` in one run and as `after` in the other."""

    word: str
    before: str
    after: str
    posts: int = 0
    examples: list[Example] = []


class Comparison(Struct):
    """`posts` are in both runs. Those with an id in common and `other_text` are not among them."""

    posts: int = 0
    changed: int = 0
    other_language: int = 0
    other_text: int = 0
    only_before: int = 0
    only_after: int = 0
    changes: list[WordChange] = []
    """Commonest first."""


class _Place(Struct):
    """Where a word stands in one run's `normalized`."""

    text: str
    start: int
    end: int

    @property
    def written(self) -> str:
        return self.text[self.start : self.end].strip()

    @property
    def excerpt(self) -> str:
        start, end = max(self.start - _CONTEXT, 0), self.end + _CONTEXT
        return f"{'…' * (start > 0)}{self.text[start:end]}{'…' * (end < len(self.text))}"


def compare(before: Iterable[Recorded], after: Iterable[Recorded], examples: int) -> Comparison:
    """Each change keeps that many examples. Memory is needed only for records that are out of step."""
    found = Comparison()
    changes: dict[tuple[str, str, str], WordChange] = {}
    for old, new in _pairs(before, after, found):
        if old.text is not None and new.text not in (None, old.text):
            found.other_text += 1
            continue
        found.posts += 1
        found.other_language += None not in (old.lang, new.lang) and old.lang != new.lang
        if old.normalized == new.normalized:
            continue
        found.changed += 1
        counted = set()
        for word, was, now in _differences(old, new):
            # `Ur` and `ur` are one change, unless letter case is what changed.
            written = (was.written, now.written)
            if written[0].lower() != written[1].lower():
                written = (written[0].lower(), written[1].lower())
            if (key := (fold(word), *written)) not in counted:
                counted.add(key)
                change = changes.setdefault(key, WordChange(*key))
                change.posts += 1
                if len(change.examples) < examples:
                    change.examples.append(Example(old.id, was.excerpt, now.excerpt))
    found.changes = [changes[key] for key in sorted(changes, key=lambda key: (-changes[key].posts, key))]
    return found


def _pairs(
    before: Iterable[Recorded], after: Iterable[Recorded], found: Comparison
) -> Iterator[tuple[Recorded, Recorded]]:
    """By id, and in turn where an id is repeated. Those without a partner are counted in `found`."""
    waiting: tuple[dict[str, list[Recorded]], ...] = ({}, {})
    for records in zip_longest(before, after):
        for side, record in enumerate(records):
            if record is None:
                continue
            if partners := waiting[1 - side].get(record.id):
                partner = partners.pop(0)
                if not partners:
                    del waiting[1 - side][record.id]
                yield (partner, record) if side else (record, partner)
            else:
                waiting[side].setdefault(record.id, []).append(record)
    found.only_before, found.only_after = (sum(map(len, each.values())) for each in waiting)


def _differences(old: Recorded, new: Recorded) -> Iterator[tuple[str, _Place, _Place]]:
    """Each word that came out differently, and its place in the two results."""
    was, now = old.normalized or "", new.normalized or ""
    if old.text is None or old.edits is None or new.edits is None:
        yield from _by_words(was, now)
        return
    # Edits that overlap make one stretch of the text. `shifts` is how far each run has moved what follows.
    edits = deque(sorted((edit, side) for side, own in enumerate((old.edits, new.edits)) for edit in own))
    shifts = [0, 0]
    while edits:
        start, end = edits[0][0].start, edits[0][0].end
        starts = [start + shift for shift in shifts]
        while edits and edits[0][0].start < max(end, start + 1):
            edit, side = edits.popleft()
            end = max(end, edit.end)
            shifts[side] += len(edit.to) - (edit.end - edit.start)
        first, second = _Place(was, starts[0], end + shifts[0]), _Place(now, starts[1], end + shifts[1])
        if was[first.start : first.end] != now[second.start : second.end]:
            yield old.text[start:end], first, second


def _by_words(was: str, now: str) -> Iterator[tuple[str, _Place, _Place]]:
    """For records without edits, the word is as the first run wrote it."""
    words = was.split(" "), now.split(" ")
    starts = [[*accumulate((len(word) + 1 for word in each), initial=0)] for each in words]
    steps = Levenshtein.opcodes(*words).as_list()
    for same, group in groupby(steps, lambda step: step[0] == "equal"):
        if not same:
            run = list(group)
            old = _Place(was, starts[0][run[0][1]], starts[0][run[-1][2]])
            yield old.written, old, _Place(now, starts[1][run[0][3]], starts[1][run[-1][4]])
