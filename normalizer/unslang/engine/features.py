"""Describes a word and its candidates to the ranker, apart from any post. Training shares this code."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace
from rapidfuzz.distance import OSA, LCSseq, Postfix, Prefix

from unslang import rules
from unslang.casing import LOWER, TITLE, UPPER
from unslang.engine import prose_features, safety
from unslang.engine.generator import ELONGATION, LISTED, METHODS, PATTERN, VARIANT, rule_of
from unslang.engine.words import Candidate
from unslang.pack.columns import CANDIDATE_FEATURES, COLUMNS, PROSE_FEATURES, WORD_FEATURES, ZERO
from unslang.pack.lexicon import Form, Label
from unslang.pack.ngrams import NUMBER, pair_row
from unslang.pack.pack import Pack
from unslang.pack.spelling import shorten_runs, sound, squeeze

LABEL_CODES = {label: code for code, label in enumerate(get_args(Label))}

_MOST_GENERATED, _FURTHEST_BEHIND, _LEAST_ODDS = 4, 32, 92
"""Describing a candidate is dear. These bounds spare half of them, and lose about 4% of the right ones."""
_MOST_SLIPS = 6
"""A context model can tell whether a word that is one slip away fits, however unlikely the slip."""
_TELLING = ELONGATION | VARIANT | PATTERN
_ENOUGH = 30
"""Larger counts say no more, and would let the trees single out one word."""
_VOWEL_RUNS = re.compile("[aeiouy]+")
_FOUND_BY = [
    {f"by_{method}": methods >> place & 1 for place, method in enumerate(METHODS)}
    for methods in range(1 << len(METHODS))
]
_NO_FORM = Form()
_prose_columns = itemgetter(*PROSE_FEATURES)
_word_columns, _candidate_columns = itemgetter(*WORD_FEATURES), itemgetter(*CANDIDATE_FEATURES)


class _Guess(Struct, order=True, gc=False):
    channel: int
    """The noisy channel, in quarter bits: how common the candidate is, less the cost of writing it so."""
    to: str
    methods: int
    edit_cost: int
    worst_edit: int
    rows: list[int]
    rarest_row: int


def describe(
    pack: Pack, proposals: Mapping[str, Mapping[str, int]], *, long_shots: bool = False
) -> dict[str, list[Candidate]]:
    """For each word, all its listed proposals and the likeliest generated ones."""
    # Each model goes through all the words before the next begins, which suits the processor's caches.
    shorts = {word: shorten_runs(word)[:60] for word, own in proposals.items() if own}
    guesses = [
        [_guess(pack, short, *each) for each in proposals[word].items()] for word, short in shorts.items()
    ]
    letter_costs = [*map(pack.spelling.cost_of_letters, shorts.values())]
    described: dict[str, list[Candidate]] = {word: [] for word in proposals}
    for (word, short), own, letter_cost in zip(shorts.items(), guesses, letter_costs, strict=True):
        described[word] = _describe(pack, word, short, sorted(own, reverse=True), letter_cost, long_shots)
    return described


def describe_cases(pack: Pack, word: str) -> list[Candidate]:
    """The word itself in lower case, with a capital, and in capitals."""
    [itself] = describe(pack, {word: {word: LISTED}})[word]
    features, cases = bytearray(itself.features), []
    for shape in (LOWER, TITLE, UPPER):
        features[COLUMNS["to_case"]] = shape + 1
        cases.append(replace(itself, rule=rules.CASE, features=bytes(features), shape=shape))
    return cases


def _guess(pack: Pack, short: str, to: str, methods: int) -> _Guess:
    table = pack.table
    cost, worst = pack.spelling.cost_of_edits(to, short)
    if " " in to:
        rows = [*map(table.row, to.split(" "))]
        rarest = min(rows, key=table.frequency.__getitem__)
    else:
        rows = [rarest := table.row(to)]
    channel = ZERO + table.frequency[rarest] * 5 // 6 - cost - 16 * (len(rows) - 1)
    return _Guess(channel, to, methods, cost, worst, rows, rarest)


def _describe(
    pack: Pack, word: str, short: str, guesses: Sequence[_Guess], letter_cost: int, long_shots: bool
) -> list[Candidate]:
    table, form, row = pack.table, pack.forms.get(word, _NO_FORM), pack.table.row(word)
    best, runner_up = guesses[0].channel, guesses[1].channel if len(guesses) > 1 else 0
    # What it costs to take the word as it stands: by its frequency if it has one, else letter by letter.
    novelty = min(letter_cost, 120 - table.frequency[row] * 5 // 6 if table.frequency[row] else 200)
    least = 0 if long_shots else max(best - _FURTHEST_BEHIND, _LEAST_ODDS + 100 - novelty)
    kept = [
        guess
        for place, guess in enumerate(guesses)
        if (place < _MOST_GENERATED and guess.channel >= least)
        or guess.methods == LISTED
        or guess.methods & _TELLING
        or guess.to in form.changes
        or (pack.context and place < _MOST_SLIPS and OSA.distance(short, guess.to) == 1)
    ]
    if not kept:
        return []
    seen, squeezed, code = form.kept + sum(form.changes.values()), squeeze(short), sound(short)
    of_word = _word_features(pack, word, short, squeezed, form, letter_cost, len(guesses))
    own_row = NUMBER if word.isdigit() else pair_row(row)
    in_prose = prose_features.word_features(pack.prose, word) if pack.prose else None
    candidates, rivals = [], [guess.to for guess in kept]
    for guess in kept:
        channel, to, rows, rarest = guess.channel, guess.to, guess.rows, guess.rarest_row
        count, common = form.changes.get(to, 0), LCSseq.similarity(short, to)
        to_squeezed, to_code = _squeezed_and_sound(to)
        features = {
            "pair_count": min(count, _ENOUGH),
            "pair_share": 100 * count // (seen + 1),
            "label_rank": 3 - min(form.readings.index(to), 2) if to in form.readings else 0,
            "to_standing": table.standing[rarest],
            "to_frequency": table.frequency[rarest],
            "to_post_frequency": table.post_frequency[rarest],
            "to_gain": ZERO + table.frequency[rarest] - table.frequency[row],
            "to_title_share": table.title_share[rarest],
            "to_words": len(rows),
            "to_length": len(to),
            "to_case": 0,
            "same_cluster": table.cluster[row] and 1 + (table.cluster[row] == table.cluster[rows[0]]),
            "distance": OSA.distance(short, to),
            "squeezed_distance": OSA.distance(squeezed, to_squeezed),
            "sound_distance": OSA.distance(code, to_code),
            "prefix": Prefix.similarity(short, to),
            "suffix": Postfix.similarity(short, to),
            "subsequence": 100 * common // max(len(short), len(to)),
            "letters_lost": len(short) - common,
            "growth": ZERO + len(to) - len(short),
            "edit_cost": guess.edit_cost,
            "worst_edit": guess.worst_edit,
            "channel": channel,
            "channel_lag": ZERO + channel - (runner_up if channel == best else best),
            "odds": channel + novelty - 100,
            **_FOUND_BY[guess.methods],
        }
        described = of_word + _bytes(_candidate_columns(features))
        pair_rows = (own_row, pair_row(rows[0]), pair_row(rows[-1]))
        context_ids: tuple[int, ...] = ()
        if in_prose and pack.context:
            more = prose_features.candidate_features(pack, word, to, form, rarest, in_prose["general"])
            described += _bytes(_prose_columns(in_prose | more))
            context_ids = (*pack.context.ends_of(word, table), *pack.context.ends_of(to, table))
        least_confidence = safety.least_confidence(pack, word, to, rivals)
        rule = rule_of(word, to, guess.methods)
        candidates.append(Candidate(to, rule, described, pair_rows, None, least_confidence, context_ids))
    return candidates


@lru_cache(4096)
def _squeezed_and_sound(to: str) -> tuple[str, str]:
    """A few common words are most of the candidates."""
    return squeeze(to), sound(to)


def _word_features(
    pack: Pack, word: str, short: str, squeezed: str, form: Form, letter_cost: int, candidates: int
) -> bytes:
    table, changed = pack.table, sum(form.changes.values())
    row = table.row(word)
    vowel_runs = list(map(len, _VOWEL_RUNS.findall(short)))
    digits = 0 if short.isalpha() else sum(map(str.isdigit, short))
    features = {
        "label": LABEL_CODES[form.label],
        "kept": min(form.kept, _ENOUGH),
        "changed": min(changed, _ENOUGH),
        "kept_share": (100 * form.kept + 50) // (form.kept + changed + 1),
        "standing": table.standing[row],
        "frequency": table.frequency[row],
        "post_frequency": table.post_frequency[row],
        "post_excess": ZERO + table.post_frequency[row] - table.frequency[row],
        "title_share": table.title_share[row],
        "upper_share": table.upper_share[row],
        "length": len(short),
        "vowels": sum(vowel_runs),
        "consonants": len(short) - sum(vowel_runs) - digits,
        "vowel_run": max(vowel_runs, default=0),
        "consonant_run": max(map(len, _VOWEL_RUNS.split(short))),
        "repeats": len(short) - len(squeezed),
        "long_repeats": len(word) - len(short),
        "ends_repeated": word[-1] == word[-2:-1],
        "digits": digits,
        "letter_cost": letter_cost // (len(short) + 1),
        "candidates": candidates,
        "ending_title_share": pack.spelling.capitalized_endings.get(short[-3:], 0),
    }
    return _bytes(_word_columns(features))


def _bytes(values: Sequence[int]) -> bytes:
    try:
        return bytes(values)
    except ValueError:
        return bytes([min(max(value, 0), 255) for value in values])
