"""Reads all that a recipe names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from rapidfuzz.distance import Indel

from unslang.casing import lower
from unslang.dictionary import fold
from unslang.errors import CorpusError
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing, finished
from unslang.pack.pack import Pack
from unslang.pack.storage import shipped_languages, shipped_pack
from unslang.training import corpora
from unslang.training.alignment import align
from unslang.training.context.gaps import Register
from unslang.training.corpora import LabelledPost
from unslang.training.forms import Replacements
from unslang.training.recipe import Recipe

_PAIR_WEIGHT = 3
"""A listed pair counts as this many uses in a corpus."""


class Material:
    def __init__(self, recipe: Recipe, decided: Mapping[str, Form]) -> None:
        """`decided` are reviewers' decisions, which overrule the recipe's labels."""
        self.recipe = recipe
        self.posts = [post for name in recipe.corpus for post in corpora.read_corpus(Path(name))]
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
        self.labels = {
            word: form for name in recipe.labels for word, form in corpora.read_labels(Path(name)).items()
        }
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
        self.conventions = msgspec.structs.replace(recipe.conventions, never_write=slurs)
        borrowed = set(self.borrowed)
        mined = [
            (word, to)
            for word, to in _pairs(recipe.mined_pairs)
            if word not in borrowed
            and word not in self.labels
            and Indel.normalized_similarity(word, to) >= 0.5
        ]
        self.word_pairs: Replacements = Counter(_PAIR_WEIGHT * [*_pairs(recipe.word_pairs), *mined])
        if not (self.posts or self.labels or self.word_pairs):
            raise CorpusError(
                "there is nothing to learn from; give a corpus, word pairs, labels or decisions"
            )

    def borrowed_forms(self, standings: Mapping[str, Standing]) -> dict[str, Form]:
        """The lender's common short forms and slang, where they are not words of this language."""
        if not self.recipe.borrows:
            return {}
        lender = shipped_pack(self.recipe.borrows)
        return {
            word: Form(form.label, form.readings)
            for word, form in lender.forms.items()
            if form.label in ("fix", "slang", "acronym")
            and word not in standings
            and " " not in word
            and lender.table.frequency[lender.table.row(word)] >= 3 * ZIPF_STEPS
        }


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
