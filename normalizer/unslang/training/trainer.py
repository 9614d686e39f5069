"""Builds a pack from what its recipe names."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import msgspec
import numpy as np

from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing, WordTable
from unslang.pack.manifest import Manifest
from unslang.pack.ngrams import Bigrams
from unslang.pack.pack import Pack
from unslang.pack.ranker import Ranker
from unslang.pack.storage import shipped_pack
from unslang.training import characters, silver, statistics, vocabulary
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, examples, in_lower_case
from unslang.training.fitting import fit
from unslang.training.forms import count_replacements, merge_forms, most_frequent_replacements
from unslang.training.material import Material, mends_case

Item = TypeVar("Item")

FOLDS = 5
WEIGHTS = {
    "corpus": 1.0,
    "without labels": 0.3,
    "unlisted": 0.4,
    "listed": 0.3,
    "ambiguous": 0.3,
    "elongated": 0.6,
    "mistyped": 0.4,
    "joined": 0.6,
    "names": 0.6,
    "lower-case names": 0.1,
}
"""Of each kind of example. Made-up ones count for less: they don't come in natural proportions."""

_FEWEST_CHANGES = 150
"""Fewer can't teach a ranker. The English pack's is used instead: its features know no language."""
_AMPLE_TEXT = 20_000
"""With this many raw posts, the corpus adds nothing to the word counts, and the folds can share them."""
_UNFITTED = Ranker(np.zeros((0, 256), np.uint16), np.zeros((0, 0), np.uint16), np.zeros((0, 0), np.int32))


@dataclass(frozen=True)
class Tables:
    """The parts of a pack that come from counting text."""

    table: WordTable
    bigrams: Bigrams
    index: dict[str, str]
    letter_costs: dict[str, int]
    alphabet: str


class Trainer:
    """Builds packs from any part of the corpus. The same sources always give the same pack."""

    def __init__(self, material: Material, progress: Callable[[str], None]) -> None:
        self.material, self.progress = material, progress
        recipe = material.recipe
        self._recases = mends_case(material.posts)
        self._open_vocabulary = not (recipe.enchant or recipe.vocabulary)
        listed = [(word, form.readings[0]) for word, form in material.labels.items() if form.label == "fix"]
        self._edit_counts = characters.count_edits([*material.study_pairs, *(3 * listed)])
        progress("finding the standard words")
        self._frequencies = vocabulary.general_frequencies(recipe.lang)
        self._texts = material.texts + [" ".join(raw for raw, _ in post) for post in material.names]
        counts = statistics.count(self._texts, material.labels)
        self._standings = self._standard_words([*self._frequencies, *sorted(counts.written)])
        self.labels = material.borrowed_forms(self._standings) | material.protected | material.labels
        self._shared_tables = (
            self._tables(counts, self._standings, 2) if len(self._texts) >= _AMPLE_TEXT else None
        )

    def _standard_words(self, words: list[str]) -> dict[str, Standing]:
        material = self.material
        found = dict.fromkeys(material.borrowed, Standing.PROPER) | vocabulary.standings(
            material.recipe, words, material.labels
        )
        if self._open_vocabulary:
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
        return Tables(
            table, bigrams, statistics.build_index(table), characters.letter_costs(common), alphabet
        )

    def _own_tables(self, posts: Sequence[LabelledPost], texts: Sequence[str]) -> Tables:
        normal = [" ".join(to for _, to in post if to) for post in posts]
        written = statistics.count(normal, self.labels).written if self._open_vocabulary else ()
        standings = self._standings | {word: Standing.COMMON for word in written if not word.isdigit()}
        return self._tables(statistics.count([*texts, *normal], self.labels), standings, 1)

    def assemble(self, posts: Sequence[LabelledPost], labels: Mapping[str, Form], tables: Tables) -> Pack:
        """All of a pack but its ranker."""
        recipe, conventions = self.material.recipe, self.material.conventions
        counted = count_replacements(posts) + self.material.word_pairs
        replacements = Counter(
            {
                (word, to): times
                for (word, to), times in counted.items()
                if word == to or (conventions.allows(to) and self._is_spelt_right(to, tables.table))
            }
        )
        edit_counts = self._edit_counts + characters.count_edits(
            3 * [(word, to) for word, to in replacements if word != to]
        )
        endings = characters.capitalized_endings(tables.table) if self._recases else {}
        manifest = Manifest(
            lang=recipe.lang,
            threshold=recipe.threshold,
            alphabet=tables.alphabet,
            open_vocabulary=self._open_vocabulary,
            recases=self._recases,
            conventions=conventions,
        )
        baseline = {
            raw: to
            for raw, to in most_frequent_replacements(posts, recases=self._recases).items()
            if conventions.allows(to)
        }
        return Pack(
            manifest,
            tables.table,
            merge_forms(labels, replacements, tables.table),
            tables.index,
            characters.learn_spelling(edit_counts, tables.letter_costs, endings),
            tables.bigrams,
            _UNFITTED,
            baseline,
        )

    def _is_spelt_right(self, to: str, table: WordTable) -> bool:
        """A corpus has typing errors of its own."""
        return self._open_vocabulary or all(
            word in table or self.labels.get(word, Form()).label != "fix" for word in to.split()
        )

    def examples(self, posts: Sequence[LabelledPost]) -> list[tuple[str, Examples]]:
        """Each is read by a pack that has not learned from it, and that is as large as the others' packs."""
        found = []
        protected = {word: form for word, form in self.labels.items() if form.label == "word"}
        for number in range(FOLDS):
            self.progress(f"describing candidates, fold {number + 1} of {FOLDS}")
            part = slice(number, None, FOLDS)
            rest, held = split(posts, number)
            other_texts, texts = split(self._texts, number)
            tables = self._shared_tables or self._own_tables(rest, other_texts)
            pack = self.assemble(rest, self.labels, tables)
            # Both ways, so that one ranker serves cased and all-lower-case posts.
            held += held if self._recases else list(map(in_lower_case, held))
            names = self.material.names[part]
            found += [
                ("corpus", examples(pack, held)),
                ("names", examples(pack, names)),
                ("lower-case names", examples(pack, list(map(in_lower_case, names)))),
            ]
            if len(self.labels) > len(protected):
                found.append(("without labels", examples(self.assemble(rest, protected, tables), held)))
                hidden = (part, self._texts) if self._shared_tables else (slice(None), texts)
                found.append(
                    ("unlisted", examples(*silver.unlisted_words(pack, self.labels, hidden[1], hidden[0])))
                )
                found.append(
                    ("listed", examples(pack, silver.listed_words(pack, texts, pairs_too=not posts)))
                )
                found.append(("ambiguous", examples(pack, silver.digits(pack, texts))))
                found.append(("ambiguous", silver.ambiguous_words(pack, texts, rare_too=not posts)))
            if not posts:
                found.append(("joined", examples(pack, silver.joined_words(pack, texts))))
            if not self._recases:
                found.append(
                    ("elongated", examples(pack, silver.damaged_words(pack, texts, silver.elongate)))
                )
                found.append(
                    ("mistyped", examples(pack, silver.damaged_words(pack, texts[::-1], silver.mistype)))
                )
        return found

    def train(self, posts: Sequence[LabelledPost]) -> Pack:
        found = self.examples(posts)
        pack = self.assemble(posts, self.labels, self._shared_tables or self._own_tables(posts, self._texts))
        if sum(batch.right.sum() for _, batch in found) < 2 * _FEWEST_CHANGES:
            self.progress("too few changes to fit a ranker: using the English pack's")
            return replace(
                pack,
                manifest=msgspec.structs.replace(pack.manifest, recases=False),
                ranker=shipped_pack("en").ranker,
            )
        self.progress("fitting the ranker")
        return replace(pack, ranker=fit([(batch, WEIGHTS[kind]) for kind, batch in found]))


def split(items: Sequence[Item], fold: int) -> tuple[list[Item], list[Item]]:
    """Those to learn from, and those held out."""
    return [item for place, item in enumerate(items) if place % FOLDS != fold], list(items[fold::FOLDS])
