"""Reads all that a recipe names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from rapidfuzz.distance import Indel

from unslang.casing import lower
from unslang.dictionary import fold
from unslang.engine.names import can_be_said, is_a_name_in_prose
from unslang.errors import CorpusError
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing, finished
from unslang.pack.manifest import Mixing
from unslang.pack.pack import Pack
from unslang.pack.spelling import squeeze
from unslang.pack.storage import shipped_languages, shipped_pack
from unslang.training import corpora, doubts, vocabulary
from unslang.training.alignment import align
from unslang.training.context.gaps import Register
from unslang.training.corpora import LabelledPost
from unslang.training.forms import Replacements
from unslang.training.recipe import Recipe
from unslang.training.siblings import Sibling

_PAIR_WEIGHT = 3
"""A listed pair counts as this many uses in a corpus."""
_COMMON_ENGLISH, _FAR_COMMONER = 4 * ZIPF_STEPS, 0.5 * ZIPF_STEPS


class Material:
    def __init__(self, recipe: Recipe, decided: Mapping[str, Form]) -> None:
        """`decided` are reviewers' decisions, which overrule the recipe's labels."""
        self.recipe = recipe
        self.posts = [
            post
            for name in recipe.corpus
            for post in corpora.read_corpus(Path(name), hold_out=name in recipe.held_out)
        ]
        self.names = [post for name in recipe.names for post in corpora.read_names(Path(name))]
        files: dict[Register, list[str]] = {
            "posts": recipe.text,
            "prose": recipe.prose,
            "edited": recipe.edited,
        }
        self.raw = [
            (register, [line for _, line in corpora.lines(Path(name))])
            for register, names in files.items()
            for name in names
        ]
        self.texts = [line for register, lines in self.raw if register == "posts" for line in lines]
        pairs = [pair for name in recipe.corrections for pair in corpora.read_pairs(Path(name))]
        self.corrections = [align(raw, mended) for raw, mended in pairs if raw != mended]
        self.misspellings = _pairs(recipe.misspellings)
        self.labels = corpora.read_all_labels(map(Path, recipe.labels))
        self.sibling = Sibling(recipe.lang, recipe.sibling) if isinstance(recipe.sibling, Recipe) else None
        if self.sibling:
            self.labels = self.sibling.without_respellings(self.labels)
        if self.sibling and self.posts:  # Only a corpus can teach the ranker when such a word is meant.
            self.labels = self.sibling.with_doubts(self.labels)
        for word, form in self.labels.items():
            readings = dict.fromkeys(finished(to, self.labels) for to in form.readings)
            self.labels[word] = Form(form.label, tuple(readings))
        self.labels |= decided
        self.study_pairs = _pairs(recipe.study_pairs)
        self.borrowed: list[str] = []
        self.protected: dict[str, Form] = {}
        slurs = recipe.conventions.never_write.union(
            *(corpora.read_words(Path(name)) for name in recipe.never_write)
        )
        # Whatever the corpus would teach, a new pack keeps the promises of the shipped one.
        if recipe.lang in shipped_languages() and not recipe.never_write:
            shipped = shipped_pack(recipe.lang)
            slurs |= shipped.manifest.conventions.never_write
            self.protected = _protected_words(shipped)
        if recipe.borrows:
            lender = shipped_pack(recipe.borrows)
            slurs |= lender.manifest.conventions.never_write
            rows = zip(lender.table.words, lender.table.standing, lender.table.frequency, strict=True)
            # Two letters are likelier a short form, unless they are as common as `of`.
            self.borrowed = [
                word
                for word, standing, frequency in rows
                if standing and len(word) > 1 and frequency >= (2.5 if len(word) > 2 else 6) * ZIPF_STEPS
            ]
        if self.sibling:
            self.borrowed += sorted(self.sibling.words)
        self.conventions = msgspec.structs.replace(
            recipe.conventions, never_write=slurs, derivations=recipe.derivations, mixing=self._mixing()
        )
        if recipe.heeds_disputes:
            disputed = doubts.left_by_corpus(self.labels, self.posts) | doubts.edited_words(
                self.labels, self.raw
            )
            self.conventions = msgspec.structs.replace(self.conventions, disputed=disputed)
        borrowed = self._borrowed = set(self.borrowed)
        if recipe.labels_decide or self.sibling:
            self.posts = [*map(self._with_our_policy, self.posts)]
        mined = _pairs(recipe.mined_pairs)
        standard = vocabulary.standings(recipe, [word for word, _ in mined], self.labels) if mined else {}
        mined = [
            (word, to)
            for word, to in mined
            if word not in borrowed
            and word not in standard
            and word not in self.labels
            and Indel.normalized_similarity(word, to) >= 0.5
        ]
        self.word_pairs: Replacements = Counter(_PAIR_WEIGHT * [*_pairs(recipe.word_pairs), *mined])
        if not (self.posts or self.labels or self.word_pairs):
            raise CorpusError(
                "there is nothing to learn from; give a corpus, word pairs, labels or decisions"
            )

    def _mixing(self) -> Mixing | None:
        """The recipe's, with the common English words that are neither loans nor short forms here."""
        if (mixing := self.recipe.conventions.mixing) is None or mixing.english:
            return mixing
        home, english = map(vocabulary.general_frequencies, (self.recipe.lang, "en"))
        words = [
            word
            for word, frequency in english.items()
            if frequency >= max(_COMMON_ENGLISH, home.get(word, 0) + _FAR_COMMONER)
            and len(word) > 1
            and word.isalpha()
            and self.labels.get(word, Form()).label in ("", "foreign")
        ]
        standings = vocabulary.standings(self.recipe, words, self.labels)
        marks = frozenset(word for word in words if standings.get(word, 0) < Standing.COMMON)
        return msgspec.structs.replace(mixing, english=marks)

    def _with_our_policy(self, post: LabelledPost) -> LabelledPost:
        is_merged = [to == "" for _, to in post] + [False]
        return [
            (raw, self._our_reading(lower(raw), lower(to)) if to and not is_merged[place + 1] else to)
            for place, (raw, to) in enumerate(post)
        ]

    def _our_reading(self, word: str, to: str) -> str | None:
        """What a corpus's row teaches, if anything."""
        if word != to and self.sibling and not self.sibling.allows(word, to):
            return None
        form = self.labels.get(word)
        if not self.recipe.labels_decide:
            return to
        if "_" not in word:
            to = to.replace("_", " ")  # Some corpora keep a phrase in one token.
        if form is None:
            is_a_sign = word[0] + word[-1] == "()"  # `(y)` is a thumbs-up.
            return None if word != to and (is_a_sign or (word.isalpha() and word in self._borrowed)) else to
        return to if to in form.readings or (to == word and form.label != "fix") else form.sure_reading

    def borrowed_forms(self, standings: Mapping[str, Standing]) -> dict[str, Form]:
        """The lender's and the sibling's short forms and slang, where they are not words of this language."""
        shared = self.sibling.short_forms(standings) if self.sibling else {}
        if not self.recipe.borrows:
            return shared
        lender = shipped_pack(self.recipe.borrows)
        return shared | {
            word: Form(form.label, form.readings) if self._borrows_reading(lender, word) else Form("foreign")
            for word, form in lender.forms.items()
            if form.label in ("fix", "slang", "acronym")
            and word not in standings
            and standings.get(squeeze(word), 0) < Standing.COMMON
            and (len(word) > 2 or not form.readings)
            and " " not in word
            and lender.table.frequency[lender.table.row(word)] >= 3 * ZIPF_STEPS
        }

    def _borrows_reading(self, lender: Pack, word: str) -> bool:
        """`pls` is English wherever it stands, but `dat` may be part of a name."""
        return self.recipe.borrows_short_forms and not (
            can_be_said(word) and is_a_name_in_prose(lender, word)
        )


def _protected_words(pack: Pack) -> dict[str, Form]:
    rows = zip(pack.table.words, pack.table.standing, strict=True)
    regional = [word for word, standing in rows if standing == Standing.REGIONAL]
    return dict.fromkeys(
        [*regional, *(word for word, form in pack.forms.items() if form.label == "word")], Form("word")
    )


def _pairs(names: Iterable[str]) -> list[tuple[str, str]]:
    return [(fold(word), fold(to)) for name in names for word, to in corpora.read_pairs(Path(name)) if to]


def mends_case(posts: Iterable[LabelledPost]) -> bool:
    """Whether giving a word its capital is a usual kind of change in this corpus."""
    changes = [(raw, to) for post in posts for raw, to in post if to and to != raw]
    return 20 * sum(lower(raw) == lower(to) != to for raw, to in changes) > len(changes)
