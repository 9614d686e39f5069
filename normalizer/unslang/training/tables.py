"""Builds the parts of a pack that come from text, and need no labelled posts."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from unslang.casing import lower
from unslang.pack.context import ContextModel
from unslang.pack.index import Index
from unslang.pack.lexicon import ZIPF_STEPS, Standing, WordTable
from unslang.pack.ngrams import Bigrams
from unslang.pack.prose import ProseCounts
from unslang.training import characters, corpora, statistics, vocabulary
from unslang.training.context.gaps import Forms, Register
from unslang.training.context.model import learn_context
from unslang.training.context.text import Text
from unslang.training.corpora import LabelledPost
from unslang.training.forms import most_frequent_replacements
from unslang.training.material import Material
from unslang.training.prose import ProseWords
from unslang.training.staging.practice import Files, Practice, hold_out

AMPLE_TEXT = 1_500_000
"""Characters. Less text can't teach a context model."""
_is_plain_prose = re.compile(r"[^@#/]{30,}[.!?]").fullmatch
_words = re.compile(r"[\w']+").findall


@dataclass(frozen=True)
class Tables:
    table: WordTable
    bigrams: Bigrams
    index: Index
    letter_costs: dict[str, int]
    alphabet: str
    context: ContextModel | None = None
    prose: ProseCounts | None = None


def _careful_lines(material: Material) -> list[str]:
    """What stands in for edited text: whole sentences without links, or any word that is surely short."""
    changed = most_frequent_replacements(material.posts, recases=False)
    short = {word for word, form in material.labels.items() if form.label == "fix"}
    short |= {word for word, _ in material.word_pairs} | (changed.keys() - material.labels.keys())
    return [
        line
        for _, lines in material.raw
        for line in lines
        if line[:1].isupper() and _is_plain_prose(line) and short.isdisjoint(_words(lower(line)))
    ]


class TableMaker:
    """With ample text it makes one set of tables for all folds, and holds some text out as `practice`."""

    def __init__(self, material: Material, progress: Callable[[str], None]) -> None:
        self._material = material
        self.open_vocabulary = not (material.recipe.enchant or material.recipe.vocabulary)
        self.shared: Tables | None = None
        self.practice: Practice | None = None
        files: Files = material.raw
        if material.recipe.context and sum(len(line) for _, lines in files for line in lines) >= AMPLE_TEXT:
            if not material.recipe.edited:
                files = [*files, ("edited", _careful_lines(material))]
            files, self.practice = hold_out(files)
            self.posts = [line for register, lines in files if register == "posts" for line in lines]
        else:
            self.posts = [line for _, lines in files for line in lines]
            self.posts += [" ".join(raw for raw, _ in post) for post in material.names]
        progress("finding the standard words")
        self._frequencies = vocabulary.general_frequencies(material.recipe.lang)
        counts = statistics.count(self.posts, material.labels)
        self._standings = self._standard_words([*self._frequencies, *sorted(counts.written)])
        self.labels = material.borrowed_forms(self._standings) | material.protected | material.labels
        if self.practice:
            progress("counting the text")
            self.shared = self._with_context(
                [(register, Text(lines)) for register, lines in files], counts, progress
            )

    def tables(self, corpus: Sequence[LabelledPost], posts: Sequence[str]) -> Tables:
        """Where text is scarce, the corpus's own words add to the counts."""
        if self.shared:
            return self.shared
        normal = [" ".join(to for _, to in post if to) for post in corpus]
        written = statistics.count(normal, self.labels).written if self.open_vocabulary else ()
        standings = self._standings | {word: Standing.COMMON for word in written if not word.isdigit()}
        return self._tables(statistics.count([*posts, *normal], self.labels), standings, 1)

    def _with_context(
        self,
        texts: Sequence[tuple[Register, Text]],
        counts: statistics.Counts,
        progress: Callable[[str], None],
    ) -> Tables:
        prose = ProseWords(texts)
        new_words = prose.new_words(self._standings, self.labels, self._frequencies)
        self._standings |= dict.fromkeys(new_words, Standing.COMMON)
        counts.names = prose.names()
        tables = self._tables(counts, self._standings, 2)
        ambiguous = {word for word, form in self.labels.items() if form.readings} | self._often_changed()
        careful = {
            word
            for word in ambiguous
            if self._standings.get(word, 0) >= Standing.COMMON and prose.is_formal(word)
        }
        forms = Forms(self.labels, ambiguous, careful, self._material.conventions.number_words)
        context = learn_context(texts, tables.table, forms, progress)
        rare = [word for name in self._material.recipe.rare_words for _, word in corpora.lines(Path(name))]
        return replace(tables, context=context, prose=prose.counts(self._frequencies, rare))

    def _often_changed(self) -> set[str]:
        tokens = [(lower(raw), lower(to)) for post in self._material.posts for raw, to in post if to]
        uses, changed = Counter(raw for raw, _ in tokens), Counter(raw for raw, to in tokens if raw != to)
        return {word for word, times in changed.items() if times >= 5 and 5 * times > uses[word]}

    def _standard_words(self, words: list[str]) -> dict[str, Standing]:
        material = self._material
        found = dict.fromkeys(material.borrowed, Standing.PROPER) | vocabulary.standings(
            material.recipe, words, material.labels
        )
        if self.open_vocabulary:
            found |= {
                word: Standing.COMMON
                for word, frequency in self._frequencies.items()
                if frequency >= 2.2 * ZIPF_STEPS
            }
        # A word with a clitic is known by its stem, but the commonest are candidates too: `it's`.
        clitics = tuple(clitic for clitic in material.conventions.clitics if "'" in clitic)
        return {
            word: standing
            for word, standing in found.items()
            if not word.endswith(clitics) or self._frequencies.get(word, 0) >= 3.9 * ZIPF_STEPS
        }

    def _tables(
        self, counts: statistics.Counts, standings: Mapping[str, Standing], least_uses: int
    ) -> Tables:
        table, bigrams = statistics.build_table(counts, self._frequencies, standings, least_uses)
        common = [word for word, standing in standings.items() if standing == Standing.COMMON]
        letters = Counter(letter for word in common for letter in word)
        least = letters.total() / 2000
        alphabet = "".join(
            sorted(letter for letter, times in letters.items() if times > least or letter.isascii())
        )
        index = statistics.build_index(table, self._material.recipe.rarest_candidate)
        return Tables(table, bigrams, index, characters.letter_costs(common), alphabet)
