"""Describes candidates to the ranker, with the same code in training and in serving.

Every feature is a byte. Those that don't depend on the post are computed once for a word and kept.
"""

import re
from collections.abc import Sequence
from typing import get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

from unslang.candidates import SOURCES
from unslang.lexicon import Form, Label
from unslang.ngrams import CONTEXT_WORDS, UNKNOWN, Bigrams
from unslang.pack import Pack
from unslang.spelling import shorten_runs, sound, squeeze

WORD_FEATURES = (
    "label", "kept", "changed", "kept_share", "standing", "frequency", "post_frequency", "post_excess",
    "title_share", "upper_share", "length", "vowels", "consonants", "vowel_run", "consonant_run",
    "repeats", "long_repeats", "ends_repeated", "digits", "letter_cost", "candidates",
)  # fmt: skip
CANDIDATE_FEATURES = (
    "pair_count", "pair_share", "label_rank", *(f"by_{source}" for source in SOURCES),
    "to_standing", "to_frequency", "to_post_frequency", "to_gain", "to_title_share", "to_words", "to_length",
    "same_cluster", "distance", "squeezed_distance", "sound_distance", "prefix", "suffix", "subsequence",
    "letters_lost", "growth", "edit_cost", "worst_edit", "channel", "channel_lag", "to_case",
)  # fmt: skip
CONTEXT_FEATURES = (
    "shape", "post_case", "post_oov", "left_shape", "right_shape", "left_marker", "right_marker",
    "left_pairs", "right_pairs", "to_left_pairs", "to_right_pairs", "inner_pairs", "inner_fit",
    "left_fit", "right_fit", "to_left_fit", "to_right_fit", "to_cluster_fit", "to_fit",
    "cluster_gain", "fit_gain", "pairs_gain", "fit_lag",
)  # fmt: skip
FEATURES = WORD_FEATURES + CANDIDATE_FEATURES + CONTEXT_FEATURES

MOST_GENERATED = 5
_ENOUGH = 30
"""Larger counts say no more, and would let the trees single out one word."""
_LABELS = {label: code for code, label in enumerate(get_args(Label))}
_VOWEL_RUNS = re.compile("[aeiouy]+")
_SOURCE_BITS = [bytes(sources >> place & 1 for place in range(len(SOURCES))) for sources in range(1 << len(SOURCES))]
_NO_FORM = Form()


class Candidate(Struct, frozen=True, gc=False):
    to: str
    rule: str
    features: bytes
    """The word's features and the candidate's."""
    rows: tuple[int, int, int]
    """For pair counts: the word, and the first and last words of `to`."""


def context_row(pack: Pack, word: str) -> int:
    row = pack.table.ids.get(word, UNKNOWN)
    return row if row < CONTEXT_WORDS else UNKNOWN


def describe(pack: Pack, word: str, proposals: dict[str, int]) -> list[Candidate]:
    """Candidates from `proposals` and their sources: all listed ones (sources 0), and the likeliest others."""
    table, form = pack.table, pack.forms.get(word, _NO_FORM)
    short = shorten_runs(word)[:60]
    scored = []
    for to, sources in proposals.items():
        cost, worst = pack.spelling.cost_of_edits(to.lower(), short)
        rows = [table.ids.get(part, UNKNOWN) for part in to.lower().split(" ")]
        rarest = min(rows, key=table.frequency.__getitem__)
        # The noisy channel, in quarter bits: how common the candidate is, less the cost of writing it so.
        channel = 128 + table.frequency[rarest] * 5 // 6 - cost - 16 * (len(rows) - 1)
        scored.append((channel, to, sources, cost, worst, rows, rarest))
    if not scored:
        return []
    scored.sort(reverse=True)
    best = scored[0][0]
    row = table.ids.get(word, UNKNOWN)
    seen = form.kept + sum(form.changes.values())
    squeezed, code = squeeze(short), sound(short)
    shared = _bytes(_word_features(pack, word, short, squeezed, form, len(scored)))
    candidates = []
    for place, (channel, to, sources, cost, worst, rows, rarest) in enumerate(scored):
        if place >= MOST_GENERATED and to not in form.changes and to not in form.readings:
            continue
        count, plain = form.changes.get(to, 0), to.lower()
        common = LCSseq.similarity(short, plain)
        listed = (min(count, _ENOUGH), 100 * count // (seen + 1), 3 - min(form.readings.index(to), 2) if to in form.readings else 0)
        measured = (
            table.standing[rarest],
            table.frequency[rarest],
            table.post_frequency[rarest],
            128 + table.frequency[rarest] - table.frequency[row],
            table.title_share[rarest],
            len(rows),
            len(to),
            table.cluster[row] and 1 + (table.cluster[row] == table.cluster[rows[0]]),
            OSA.distance(short, plain),
            OSA.distance(squeezed, squeeze(plain)),
            OSA.distance(code, sound(plain)),
            Prefix.similarity(short, plain),
            Postfix.similarity(short, plain),
            100 * common // max(len(short), len(plain)),
            len(short) - common,
            128 + len(plain) - len(short),
            cost,
            worst,
            channel,
            128 + channel - (scored[1][0] if place == 0 and len(scored) > 1 else best if place else 0),
            to != plain,
        )
        features = shared + _bytes(listed) + _SOURCE_BITS[sources] + _bytes(measured)
        pair_rows = [each if each < CONTEXT_WORDS else UNKNOWN for each in (row, rows[0], rows[-1])]
        candidates.append(Candidate(to, _rule(word, squeezed, plain, sources), features, (pair_rows[0], pair_rows[1], pair_rows[2])))
    return candidates


def _word_features(pack: Pack, word: str, short: str, squeezed: str, form: Form, candidates: int) -> tuple[int, ...]:
    table = pack.table
    row = table.ids.get(word, UNKNOWN)
    changed = sum(form.changes.values())
    vowel_runs = list(map(len, _VOWEL_RUNS.findall(short)))
    digits = sum(map(str.isdigit, short))
    return (
        _LABELS[form.label],
        min(form.kept, _ENOUGH),
        min(changed, _ENOUGH),
        (100 * form.kept + 50) // (form.kept + changed + 1),
        table.standing[row],
        table.frequency[row],
        table.post_frequency[row],
        128 + table.post_frequency[row] - table.frequency[row],
        table.title_share[row],
        table.upper_share[row],
        len(short),
        sum(vowel_runs),
        len(short) - sum(vowel_runs) - digits,
        max(vowel_runs, default=0),
        max(map(len, _VOWEL_RUNS.split(short))),
        len(short) - len(squeezed),
        len(word) - len(short),
        word[-1] == word[-2:-1],
        digits,
        pack.spelling.cost_of_letters(short),
        candidates,
    )


def _bytes(values: Sequence[int]) -> bytes:
    try:
        return bytes(values)
    except ValueError:
        return bytes(min(max(value, 0), 255) for value in values)


def _rule(word: str, squeezed: str, to: str, sources: int) -> str:
    if to == word:
        return "case"
    if to.replace("'", "") == word.replace("'", ""):
        return "apostrophe"
    if to.replace(" ", "") == word.replace(" ", ""):
        return "split" if " " in to else "merge"
    if squeeze(to) == squeezed:
        return "elongation" if len(to) < len(word) else "spelling"
    source = SOURCES[(sources & -sources).bit_length() - 1] if sources else "variant"
    return {"variant": "short-form", "affix": "spelling"}.get(source, source)


def in_context(
    bigrams: Bigrams, candidates: Sequence[Sequence[Candidate]], contexts: Sequence[tuple[int, ...]]
) -> NDArray[np.uint8]:
    """A row of `FEATURES` for each candidate of each word of a batch.

    A context is the first five of `CONTEXT_FEATURES`, then the rows of the left and right neighbours.
    """
    sizes = np.array(list(map(len, candidates)))
    flat = [candidate for group in candidates for candidate in group]
    word, first, last = np.array([candidate.rows for candidate in flat]).T
    context = np.array(contexts).repeat(sizes, axis=0).T
    left, right = context[5:]
    # One look-up for all five pairs: on a single post, the number of calls is the whole cost.
    measures = bigrams.fit(np.concatenate((left, word, left, last, first)), np.concatenate((word, right, first, right, last)))
    pairs, cluster_fit, fit = (measure.reshape(5, -1) for measure in measures)
    to_fit, to_cluster_fit = fit[2] + fit[3], cluster_fit[2] + cluster_fit[3]
    several = first != last
    centred = (
        fit[4] * several,
        *fit[:4],
        to_cluster_fit,
        to_fit,
        to_cluster_fit - cluster_fit[0] - cluster_fit[1],
        to_fit - fit[0] - fit[1],
        pairs[2] + pairs[3] - pairs[0] - pairs[1],
        to_fit - np.maximum.reduceat(to_fit, sizes.cumsum() - sizes).repeat(sizes),
    )
    columns = np.array((*context[:5], *np.minimum(context[5:], 7), *pairs[:4], pairs[4] * several, *centred))
    columns[-len(centred) :] += 128
    fixed = np.frombuffer(b"".join([candidate.features for candidate in flat]), np.uint8).reshape(len(flat), -1)
    return np.concatenate((fixed, columns.T.clip(0, 255).astype(np.uint8)), axis=1)
