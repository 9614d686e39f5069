"""Describes candidates to the ranker, with the same code in training and in serving.

Every feature is a byte. Those that don't depend on the post are computed once for a word and kept.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

from unslang.candidates import ELONGATION, PATTERN, SOURCES, VARIANT
from unslang.casing import LOWER, TITLE, UPPER
from unslang.lexicon import Form, Label
from unslang.ngrams import CONTEXT_WORDS, MARKERS, NUMBER, UNKNOWN, Bigrams
from unslang.pack import Pack
from unslang.spelling import shorten_runs, sound, squeeze

WORD_FEATURES = (
    "label", "kept", "changed", "kept_share", "standing", "frequency", "post_frequency", "post_excess",
    "title_share", "upper_share", "length", "vowels", "consonants", "vowel_run", "consonant_run",
    "repeats", "long_repeats", "ends_repeated", "digits", "letter_cost", "candidates", "ending_title_share",
)  # fmt: skip
CANDIDATE_FEATURES = (
    "pair_count", "pair_share", "label_rank", *(f"by_{source}" for source in SOURCES),
    "to_standing", "to_frequency", "to_post_frequency", "to_gain", "to_title_share", "to_words", "to_length",
    "same_cluster", "distance", "squeezed_distance", "sound_distance", "prefix", "suffix", "subsequence",
    "letters_lost", "growth", "edit_cost", "worst_edit", "channel", "channel_lag", "odds", "to_case",
)  # fmt: skip
CONTEXT_FEATURES = (
    "shape", "post_case", "post_oov", "left_shape", "right_shape", "left_marker", "right_marker",
    "left_pairs", "right_pairs", "to_left_pairs", "to_right_pairs", "inner_pairs", "inner_fit",
    "left_fit", "right_fit", "to_left_fit", "to_right_fit", "to_cluster_fit", "to_fit",
    "cluster_gain", "fit_gain", "pairs_gain", "fit_lag", "odds_here", "least_gain", "keeps_case",
)  # fmt: skip
FEATURES = WORD_FEATURES + CANDIDATE_FEATURES + CONTEXT_FEATURES

MOST_GENERATED = 4
_FURTHEST_BEHIND, _LEAST_ODDS = 32, 92
"""Describing a candidate is dear. These bounds spare half of them, and lose about 4% of the right ones."""
_TELLING = ELONGATION | VARIANT | PATTERN
_ENOUGH = 30
"""Larger counts say no more, and would let the trees single out one word."""
LABEL_CODES = {label: code for code, label in enumerate(get_args(Label))}
_VOWEL_RUNS = re.compile("[aeiouy]+")
_SOURCE_BITS = [
    bytes(sources >> place & 1 for place in range(len(SOURCES))) for sources in range(1 << len(SOURCES))
]
_NO_FORM = Form()
_RULES = {"variant": "short-form", "affix": "spelling"}
"""For the sources whose rule has another name."""


class Candidate(Struct, frozen=True, gc=False):
    to: str
    rule: str
    features: bytes
    """The word's features and the candidate's."""
    rows: tuple[int, int, int]
    """For pair counts: the word, and the first and last words of `to`."""
    shape: int | None = None
    """Set if this is no spelling but a choice of letter case, for whichever spelling wins."""


def context_row(pack: Pack, word: str) -> int:
    return _paired(pack.table.ids.get(word, UNKNOWN))


def _paired(row: int) -> int:
    return row if row < CONTEXT_WORDS else UNKNOWN


_Scored = tuple[int, str, int, int, int, list[int], int]
"""The channel's score, the text, its sources, its edits' total and worst cost, its rows, and the rarest."""


def describe(
    pack: Pack, proposals: Sequence[tuple[str, dict[str, int]]], *, long_shots: bool = False
) -> list[list[Candidate]]:
    """For each word, all its listed proposals (those with sources 0), and the likeliest generated ones."""
    shorts = [shorten_runs(word)[:60] for word, _ in proposals]
    scores = [_scored(pack, short, own) for short, (_, own) in zip(shorts, proposals, strict=True)]
    letter_costs = [
        pack.spelling.cost_of_letters(short) if scored else 0
        for short, scored in zip(shorts, scores, strict=True)
    ]
    return [
        _described(pack, word, short, scored, letters, long_shots) if scored else []
        for (word, _), short, scored, letters in zip(proposals, shorts, scores, letter_costs, strict=True)
    ]


def _scored(pack: Pack, short: str, proposals: dict[str, int]) -> list[_Scored]:
    """Best first."""
    table = pack.table
    scored = []
    for to, sources in proposals.items():
        cost, worst = pack.spelling.cost_of_edits(to, short)
        if " " in to:
            rows = [table.ids.get(part, UNKNOWN) for part in to.split(" ")]
            rarest = min(rows, key=table.frequency.__getitem__)
        else:
            rows = [rarest := table.ids.get(to, UNKNOWN)]
        # The noisy channel, in quarter bits: how common the candidate is, less the cost of writing it so.
        channel = 128 + table.frequency[rarest] * 5 // 6 - cost - 16 * (len(rows) - 1)
        scored.append((channel, to, sources, cost, worst, rows, rarest))
    scored.sort(reverse=True)
    return scored


def _described(
    pack: Pack, word: str, short: str, scored: list[_Scored], letters: int, long_shots: bool
) -> list[Candidate]:
    table, form = pack.table, pack.forms.get(word, _NO_FORM)
    best, runner_up = scored[0][0], scored[1][0] if len(scored) > 1 else 0
    row = table.ids.get(word, UNKNOWN)
    # What it costs to take the word as it stands: by its frequency if it has one, else letter by letter.
    novelty = min(letters, 120 - table.frequency[row] * 5 // 6 if table.frequency[row] else 200)
    least = 0 if long_shots else max(best - _FURTHEST_BEHIND, _LEAST_ODDS + 100 - novelty)
    kept = [
        each
        for place, each in enumerate(scored)
        if (place < MOST_GENERATED and each[0] >= least)
        or not each[2]
        or each[2] & _TELLING
        or each[1] in form.changes
    ]
    if not kept:
        return []
    seen = form.kept + sum(form.changes.values())
    squeezed, code = squeeze(short), sound(short)
    ending = pack.spelling.capitalized_endings.get(short[-3:], 0)
    shared = _bytes(
        (*_word_features(pack, word, short, squeezed, form), letters // (len(short) + 1), len(scored), ending)
    )
    own_row = NUMBER if word.isdigit() else _paired(row)
    candidates = []
    for channel, to, sources, cost, worst, rows, rarest in kept:
        count = form.changes.get(to, 0)
        common = LCSseq.similarity(short, to)
        listed = (
            min(count, _ENOUGH),
            100 * count // (seen + 1),
            3 - min(form.readings.index(to), 2) if to in form.readings else 0,
        )
        measured = (
            table.standing[rarest],
            table.frequency[rarest],
            table.post_frequency[rarest],
            128 + table.frequency[rarest] - table.frequency[row],
            table.title_share[rarest],
            len(rows),
            len(to),
            table.cluster[row] and 1 + (table.cluster[row] == table.cluster[rows[0]]),
            OSA.distance(short, to),
            OSA.distance(squeezed, squeeze(to)),
            OSA.distance(code, sound(to)),
            Prefix.similarity(short, to),
            Postfix.similarity(short, to),
            100 * common // max(len(short), len(to)),
            len(short) - common,
            128 + len(to) - len(short),
            cost,
            worst,
            channel,
            128 + channel - (runner_up if channel == best else best),
            channel + novelty - 100,
            0,
        )
        features = shared + _bytes(listed) + _SOURCE_BITS[sources] + _bytes(measured)
        pair_rows = (own_row, _paired(rows[0]), _paired(rows[-1]))
        candidates.append(Candidate(to, rule_of(word, to, sources), features, pair_rows))
    return candidates


def describe_cases(pack: Pack, word: str) -> list[Candidate]:
    """The word itself in lower case, with a capital, and in capitals."""
    [[itself]] = describe(pack, [(word, {word: 0})])
    return [
        Candidate(word, "case", itself.features[:-1] + bytes([shape + 1]), itself.rows, shape)
        for shape in (LOWER, TITLE, UPPER)
    ]


def _word_features(pack: Pack, word: str, short: str, squeezed: str, form: Form) -> tuple[int, ...]:
    table = pack.table
    row = table.ids.get(word, UNKNOWN)
    changed = sum(form.changes.values())
    vowel_runs = list(map(len, _VOWEL_RUNS.findall(short)))
    digits = 0 if short.isalpha() else sum(map(str.isdigit, short))
    return (
        LABEL_CODES[form.label],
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
    )


def _bytes(values: Sequence[int]) -> bytes:
    try:
        return bytes(values)
    except ValueError:
        return bytes([0 if value < 0 else 255 if value > 255 else value for value in values])


def rule_of(word: str, to: str, sources: int) -> str:
    if to.replace("'", "") == word.replace("'", ""):
        return "apostrophe"
    if to.replace(" ", "") == word.replace(" ", ""):
        return "split" if " " in to else "merge"
    if sources & ELONGATION or (not sources and squeeze(to) == squeeze(word)):
        return "elongation" if len(to) < len(word) else "spelling"
    source = SOURCES[(sources & -sources).bit_length() - 1] if sources else "variant"
    return _RULES.get(source, source)


def _columns(rows: Sequence[tuple[int, ...]]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(len(rows), -1).T


def in_context(
    bigrams: Bigrams, candidates: Sequence[Sequence[Candidate]], contexts: Sequence[tuple[int, ...]]
) -> NDArray[np.uint8]:
    """A row of `FEATURES` for each candidate of each word of a batch.

    A context is the first three of `CONTEXT_FEATURES`, the row and shape of the left and right neighbours,
    and whether a clause ends after the right one.
    """
    sizes = np.array(list(map(len, candidates)))
    flat = [candidate for group in candidates for candidate in group]
    word, first, last = _columns([candidate.rows for candidate in flat])
    context = _columns(contexts).repeat(sizes, axis=1)
    left, left_shape, right, right_shape, closes = context[3:]
    never = closes * 0
    # One look-up for all five pairs: on a single post, the number of calls is the whole cost.
    measures = bigrams.fit(
        np.concatenate((left, word, left, last, first)),
        np.concatenate((word, right, first, right, last)),
        np.concatenate((never, closes, never, closes, never)),
    )
    pairs, cluster_fit, fit = (measure.reshape(5, -1) for measure in measures)
    to_fit, to_cluster_fit = fit[2] + fit[3], cluster_fit[2] + cluster_fit[3]
    fixed = np.frombuffer(b"".join([candidate.features for candidate in flat]), np.uint8).reshape(
        len(flat), -1
    )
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
        (to_fit - fit[0] - fit[1]) // 2 + fixed[:, -2] - 128,
        np.minimum(fit[2] - fit[0], fit[3] - fit[1]),
    )
    keeps_case = fixed[:, -1] == context[0] + 1
    columns = np.array(
        (
            *context[:3],
            left_shape,
            right_shape,
            *np.minimum(context[3:6:2], len(MARKERS)),
            *pairs[:4],
            pairs[4] * several,
            *centred,
            keeps_case,
        )
    )
    columns[-len(centred) - 1 : -1] += 128
    return np.concatenate((fixed, columns.T.clip(0, 255).astype(np.uint8)), axis=1)
