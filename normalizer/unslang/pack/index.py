"""A pack's index, and the keys under which it finds standard words."""

from collections.abc import Iterator, Mapping
from math import inf
from typing import Self

from unslang.pack.lexicon import ZIPF_STEPS, Standing, WordTable
from unslang.pack.spelling import halves, skeleton, sound, squeeze
from unslang.tries import Records

_LEAST_FREQUENCY: dict[int, float] = {
    Standing.ABSENT: inf,
    Standing.PROPER: 3.5 * ZIPF_STEPS,
    Standing.COMMON: 0,
    Standing.REGIONAL: 3 * ZIPF_STEPS,
}


class Index(Records):
    """Words, commonest first, under the keys of `index_keys`."""

    @classmethod
    def of_words(cls, words: Mapping[str, str]) -> Self:
        """Each value has spaces between its words."""
        return cls.of({key: spaced.encode() for key, spaced in words.items()})

    def words(self, *keys: str) -> list[str]:
        return b" ".join(self.records(keys)).decode().split()

    def __contains__(self, key: str) -> bool:
        return self.keys.id_of(key) >= 0


def is_candidate(table: WordTable, row: int) -> bool:
    """Any standard word is, but a name or a regional spelling only if it is common."""
    return table.frequency[row] >= _LEAST_FREQUENCY[table.standing[row]]


def index_keys(word: str, frequency: int) -> Iterator[str]:
    """The keys under which a standard word is found. Only common words are worth a loose match."""
    squeezed = squeeze(word)
    yield "=" + squeezed
    if len(word) >= 3 and frequency >= (2 if len(word) > 6 else 2.5 if len(word) > 3 else 4.5) * ZIPF_STEPS:
        yield from halves(word, len(word))
    if frequency >= 3 * ZIPF_STEPS:
        yield "-" + skeleton(squeezed)
        yield "~" + sound(word)
    if frequency >= 4 * ZIPF_STEPS:
        for length in range(3, min(len(word) - 1, 7)):
            yield "+" + word[:length]
