"""Normalizes posts that are already split into tokens, as `.norm` files hold them."""

from collections.abc import Iterator, Sequence

from unslang.edits import Result
from unslang.normalizer import Normalizer

# Not spelling, and a token's second column repeats it unless its spelling changes.
_NOT_SPELLING = ("html", "curly-apostrophe")


def normalize_tokens(normalizer: Normalizer, posts: Sequence[Sequence[str]]) -> list[list[str]]:
    """One text for each token. In a merge, the first token holds the word and the rest are empty."""
    results = normalizer.normalize_many(" ".join(tokens) for tokens in posts)
    return [list(_by_token(tokens, result)) for tokens, result in zip(posts, results, strict=True)]


def _by_token(tokens: Sequence[str], result: Result) -> Iterator[str]:
    edits = [edit for edit in reversed(result.edits) if edit.rule not in _NOT_SPELLING]
    start = position = 0
    for token in tokens:
        end = start + len(token)
        position = max(position, start)
        pieces = []
        while edits and edits[-1].start < end:
            edit = edits.pop()
            pieces += [result.text[position : edit.start], edit.to]
            position = edit.end
        yield ("".join(pieces) + result.text[position:end]).strip(" ") if pieces or position > start else token
        start = end + 1
