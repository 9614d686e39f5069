"""Finds which sounds each Latin letter of a pair stands for, by expectation-maximization.

A letter stands for a piece of no, one or two sounds, numbered `first * SOUNDS + last`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from unslang.transliteration.network import LETTERS, Floats, Integers, letter_codes
from unslang.transliteration.scripts import SOUNDS

PIECES = SOUNDS * SOUNDS
_ROUNDS = 6
_SAMPLE = 20_000
# Of two equally likely alignments, as for "aa", the one that gives its sounds earlier wins.
_EARLY = 1e-6


class Pair(NamedTuple):
    latin: str
    sounds: bytes
    lang: str


class Aligned(NamedTuple):
    pair: Pair
    pieces: list[int]
    fit: float
    """Log-probability for each letter: low for a translation or a slip."""


def learn_table(pairs: Sequence[Pair]) -> Floats:
    """The probability of each piece, for each letter."""
    groups = list(_groups(pairs[:: len(pairs) // _SAMPLE + 1]))
    table = np.full((LETTERS, PIECES), 0.001)
    table[:, :SOUNDS] = 0.1
    for _ in range(_ROUNDS):
        counts = np.full(LETTERS * PIECES, 1e-4)
        for _, choices in groups:
            _count(table.ravel(), choices, counts)
        table = counts.reshape(LETTERS, PIECES)
        table /= table.sum(axis=1, keepdims=True)
    return table


def align(pairs: Sequence[Pair], table: Floats) -> Iterator[Aligned]:
    """The likeliest alignment of each pair that has one, in no particular order."""
    scores = np.log(table).ravel()
    for group, choices in _groups(pairs):
        letters, words, ends = choices[0].shape
        best = np.full((words, ends), -np.inf)
        best[:, 0] = 0
        sizes = []
        for letter in range(letters):
            options = np.full((3, words, ends), -np.inf)
            for size, choice in enumerate(choices):
                gain = scores[choice[letter]] - _EARLY * size * letter
                options[size, :, size:] = best[:, : ends - size] + gain
            sizes.append(options.argmax(axis=0))
            best = options.max(axis=0)
        rows, end = np.arange(words), np.full(words, ends - 1)
        pieces = np.zeros((words, letters), np.intp)
        for letter in reversed(range(letters)):
            taken = sizes[letter][rows, end]
            end = end - taken
            for size in (1, 2):
                pieces[taken == size, letter] = choices[size][letter, rows[taken == size], end[taken == size]]
        yield from map(Aligned, group, (pieces % PIECES).tolist(), (best[:, -1] / letters).tolist())


def _groups(pairs: Sequence[Pair]) -> Iterator[tuple[list[Pair], list[Integers]]]:
    """Pairs of one shape, with the table's cell for each size of piece, as (letter, word, first sound)."""
    shapes = defaultdict(list)
    for pair in pairs:
        if len(pair.sounds) <= 2 * len(pair.latin):
            shapes[len(pair.latin), len(pair.sounds)].append(pair)
    for group in shapes.values():
        rows = letter_codes([pair.latin for pair in group])[:, :, None] * PIECES
        sounds = np.array([list(pair.sounds) for pair in group])
        nothing = np.zeros((len(group), sounds.shape[1] + 1), np.intp)
        yield group, [rows + nothing, rows + sounds, rows + sounds[:, :-1] * SOUNDS + sounds[:, 1:]]


def _count(table: Floats, choices: list[Integers], counts: Floats) -> None:
    """Add how often each cell is expected to be used, over all alignments."""
    letters, words, ends = choices[0].shape
    chances = [table[choice] for choice in choices]
    before, after = np.zeros((2, letters + 1, words, ends))
    before[0, :, 0] = after[-1, :, -1] = 1
    for letter in range(letters):
        back = letters - 1 - letter
        for size, chance in enumerate(chances):
            before[letter + 1, :, size:] += before[letter, :, : ends - size] * chance[letter]
            after[back, :, : ends - size] += after[back + 1, :, size:] * chance[back]
    total = before[-1, :, -1:] + np.finfo(float).tiny
    for size, chance in enumerate(chances):
        shares = before[:-1, :, : ends - size] * chance * after[1:, :, size:] / total
        counts += np.bincount(choices[size].ravel(), shares.ravel(), len(counts))
