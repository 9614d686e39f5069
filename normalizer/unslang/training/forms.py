"""Counts what a corpus does with each word."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping

from unslang.casing import lower
from unslang.pack.lexicon import Form
from unslang.training.corpora import LabelledPost
from unslang_filters import tokenize

Replacements = Counter[tuple[str, str]]
"""How often each word became each text, itself included."""

_WORDLIKE = ("word", "script", "number", "unit", "code")


def spans(post: LabelledPost) -> Iterator[tuple[int, int, str | None]]:
    """The first token, one past the last, and the normal form, of each word; a merge is one word."""
    start = 0
    for end in range(1, len(post) + 1):
        if end == len(post) or post[end][1] != "":
            yield start, end, post[start][1]
            start = end


def count_replacements(posts: Iterable[LabelledPost]) -> Replacements:
    counts: Replacements = Counter()
    for post in posts:
        for start, end, to in spans(post):
            if not to:
                continue
            written = lower(" ".join(raw for raw, _ in post[start:end]))
            written, to = _without_shared_marks(
                written.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"), lower(to)
            )
            kinds = [token[0] for token in tokenize(written)]
            if kinds and all(kind in _WORDLIKE for kind in kinds):
                counts[written, to] += 1
    return counts


def _without_shared_marks(written: str, to: str) -> tuple[str, str]:
    """Some corpora leave punctuation on its word."""
    while written and to and written[-1] == to[-1] and not written[-1].isalnum() and written[-1].isascii():
        written, to = written[:-1], to[:-1]
    return written, to


def most_frequent_replacements(posts: Iterable[LabelledPost], *, recases: bool) -> dict[str, str]:
    """For each token that is mostly changed, what it mostly becomes."""
    seen: dict[str, Counter[str]] = {}
    for post in posts:
        for raw, to in post:
            if to is not None:
                seen.setdefault(raw if recases else lower(raw), Counter())[to if recases else lower(to)] += 1
    return {
        raw: to
        for raw, counts in sorted(seen.items())
        for to, times in counts.most_common(1)
        if times > counts[raw]
    }


def merge_forms(
    known: Mapping[str, Form], replacements: Replacements, standard: Container[str]
) -> dict[str, Form]:
    """`known` with the counts added. A standard word that nothing ever replaces needs no form."""
    forms = dict(known)
    changed = {word for word, to in replacements if word != to}
    for (word, to), times in sorted(replacements.items()):
        if word in forms or word in changed or (word not in standard and any(map(str.isalpha, word))):
            form = forms.get(word, Form())
            kept = form.kept + times * (to == word)
            changes = form.changes if to == word else form.changes | {to: form.changes.get(to, 0) + times}
            forms[word] = Form(form.label, form.readings, kept, changes)
    return forms
