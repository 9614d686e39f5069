"""Splits a hashtag into its words."""

import regex

from unslang.lexicon import ZIPF_STEPS
from unslang.pack import Pack

_PARTS = regex.compile(r"\p{Lu}+(?!\p{Ll})\p{M}*|\p{Lu}?[^\p{Lu}\d_]+|\d+")
_LONGEST_WORD = 15
_LONGEST_SPLIT = 60
_CERTAIN = 9 * ZIPF_STEPS
"""The Zipf frequency of a word with probability 1, from which a word's cost is counted."""
_RARE = 2 * ZIPF_STEPS


def hashtag_words(tag: str, pack: Pack | None) -> tuple[str, ...]:
    """`NotHappy` gives `Not`, `Happy`; `nothappy` gives `not`, `happy`. The words keep their case."""
    if tag.isalpha() and (tag.islower() or tag.isupper() or tag.istitle()):
        return _split_run(tag, pack) if pack and tag.isascii() else (tag,)
    parts = _PARTS.findall(tag)
    if pack is None or not (tag.islower() or tag.isupper()) or not tag.isascii():
        # The author's capitals mark the words.
        return tuple(parts)
    return tuple(word for part in parts for word in _split_run(part, pack))


def _split_run(run: str, pack: Pack) -> tuple[str, ...]:
    """The likeliest words, by their frequencies; the whole, if it is a word or has no good split."""
    row_of, frequency = pack.table.ids.get, pack.table.frequency
    letters, size = run.lower(), len(run)
    if not 4 < size <= _LONGEST_SPLIT or letters in pack.table:
        return (run,)
    whole = frequency[row_of(letters, 0)]
    # Unsplit, an unseen tag costs as much as about one rare word for each four letters.
    costs = [0] + [_CERTAIN - whole + _RARE if whole else _CERTAIN + size * ZIPF_STEPS] * size
    starts = [0] * (size + 1)
    for start in range(size - 1):
        so_far = costs[start] + _CERTAIN
        if start and not starts[start] and not frequency[row_of(letters[:start], 0)]:
            continue
        for end in range(start + 1, min(start + _LONGEST_WORD, size) + 1):
            if row := row_of(letters[start:end]):
                count = frequency[row]
                # Any letter or two is some rare abbreviation.
                if count > (_RARE if end - start > 3 else 4 * ZIPF_STEPS if end - start == 3 else 5.6 * ZIPF_STEPS) and so_far - count < costs[end]:
                    costs[end], starts[end] = so_far - count, start
    words = []
    while size:
        words.append(run[starts[size] : size])
        size = starts[size]
    slurs = pack.manifest.conventions.never_write
    return tuple(reversed(words)) if slurs.isdisjoint(map(str.lower, words)) else (run,)
