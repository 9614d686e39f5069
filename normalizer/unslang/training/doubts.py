"""Finds the listed short forms that are mended only where their post bears the list out."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from unslang.casing import lower
from unslang.pack.lexicon import ZIPF_STEPS, Form, WordTable
from unslang.training.context.gaps import Register
from unslang.training.corpora import LabelledPost

_LONGEST_INITIALISM = 4
_OFTEN_IN_CAPITALS = 24
"""In percent of a word's uses within sentences of posts that use both cases."""
_TWICE = 0.3 * ZIPF_STEPS
_ENOUGH_USES = 2
_words = re.compile(r"\w+").findall


def initialisms(labels: Mapping[str, Form], table: WordTable) -> frozenset[str]:
    """Those that posts often write in capitals, and that other text uses more than posts do."""
    return frozenset(
        word
        for word, form in labels.items()
        if form.readings
        and word.isalpha()
        and 1 < len(word) <= _LONGEST_INITIALISM
        and table.upper_share[row := table.row(word)] > _OFTEN_IN_CAPITALS
        and table.frequency[row] > table.post_frequency[row] + _TWICE
    )


def left_by_corpus(labels: Mapping[str, Form], posts: Iterable[LabelledPost]) -> frozenset[str]:
    """Those that a corpus has several times, and never changes."""
    rows = [(lower(raw), lower(to)) for post in posts for raw, to in post if to is not None]
    uses, changed = Counter(raw for raw, _ in rows), {raw for raw, to in rows if raw != to}
    return frozenset(
        word
        for word, form in labels.items()
        if form.readings and uses[word] >= _ENOUGH_USES and word not in changed
    )


def beyond_dispute(words: Iterable[str], table: WordTable) -> frozenset[str]:
    """Letters that posts use twice as often as other text does. There they stand for a word."""
    return frozenset(
        word
        for word in words
        if len(word) == 1 and table.post_frequency[row := table.row(word)] > table.frequency[row] + _TWICE
    )


def edited_words(labels: Mapping[str, Form], files: Sequence[tuple[Register, list[str]]]) -> frozenset[str]:
    """Those that edited text, which has no short forms, uses at a higher rate than posts do."""
    edited, posts = (
        Counter(word for kind, lines in files if kind == register for word in _words(lower(" ".join(lines))))
        for register in ("edited", "posts")
    )
    of_edited, of_posts = edited.total(), posts.total()
    return frozenset(
        word
        for word, form in labels.items()
        if form.readings
        and edited[word] >= _ENOUGH_USES
        and edited[word] * of_posts > posts[word] * of_edited
    )
