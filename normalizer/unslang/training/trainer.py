"""Builds a pack from a recipe."""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from unslang.casing import lower
from unslang.dictionary import fold
from unslang.lexicon import ZIPF_STEPS, Form, Standing, WordTable
from unslang.ngrams import Bigrams
from unslang.pack import Manifest, Pack, shipped_pack
from unslang.training import corpora, statistics, vocabulary
from unslang.training.characters import count_edits, learn_spelling, letter_costs
from unslang.training.corpora import Post
from unslang.training.examples import Examples, examples, in_lower_case
from unslang.training.fitting import fit
from unslang.training.forms import count_replacements, merge_forms
from unslang.training.recipe import Recipe

FOLDS = 5
_FEWEST_CHANGES = 150
"""A corpus with fewer can't teach a ranker, so the English pack's is used: its features know no language."""
W = {"names": 0.3, "names_lower": 0.05, "unlisted": 0.3, "silver": 0.2}


@dataclass(frozen=True)
class Tables:
    table: WordTable
    bigrams: Bigrams
    index: dict[str, str]
    letters: dict[str, int]
    alphabet: str


class Trainer:
    """Reads a recipe's files once, and then builds packs from any part of its corpus."""

    def __init__(self, recipe: Recipe, progress: Callable[[str], None] = lambda _: None, decided: Mapping[str, Form] = {}) -> None:
        self.recipe, self._progress = recipe, progress
        progress("reading the files")
        self.posts = [post for name in recipe.corpus for post in corpora.read_corpus(Path(name))]
        self._names = [post for name in recipe.names for post in corpora.read_names(Path(name))]
        self._texts = [line for name in recipe.text for _, line in corpora.lines(Path(name))]
        self.labels = {word: form for name in recipe.labels for word, form in corpora.read_labels(Path(name)).items()} | dict(decided)
        self._word_pairs = Counter((fold(word), fold(to)) for name in recipe.word_pairs for word, to in corpora.read_pairs(Path(name)))
        slurs = recipe.conventions.never_write.union(*(corpora.read_words(Path(name)) for name in recipe.never_write))
        self._conventions = msgspec.structs.replace(recipe.conventions, never_write=slurs)
        self._recases = sum(bool(to) and to != raw and to != lower(to or "") and lower(to or "") == lower(raw) for post in self.posts for raw, to in post) * 20 > self._changes(self.posts) > 0
        studied = [pair for name in recipe.study_pairs for pair in corpora.read_pairs(Path(name))]
        listed = [(word, form.readings[0]) for word, form in self.labels.items() if form.label == "fix"]
        self._edit_counts = count_edits([*studied, *(3 * [*listed, *self._word_pairs])])
        self._frequencies = vocabulary.general_frequencies(recipe.lang)
        self._open_vocabulary = not (recipe.enchant or recipe.vocabulary)
        self._shared_tables = self._tables(self._texts + [" ".join(raw for raw, _ in post) for post in self._names]) if self._texts else None

    @staticmethod
    def _changes(posts: Sequence[Post]) -> int:
        return sum(to is not None and lower(to) != lower(raw) for post in posts for raw, to in post)

    def _tables(self, texts: Sequence[str]) -> Tables:
        self._progress("counting words and pairs")
        counts = statistics.count(texts, self.labels)
        standings = vocabulary.standings(self.recipe, [*self._frequencies, *sorted(counts.written)], {word for word, form in self.labels.items() if form.label in ("fix", "maybe", "name")})
        clitics = self._conventions.clitics
        # A word with a clitic is known by its stem, but the commonest are candidates too: `it's`.
        standings = {word: standing for word, standing in standings.items() if "'" not in word or not word.endswith(clitics) or self._frequencies.get(word, 0) >= 3.9 * ZIPF_STEPS}
        standings |= {word: Standing.COMMON for word, form in self.labels.items() if form.label == "word" and word not in standings}
        table, bigrams = statistics.build_table(counts, self._frequencies, standings, 2 if self._texts else 1)
        common = [word for word, standing in standings.items() if standing == Standing.COMMON]
        letters = Counter(letter for word in common for letter in word)
        alphabet = "".join(sorted(letter for letter, times in letters.items() if times * 2000 > letters.total() or letter.isascii()))
        return Tables(table, bigrams, statistics.build_index(table), letter_costs(common), alphabet)

    def assemble(self, posts: Sequence[Post], labels: Mapping[str, Form]) -> Pack:
        """All of a pack but a ranker of its own."""
        tables = self._shared_tables or self._tables([" ".join(to for _, to in post if to) for post in posts])
        slurs = self._conventions.never_write
        replacements = count_replacements(posts) + self._word_pairs
        replacements = Counter({(word, to): times for (word, to), times in replacements.items() if word == to or slurs.isdisjoint(to.split())})
        edit_counts = self._edit_counts + count_edits(3 * [(word, to) for word, to in replacements if word != to])
        manifest = Manifest(lang=self.recipe.lang, threshold=self.recipe.threshold, alphabet=tables.alphabet, open_vocabulary=self._open_vocabulary, recases=self._recases, conventions=self._conventions)
        forms = merge_forms(labels, replacements, tables.table)
        return Pack(manifest, tables.table, forms, tables.index, learn_spelling(edit_counts, tables.letters), tables.bigrams, None)

    def batches(self, posts: Sequence[Post]) -> list[Examples]:
        """Every example is read by a pack that has not learned from it, and that is as large as the others'."""
        batches: list[Examples] = []
        protected = {word: form for word, form in self.labels.items() if form.label == "word"}
        for number in range(FOLDS):
            self._progress(f"describing candidates, fold {number + 1} of {FOLDS}")
            rest, held = split(posts, number)
            pack = self.assemble(rest, self.labels)
            if not self._recases:
                held += map(in_lower_case, list(held))
            batches.append(examples(pack, held, 0.5))
            if len(self.labels) > len(protected):
                batches.append(examples(self.assemble(rest, protected), held, -1))
                batches.append(self._hidden_labels(pack, number))
            names = self._names[number::FOLDS]
            batches += [examples(pack, names, -2), examples(pack, list(map(in_lower_case, names)), -3)]
        return batches

    def _hidden_labels(self, pack: Pack, number: int) -> Examples:
        """Teach the ranker about words that no list holds, by hiding a part of the list from the pack."""
        sure = [word for word, form in self.labels.items() if form.label in ("fix", "slang", "name", "foreign")]
        hidden = {word for word in sure[number::FOLDS] if pack.forms[word] == self.labels[word] and word not in pack.table}
        pack = replace(pack, forms={word: form for word, form in pack.forms.items() if word not in hidden})
        found: list[Post] = []
        for text in self._texts:
            tokens = text.split()
            if here := hidden.intersection(tokens):
                hidden -= here
                found.append([(token, (self.labels[token].usual_reading or token) if token in here else None) for token in tokens])
        return examples(pack, found, -4)

    def train(self, posts: Sequence[Post]) -> Pack:
        batches = weigh(self.batches(posts))
        self._progress("fitting the ranker")
        return replace(self.assemble(posts, self.labels), ranker=fit(batches))


def weigh(batches):
    m = {-1: W["unlisted"] / 2, -2: W["names"], -3: W["names_lower"], -4: W["silver"]}
    out = [replace(b, weight=m.get(b.weight, b.weight)) for b in batches]
    return [b for b in out if b.weight > 0]


def split(posts: Sequence[Post], fold_number: int) -> tuple[list[Post], list[Post]]:
    """The posts to learn from, and those held out."""
    return [post for place, post in enumerate(posts) if place % FOLDS != fold_number], list(posts[fold_number::FOLDS])
