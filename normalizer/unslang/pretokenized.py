"""Normalizes posts that are already split into tokens, as `.norm` files hold them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from unslang import rules
from unslang.edits import Result
from unslang.normalizer import Normalizer

_SAMPLE = 100


def for_corpus(normalizer: Normalizer, posts: Sequence[Sequence[str]]) -> Normalizer:
    """A corpus is in one language, and leaves stray foreign posts as they are. Its first posts tell which."""
    if normalizer.options.lang:
        return normalizer
    results = normalizer.normalize_many(" ".join(tokens) for tokens in posts[:_SAMPLE])
    [(lang, _)] = Counter(result.lang for result in results).most_common(1)
    return Normalizer(replace(normalizer.options, lang=lang), normalizer.dictionary)


def normalize_tokens(normalizer: Normalizer, posts: Sequence[Sequence[str]]) -> list[list[str]]:
    """One text for each token. In a merge, the first token holds the word and the rest are empty."""
    results = normalizer.normalize_many(" ".join(tokens) for tokens in posts)
    return [
        list(_by_token(tokens, result) if result.edits else tokens)
        for tokens, result in zip(posts, results, strict=True)
    ]


def _by_token(tokens: Sequence[str], result: Result) -> Iterator[str]:
    # A token's second column keeps its escapes and curly apostrophes unless its spelling changes.
    edits = [edit for edit in reversed(result.edits) if edit.rule not in rules.OF_ENCODING]
    start = position = 0
    for token in tokens:
        end = start + len(token)
        position = max(position, start)
        pieces = []
        while edits and edits[-1].start < end:
            edit = edits.pop()
            pieces += [result.text[position : edit.start], edit.to]
            position = edit.end
        yield (
            ("".join(pieces) + result.text[position:end]).strip(" ") if pieces or position > start else token
        )
        start = end + 1
