"""Counts words, their letter case and their neighbours in posts, and builds a pack's tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from unslang.casing import LOWER, TITLE, UPPER, lower, shape_of
from unslang.pack import ngrams
from unslang.pack.index import Index, index_keys, is_candidate
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing, Stat, WordTable
from unslang.pack.ngrams import CONTEXT_WORDS, MARKERS, Bigrams
from unslang.pack.word_list import WordList
from unslang.training.vocabulary import zipf
from unslang_filters import tokenize

_CLUSTERS = 200
_CLUSTER_ROUNDS = 14
_MOST_PER_KEY = 24
_FEW_USES = 5
_OPENERS = {MARKERS[each] for each in ngrams.OPENERS}
_CLOSERS = {MARKERS[each] for each in ngrams.CLOSERS}


@dataclass
class Counts:
    written: Counter[str] = field(default_factory=Counter)
    shapes: Counter[tuple[str, int]] = field(default_factory=Counter)
    """Within sentences of posts that use both cases: elsewhere a capital says nothing."""
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    """With sure short forms spelled out."""
    closing_pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Those after which a clause ends."""
    names: Mapping[str, int] = field(default_factory=dict)
    """The uses of prose's names, which tell where posts have too few."""


def count(texts: Iterable[str], labels: Mapping[str, Form]) -> Counts:
    @cache
    def read(chunk: str) -> list[tuple[str, int | None, list[str]]]:
        found: list[tuple[str, int | None, list[str]]] = []
        for kind, _, _, clean in tokenize(chunk):
            key = lower(clean)
            if kind in ("word", "script") or (kind == "number" and key in labels):
                form = labels.get(key)
                found.append((key, shape_of(clean), (_sure_reading(form, clean) or key).split(" ")))
            else:
                found.append((key, None, [MARKERS[ngrams.marker(kind, clean)]]))
        return found

    counts = Counts()
    for text in texts:
        tokens = [token for chunk in text.split() for token in read(chunk)]
        shapes = [shape for _, shape, _ in tokens if shape is not None]
        telling = shapes.count(LOWER) * 2 >= len(shapes) and not text.islower()
        sequence = [MARKERS[ngrams.EDGE]]
        for key, shape, words in tokens:
            if shape is not None:
                counts.written[key] += 1
                if telling and (shape == LOWER or sequence[-1] not in _OPENERS):
                    counts.shapes[key, shape if shape in (LOWER, UPPER) else TITLE] += 1
            sequence += words
        sequence.append(sequence[0])
        counts.pairs.update(pairwise(sequence))
        counts.closing_pairs.update(
            pair for pair, after in zip(pairwise(sequence), sequence[2:], strict=False) if after in _CLOSERS
        )
    return counts


def _sure_reading(form: Form | None, written: str) -> str | None:
    """A guess at an ambiguous form would teach that guess, and `Lil Wayne` is evidence for `lil wayne`."""
    return form.usual_reading if form and len(form.readings) == 1 and not written.istitle() else None


def build_table(
    counts: Counts, frequencies: Mapping[str, int], standings: Mapping[str, Standing], least_uses: int
) -> tuple[WordTable, Bigrams]:
    uses = Counter(counts.written)
    for (_, word), times in counts.pairs.items():
        if word not in counts.written and word not in MARKERS:
            uses[word] += times
    known = {word for word, times in uses.items() if times >= least_uses}
    known |= (
        counts.names.keys()
        | standings.keys()
        | {word for word, frequency in frequencies.items() if frequency >= 2.2 * ZIPF_STEPS}
    )
    words = [*MARKERS, *sorted(known, key=lambda word: (-uses[word], -frequencies.get(word, 0), word))]
    total = max(counts.written.total(), 1)
    stats = np.zeros((len(words), len(Stat)), np.uint8)
    for row, word in enumerate(words[len(MARKERS) :], len(MARKERS)):
        in_posts = zipf(counts.written[word] / total) if counts.written[word] >= least_uses else 0
        plain, title, upper = (counts.shapes[word, shape] for shape in (LOWER, TITLE, UPPER))
        if plain + title + upper < _FEW_USES:
            title += counts.names.get(word, 0)
        shares = [
            1 + 200 * part // (2 * (plain + title + upper) + 1) if plain + title + upper else 0
            for part in (title, upper)
        ]
        stats[row, : Stat.CLUSTER] = (
            standings.get(word, 0),
            frequencies.get(word, 0) if frequencies else in_posts,
            in_posts,
            *shares,
        )
    matrix = pair_matrix(counts.pairs, words)
    clusters = _cluster(matrix)
    stats[: len(clusters), Stat.CLUSTER] = clusters
    between = _between_clusters(matrix, clusters)
    expected = np.outer(between.sum(axis=1), between.sum(axis=0)) / max(between.sum(), 1)
    affinity = ((between + 1) / (expected + 1)).astype(np.float32)
    closed = _between_clusters(pair_matrix(counts.closing_pairs, words), clusters)
    usual = (closed.sum(axis=0) + 1) / (between.sum(axis=0) + 5)
    closing = ngrams.octaves(((closed + 2) / (between * usual + 2)).astype(np.float32)).astype(np.int8)
    bigrams = to_bigrams(matrix, stats[:, Stat.CLUSTER].copy(), affinity, closing)
    return WordTable(WordList.of(words), stats), bigrams


def pair_matrix(pairs: Counter[tuple[str, str]], words: Sequence[str]) -> sparse.csr_array:
    rows = {word: row for row, word in enumerate(words[:CONTEXT_WORDS])}
    left, right = (np.array([rows.get(pair[side], 0) for pair in pairs], np.int64) for side in (0, 1))
    return sparse.csr_array(
        (np.array(list(pairs.values()), np.float64), (left, right)), shape=(len(rows), len(rows))
    )


def to_bigrams(
    matrix: sparse.csr_array,
    clusters: NDArray[np.uint8],
    affinity: NDArray[np.float32],
    closing: NDArray[np.int8],
) -> Bigrams:
    matrix.sum_duplicates()
    entries = matrix.tocoo()
    keys = entries.row.astype(np.int64) << 16 | entries.col
    pairs = np.append(keys, 0xFFFFFFFF).astype(np.uint32)
    counts = np.append(entries.data.clip(0, 0xFFFF), 0).astype(np.uint16)
    return Bigrams(pairs, counts, matrix.sum(axis=1).astype(np.uint32), clusters, affinity, closing)


def _membership(clusters: NDArray[np.int64]) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(clusters)), (np.arange(len(clusters)), clusters)), shape=(len(clusters), _CLUSTERS)
    )


def _between_clusters(matrix: sparse.csr_array, clusters: NDArray[np.int64]) -> NDArray[np.float64]:
    members = _membership(clusters)
    between: NDArray[np.float64] = (members.T @ matrix @ members).toarray()
    return between


def _cluster(matrix: sparse.csr_array) -> NDArray[np.int64]:
    """Group words that have the same neighbours: each moves to the cluster that best predicts its own.

    The markers keep clusters to themselves, and a word too rare to judge stays with the unknown ones.
    """
    rows = np.arange(matrix.shape[0])
    # With little text, few clusters: each needs enough pairs to be told from the rest.
    used = int(min(_CLUSTERS, len(MARKERS) + 2 + matrix.sum() ** 0.5 / 8))
    movable = (matrix.sum(axis=1) >= 3) & (rows >= len(MARKERS))
    clusters = np.where(rows < used, rows, 0)
    random = np.random.default_rng(0)
    for _ in range(_CLUSTER_ROUNDS):
        members = _membership(clusters)
        between = _between_clusters(matrix, clusters) + 0.05
        after = np.log(between / between.sum(axis=1, keepdims=True))
        before = np.log(between / between.sum(axis=0, keepdims=True))
        scores = (matrix @ members) @ after.T + (matrix.T @ members) @ before
        best = scores[:, len(MARKERS) : used].argmax(axis=1) + len(MARKERS)
        # Not all at once, or words that are each other's neighbours swap places for ever.
        clusters = np.where(movable & (random.random(len(rows)) < 0.7), best, clusters)
    return clusters


@cache
def _index_keys(word: str, frequency: int) -> list[str]:
    """Kept, because a small corpus has its tables built anew for each fold."""
    return list(index_keys(word, frequency))


def build_index(table: WordTable, rarest: float = 0) -> Index:
    """The candidates by their keys."""
    rows = [row for row in range(len(table.words)) if is_candidate(table, row)]
    rows = [row for row in rows if table.frequency[row] >= rarest * ZIPF_STEPS]
    groups: dict[str, list[str]] = {}
    for row in sorted(rows, key=lambda row: -table.frequency[row]):
        word = table.words[row]
        for key in _index_keys(word, table.frequency[row]):
            groups.setdefault(key, []).append(word)
    spaced = {
        key: " ".join(
            words[: 1 if key[0] == "+" else 2 * _MOST_PER_KEY if key[0].isdigit() else _MOST_PER_KEY]
        )
        for key, words in groups.items()
        if len(words) > 1 or key != "=" + words[0]
    }
    return Index.of_words(spaced)
