"""Builds a pack from what its recipe names."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import msgspec
import numpy as np

from unslang.pack.columns import BASIC_FEATURES, FEATURES
from unslang.pack.lexicon import Form, WordTable, finished
from unslang.pack.manifest import Manifest
from unslang.pack.pack import Pack
from unslang.pack.ranker import Ranker
from unslang.pack.storage import shipped_pack
from unslang.training import characters, doubts, silver
from unslang.training.calibration import Found, calibrate
from unslang.training.corpora import LabelledPost
from unslang.training.examples import Examples, alone, examples, in_lower_case, without_unmarked_typos
from unslang.training.fitting import fit, with_line
from unslang.training.forms import (
    Replacements,
    count_replacements,
    merge_forms,
    most_frequent_replacements,
)
from unslang.training.material import Material, mends_case
from unslang.training.staging.forms import form_examples
from unslang.training.staging.lessons import edited_examples, typo_examples
from unslang.training.staging.names import name_examples
from unslang.training.staging.stage import Stages
from unslang.training.tables import TableMaker, Tables
from unslang.training.usage import estimate_usage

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
WEIGHTS_WITH_CONTEXT = WEIGHTS | {
    "corpus": 2.0,
    "names": 2.0,
    "lower-case names": 0.3,
    "edited": 1.2,
    "lower-case edited": 0.2,
    "corrections": 6.0,
    "misspellings": 1.8,
    "slips": 0.6,
    "short forms": 1.5,
    "capitalized short forms": 0.35,
    "shouted short forms": 0.3,
    "real uses": 0.33,
    "spliced uses": 0.15,
    "look-ups": 0.2,
    "forms as names": 0.6,
    "forms as lower-case names": 0.05,
    "forms as initialisms": 0.4,
    "numbered names": 0.4,
    "respelt names": 0.3,
}

_FEWEST_CHANGES = 150
"""Fewer can't teach a ranker. The English pack's is used instead: its features know no language."""
_MOST_WORDS = 3
"""A corpus's longer replacement is a paraphrase, and seldom fits the sentence: `hell of a lot of`."""
_UNFITTED = Ranker(np.zeros((0, 256), np.uint16), np.zeros((0, 0), np.uint16), np.zeros((0, 0), np.int32))


class Trainer:
    """Builds packs from any part of the corpus."""

    def __init__(self, material: Material, progress: Callable[[str], None]) -> None:
        self.material, self.progress = material, progress
        self._recases = mends_case(material.posts)
        listed = [(word, form.readings[0]) for word, form in material.labels.items() if form.label == "fix"]
        self._edit_counts = characters.count_edits(
            [*material.study_pairs, *(3 * listed), *material.misspellings]
        )
        self._maker = TableMaker(material, progress)
        self._usage: dict[str, dict[str, float]] = {}

    def train(self, posts: Sequence[LabelledPost], corrections: Sequence[LabelledPost] = ()) -> Pack:
        pack, found = self.prepare(posts, corrections)
        if sum(batch.right.sum() for _, batch in found) < 2 * _FEWEST_CHANGES:
            self.progress("too few changes to fit a ranker: using the English pack's")
            manifest, english = msgspec.structs.replace(pack.manifest, recases=False), shipped_pack("en")
            return replace(
                pack,
                manifest=manifest,
                ranker=english.spare_ranker or english.ranker,
                context=None,
                prose=None,
            )
        self.progress("fitting the ranker")
        basic = fit([(batch, WEIGHTS[kind]) for kind, batch in found if kind in WEIGHTS], BASIC_FEATURES)
        if pack.context is None:
            return replace(pack, ranker=basic)
        line = calibrate(found, _fit_with_context)
        self.progress(f"calibrated: log-odds times {line.slope}, plus {line.offset}")
        return replace(pack, ranker=with_line(_fit_with_context(found), line), spare_ranker=basic)

    def prepare(
        self, posts: Sequence[LabelledPost], corrections: Sequence[LabelledPost]
    ) -> tuple[Pack, list[tuple[str, Examples]]]:
        """All of a pack but its ranker, and each kind of example to fit that with."""
        maker, labels = self._maker, self._maker.labels
        tables = maker.tables(posts, maker.posts)
        if maker.practice is None:
            return self.assemble(posts, labels, tables), list(self._examples(posts))
        self.progress("estimating what posts mean by each listed form")
        self._usage = {}
        self._usage = estimate_usage(
            self.assemble(posts, labels, tables), maker.posts + maker.practice["posts"]
        )
        pack, found = self.assemble(posts, labels, tables), list(self._examples(posts))
        self.progress("describing candidates in the held-out text")
        stages, corpus = Stages(maker.practice), [batch for kind, batch in found if kind == "corpus"]
        found += edited_examples(pack, maker.practice["edited"])
        found += typo_examples(pack, stages, corrections, self.material.misspellings)
        found += form_examples(pack, stages, corpus)
        found += name_examples(pack, self.material.names)
        return pack, found

    def assemble(self, posts: Sequence[LabelledPost], labels: Mapping[str, Form], tables: Tables) -> Pack:
        recipe, conventions = self.material.recipe, self.material.conventions
        disputed = conventions.disputed - doubts.beyond_dispute(conventions.disputed, tables.table)
        conventions = msgspec.structs.replace(conventions, disputed=disputed)
        if recipe.finds_initialisms:
            initialisms = doubts.initialisms(labels, tables.table)
            conventions = msgspec.structs.replace(conventions, initialisms=initialisms)
        replacements = self._replacements(posts, tables.table)
        forms = merge_forms(labels, replacements, tables.table)
        for word in forms.keys() & self._usage.keys():
            if forms[word].readings or forms[word].changes:
                forms[word] = msgspec.structs.replace(forms[word], in_posts=self._usage[word])
        edit_counts = self._edit_counts + characters.count_edits(
            3 * [(word, to) for word, to in replacements if word != to]
        )
        endings = characters.capitalized_endings(tables.table) if self._recases else {}
        manifest = Manifest(
            lang=recipe.lang,
            threshold=recipe.threshold,
            alphabet=tables.alphabet,
            open_vocabulary=self._maker.open_vocabulary,
            recases=self._recases,
            conventions=conventions,
        )
        baseline = {
            raw: to
            for raw, to in most_frequent_replacements(posts, recases=self._recases).items()
            if conventions.allows(to)
        }
        spelling = characters.learn_spelling(edit_counts, tables.letter_costs, endings)
        return Pack(
            manifest,
            tables.table,
            forms,
            tables.index,
            spelling,
            tables.bigrams,
            _UNFITTED,
            baseline,
            tables.context,
            tables.prose,
        )

    def _replacements(self, posts: Sequence[LabelledPost], table: WordTable) -> Replacements:
        replacements: Replacements = Counter()
        for (word, to), times in (count_replacements(posts) + self.material.word_pairs).items():
            if word == to or self._may_write(to := finished(to, self.material.labels), table):
                replacements[word, to] += times
        return replacements

    def _may_write(self, to: str, table: WordTable) -> bool:
        words, labels = to.split(), self._maker.labels
        # A corpus has typing errors of its own.
        is_spelt_right = self._maker.open_vocabulary or all(
            word in table or labels.get(word, Form()).label != "fix" for word in words
        )
        return is_spelt_right and len(words) <= _MOST_WORDS and self.material.conventions.allows(to)

    def _examples(self, posts: Sequence[LabelledPost]) -> Iterator[tuple[str, Examples]]:
        """Each is read by a pack that has not learned from it, and that is as large as the others' packs."""
        maker, labels = self._maker, self._maker.labels
        protected = {word: form for word, form in labels.items() if form.label == "word"}
        for number in range(FOLDS):
            self.progress(f"describing candidates, fold {number + 1} of {FOLDS}")
            part = slice(number, None, FOLDS)
            rest, held = split(posts, number)
            other_texts, texts = split(maker.posts, number)
            tables = maker.tables(rest, other_texts)
            pack = self.assemble(rest, labels, tables)
            # Both ways, so that one ranker serves cased and all-lower-case posts.
            held += held if self._recases else list(map(in_lower_case, held))
            names = self.material.names[part]
            yield "corpus", without_unmarked_typos(pack, examples(pack, held))
            yield "names", examples(pack, names)
            yield "lower-case names", examples(pack, list(map(in_lower_case, names)))
            if len(labels) > len(protected):
                unlabelled = self.assemble(rest, protected, tables)
                yield "without labels", without_unmarked_typos(pack, examples(unlabelled, held))
                hidden = (part, maker.posts) if maker.shared else (slice(None), texts)
                unaware, unlisted = silver.unlisted_words(pack, labels, hidden[1], hidden[0])
                yield "unlisted", examples(unaware, unlisted)
                if pack.context:
                    yield "look-ups", examples(unaware, alone(unlisted))
            if len(labels) > len(protected) and not pack.context:
                yield "listed", examples(pack, silver.listed_words(pack, texts, pairs_too=not posts))
                yield "ambiguous", examples(pack, silver.digits(pack, texts))
                yield "ambiguous", silver.ambiguous_words(pack, texts, rare_too=not posts)
            if not posts:
                yield "joined", examples(pack, silver.joined_words(pack, texts))
            if not maker.posts:
                # With no raw text, the corpus's own normal forms are the only clean posts.
                texts = [" ".join(to for _, to in post if to) for post in posts[part]]
            if not (self._recases and maker.posts):
                yield "elongated", examples(pack, silver.damaged_words(pack, texts, silver.elongate))
            if not self._recases:
                yield "mistyped", examples(pack, silver.damaged_words(pack, texts[::-1], silver.mistype))


def _fit_with_context(found: Found) -> Ranker:
    return fit([(batch, WEIGHTS_WITH_CONTEXT[kind]) for kind, batch in found], FEATURES)


def split(items: Sequence[Item], fold: int) -> tuple[list[Item], list[Item]]:
    """Those to learn from, and those held out."""
    return [item for place, item in enumerate(items) if place % FOLDS != fold], list(items[fold::FOLDS])
