"""Aligns a sentence with its rewriting, token by token, so that `2b` is seen to give `to be`."""

from rapidfuzz.distance import Indel, LCSseq

from unslang.casing import lower
from unslang_filters import tokenize

# Tokens taken from each side in one move: a word, a split, a merge, a drop, an insertion.
_MOVES = ((1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (1, 0), (0, 1))
_GAP = 0.6
_LONGEST_SENTENCE = 300


def align(raw: str, rewritten: str) -> list[tuple[str, str | None]]:
    """The raw tokens, each with its normal form, or None where the rewriting dropped or reworded it.

    A rewriting's punctuation and capitals are style, not spelling, so they are not learned.
    """
    tokens = [token for token in tokenize(raw) if token[0] != "space"]
    places = [place for place, token in enumerate(tokens) if token[0] != "special"]
    source = [lower(tokens[place][3]) for place in places]
    target = [lower(clean) for kind, _, _, clean in tokenize(rewritten) if kind not in ("special", "space")]
    normal: list[str | None] = [clean if kind == "special" else None for kind, _, _, clean in tokens]
    if max(len(source), len(target)) <= _LONGEST_SENTENCE:
        for start, taken, words in _cheapest_path(source, target):
            written, to = " ".join(source[start : start + taken]), " ".join(words)
            if taken and words and is_spelling(written, to):
                normal[places[start]] = to
                for place in places[start + 1 : start + taken]:
                    normal[place] = ""
    return [(token[3], to and lower(to)) for token, to in zip(tokens, normal, strict=True)]


def is_spelling(written: str, to: str) -> bool:
    """Short forms keep some of their letters, or are sounds; a synonym does neither."""
    return len(written) <= 3 or not written.isalpha() or LCSseq.similarity(written, to) * 2 >= len(written)


def _cost(written: list[str], words: list[str]) -> float:
    if not written or not words:
        return _GAP
    short, full = "".join(written), "".join(words)
    cost = Indel.normalized_distance(short, full)
    if len(written) > 1:
        return 0.1 if short == full else 2 * _GAP + 1
    if len(words) == 1:
        return cost
    # Each word of a split should show in the short form: by its first letter, or as a digit's sound.
    missing = (
        len(words)
        - LCSseq.similarity(short, "".join(word[0] for word in words))
        - sum(map(str.isdigit, short))
    )
    return cost + 0.15 * (len(words) - 1) + _GAP * max(missing, 0) + (short in words)


def _cheapest_path(source: list[str], target: list[str]) -> list[tuple[int, int, list[str]]]:
    best: dict[tuple[int, int], tuple[float, int, int]] = {(0, 0): (0.0, 0, 0)}
    for i in range(len(source) + 1):
        for j in range(len(target) + 1):
            if i or j:
                best[i, j] = min(
                    (best[i - a, j - b][0] + _cost(source[i - a : i], target[j - b : j]), a, b)
                    for a, b in _MOVES
                    if a <= i and b <= j
                )
    path = []
    i, j = len(source), len(target)
    while i or j:
        _, a, b = best[i, j]
        i, j = i - a, j - b
        path.append((i, a, target[j : j + b]))
    return path[::-1]
