"""Turns a normalized post into what the review queue keeps of it."""

import re
from hashlib import blake2b

from unslang import Result
from unslang.entries import MAX_WORD_LENGTH
from unslang_worker.review.masking import doubts_masked, entities_masked

MAX_EXAMPLE_LENGTH = 280
MAX_WORDS_A_POST = 200
"""A post with more unknown words than this is junk, and must not flush the queue."""

_RETWEET = re.compile(r"(?:RT @[\w.@-]+:?\s+)+")
_AS_FOLDED = str.maketrans("\N{RIGHT SINGLE QUOTATION MARK}\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "'i")
"""The second is the only letter that `lower` would make longer."""

Sighting = tuple[str, list[tuple[str, bool, str]]]
"""A post's fingerprint; and for each unknown word its queue key, whether it had a capital, and an example."""


def sighting(result: Result) -> Sighting:
    text = result.text
    retweet = _RETWEET.match(text)
    start = retweet.end() if retweet else 0
    partly_masked = entities_masked(result, start)
    masked, unknown = doubts_masked(partly_masked), result.unknown[:MAX_WORDS_A_POST]
    if masked != partly_masked:
        # The `jane` of `u/jane` must not reach Redis as a word either.
        unknown = [
            word for word in unknown if occurrences(word, masked) or not occurrences(word, partly_masked)
        ]
    words = [
        (f"{result.lang}\t{word}", _capitalized(word, masked), _excerpt(word, masked))
        for word in unknown
        if len(word) <= MAX_WORD_LENGTH and word.isprintable()
    ]
    return digest(f"{result.lang}\t{text[start:].strip()}"), words


def digest(text: str) -> str:
    """Stands in Redis for a post's text or its id."""
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def occurrences(word: str, text: str) -> list[tuple[int, int]]:
    """Where the folded `word` stands in `text` as a word of its own, and so not in a hashtag."""
    # A pattern for each word would take longer to compile than the post took to normalize.
    folded, spans = text.translate(_AS_FOLDED).lower(), []
    start = folded.find(word) if word else -1
    while start >= 0:
        end = start + len(word)
        before = text[start - 1 : start]
        is_alone = not (before.isalnum() or before in ("#", "@") or text[end : end + 1].isalnum())
        if is_alone:
            spans.append((start, end))
        start = folded.find(word, end if is_alone else start + 1)
    return spans


def _capitalized(word: str, text: str) -> bool:
    # Counting first, since this runs for every unknown word of the stream.
    if text.count(word) == text.lower().count(word) > 0:
        return False
    return any(not text[start:end].islower() for start, end in occurrences(word, text))


def _excerpt(word: str, text: str) -> str:
    if len(text) <= MAX_EXAMPLE_LENGTH:
        return text
    position = next(iter(occurrences(word, text)), (0, 0))[0]
    start = max(0, min(position - (MAX_EXAMPLE_LENGTH - len(word)) // 2, len(text) - MAX_EXAMPLE_LENGTH))
    end = start + MAX_EXAMPLE_LENGTH
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
