"""Teaches a finished pack more words. Its ranker stays, since the corpus that fitted it is not at hand."""

from collections import Counter
from dataclasses import replace

import msgspec
import numpy as np
from scipy import sparse

from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing, Stat, WordTable
from unslang.pack.manifest import FORMAT
from unslang.pack.ngrams import CONTEXT_WORDS, Bigrams
from unslang.pack.pack import Pack
from unslang.pack.word_list import WordList
from unslang.training import statistics, vocabulary
from unslang.training.forms import Replacements, count_replacements, most_frequent_replacements
from unslang.training.material import Material

_WEIGHT = 30
"""A user's corpus is small and about their own posts, so each of its uses counts for many."""
_NEW_WORD_FREQUENCY = 3 * ZIPF_STEPS


def extend(base: Pack, material: Material) -> Pack:
    replacements = count_replacements(material.posts) + material.word_pairs
    slurs = base.manifest.conventions.never_write | material.conventions.never_write
    replacements = Counter(
        {
            (word, to): times
            for (word, to), times in replacements.items()
            if word == to or slurs.isdisjoint(to.split())
        }
    )
    counts = statistics.count(
        _WEIGHT * [" ".join(to for _, to in post if to) for post in material.posts] + material.texts, {}
    )
    standard = vocabulary.standings(material.recipe, sorted(counts.written), material.labels)
    standard |= {
        part: Standing.COMMON
        for word, to in sorted(replacements)
        if word != to
        for part in to.split()
        if part.isalpha()
    }
    table = _with_words(base.table, standard)
    conventions = msgspec.structs.replace(base.manifest.conventions, never_write=slurs)
    return replace(
        base,
        manifest=msgspec.structs.replace(base.manifest, format=FORMAT, conventions=conventions),
        table=table,
        forms=_with_usage(base, _with_replacements(base, replacements) | material.labels),
        index=statistics.build_index(table),
        bigrams=_with_pairs(base.bigrams, table, counts),
        baseline=base.baseline | most_frequent_replacements(material.posts, recases=base.manifest.recases),
    )


def _with_words(table: WordTable, standard: dict[str, Standing]) -> WordTable:
    new = [word for word in standard if not table.row(word)]
    stats = np.concatenate((table.stats, np.zeros((len(new), len(Stat)), np.uint8)))
    words = WordList.of([*table.words, *new])
    for word, standing in standard.items():
        row = stats[words.row(word)]
        if not row[Stat.STANDING]:
            row[Stat.STANDING], row[Stat.FREQUENCY] = standing, max(row[Stat.FREQUENCY], _NEW_WORD_FREQUENCY)
    return WordTable(words, stats)


def _with_replacements(base: Pack, replacements: Replacements) -> dict[str, Form]:
    """Where the user's corpus changes a word, its counts take the place of the pack's."""
    by_word: dict[str, Counter[str]] = {}
    for (word, to), times in sorted(replacements.items()):
        by_word.setdefault(word, Counter())[to] = times * _WEIGHT
    forms = dict(base.forms)
    for word, changes in by_word.items():
        kept = changes.pop(word, 0)
        if changes:
            readings = tuple(to for to, _ in changes.most_common())
            forms[word] = Form("maybe" if kept else "fix", readings, kept, dict(changes))
        elif word in forms or (word not in base.table and word.isalpha()):
            old = forms.get(word, Form())
            if not old.changes and word not in base.table:
                old = Form("slang")
            # One plain `2` does not mean that `2` never stands for `to`.
            forms[word] = msgspec.structs.replace(old, kept=old.kept + kept // _WEIGHT)
    return forms


def _with_usage(base: Pack, forms: dict[str, Form]) -> dict[str, Form]:
    """For a context model's ranker, the user's counts or label say what posts mean by a new form."""
    for word, form in forms.items() if base.context else ():
        if form.readings and not form.in_posts and form != base.forms.get(word):
            kept = form.kept + (0.05 if form.label == "fix" else 1.0)
            in_posts = {word: kept} | {to: float(form.changes.get(to, 2)) for to in form.readings}
            forms[word] = msgspec.structs.replace(form, in_posts=in_posts)
    return forms


def _with_pairs(bigrams: Bigrams, table: WordTable, counts: statistics.Counts) -> Bigrams:
    size = min(len(table.words), CONTEXT_WORDS)
    pairs = bigrams.pairs[:-1]
    known = sparse.csr_array(
        (bigrams.counts[:-1].astype(np.float64), (pairs >> 16, pairs & 0xFFFF)), shape=(size, size)
    )
    matrix = known + statistics.pair_matrix(counts.pairs, list(table.words))
    return statistics.to_bigrams(
        matrix, table.stats[:, Stat.CLUSTER].copy(), bigrams.affinity, bigrams.closing
    )
