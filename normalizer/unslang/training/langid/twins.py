"""Sorts out Malay and Indonesian, each of whose word lists and corpora holds some of the other."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from unslang.training.langid.corpora import latin_words

_RAREST, _COMMON = 3e-7, 2e-4
_ROUNDS = 2
_SURE_NATS = 3.0
_MOST_NATS = 4.0


def without_the_twin(own: Mapping[str, float], twin: Mapping[str, float]) -> dict[str, float]:
    """The twin's most typical words show what share of a list's text was really in that language."""
    common = sorted(twin, key=twin.__getitem__)[-500:]
    share = float(np.quantile([own.get(word, 0) / twin[word] for word in common], 0.08))
    # A rarer word's frequency is too rough to take much from.
    return {
        word: max(each - share * twin.get(word, 0), each / (20 if twin.get(word, 0) > _COMMON else 1.5))
        / (1 - share)
        for word, each in own.items()
    }


def sort_posts(
    posts: Sequence[Sequence[str]], general: Sequence[Mapping[str, float]]
) -> tuple[list[str], list[str]]:
    """The posts of two corpora, each moved to the other if its words are clearly that one's."""
    texts = [text for own in posts for text in own]
    words = [{word.lower() for chunk in text.split() for word in latin_words(chunk)} for text in texts]
    labelled = np.repeat([1, -1], [*map(len, posts)])
    first, second = general
    for _ in range(_ROUNDS):
        odds = {
            word: log((first.get(word, 0) + _RAREST) / (second.get(word, 0) + _RAREST))
            for word in first.keys() & second.keys()
        }
        leads = [sum(min(max(odds.get(word, 0), -_MOST_NATS), _MOST_NATS) for word in own) for own in words]
        is_first = np.array(leads) + _SURE_NATS * labelled > 0
        first, second = (
            _blended(listed, [own for own, side in zip(words, is_first, strict=True) if side == wanted])
            for listed, wanted in zip(general, (True, False), strict=True)
        )
    return (
        [text for text, side in zip(texts, is_first, strict=True) if side],
        [text for text, side in zip(texts, is_first, strict=True) if not side],
    )


def _blended(general: Mapping[str, float], posts: Sequence[set[str]]) -> dict[str, float]:
    uses = Counter(word for post in posts for word in post)
    total = uses.total()
    return {word: (frequency + uses[word] / total) / 2 for word, frequency in general.items()}
