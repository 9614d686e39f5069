"""The library's one entry point: every interface of the product calls `Normalizer.normalize_many`."""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, repeat
from pathlib import Path
from typing import Self

from unslang.casing import LOWER
from unslang.choosing import rank, settle
from unslang.chunks import POST_EDGE
from unslang.dictionary import ANY_LANGUAGE, Dictionary, fold
from unslang.edits import Result
from unslang.errors import OptionError, TextTooLongError
from unslang.explaining import report_tokens, suggestions
from unslang.explanation import Explanation, ShortForm, Suggestion
from unslang.finishing import entity_replacements, finish
from unslang.options import MAX_TEXT_LENGTH, Options
from unslang.pack import Pack, load_pack, shipped_languages, shipped_pack
from unslang.reader import Reader, Site
from unslang.words import STANDARD, Classifier
from unslang_filters import Enchant, VocabularyError

_WHITE_SPACE = re.compile(r"\s")
_BATCH = 2000


class Normalizer:
    """Normalizes posts. It is immutable but for its caches, which change no result; threads may share it."""

    def __init__(self, options: Options | None = None, dictionary: Dictionary | None = None, *, packs: Iterable[Pack] = ()) -> None:
        """`packs` are loaded ones, to use as if `options.packs` named their folders."""
        self.options = options = options or Options()
        self.dictionary = dictionary or Dictionary()
        self._own_packs = {pack.manifest.lang: pack for pack in (*map(load_pack, map(Path, options.packs)), *packs)}
        self.languages = tuple(sorted({*shipped_languages(), *self._own_packs}))
        """The languages that have a pack."""
        try:
            self._live = Enchant(options.enchant) if options.enchant else None
        except VocabularyError as error:
            raise OptionError(str(error)) from None
        self._replacements = entity_replacements(options)
        self._first_lang = options.lang or "en"
        self._readers: dict[str, Reader] = {}
        self._reader(self._first_lang)

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        """A normalizer like this one, sharing its packs, with another dictionary."""
        other = copy.copy(self)
        other.dictionary, other._readers = dictionary, {}
        other._reader(self._first_lang)
        return other

    def normalize(self, text: str, lang_hint: str | None = None) -> Result:
        """Raises `TextTooLongError` past `MAX_TEXT_LENGTH`. Any other string has a result."""
        return self._normalize([(text, lang_hint)])[0][0]

    def normalize_many(self, texts: Iterable[str], lang_hints: Iterable[str | None] | None = None) -> list[Result]:
        """The same results as `normalize` gives one by one, in about half the time."""
        if isinstance(texts, str):
            raise TypeError("normalize_many takes several texts; for one, call normalize")
        posts: Iterator[tuple[str, str | None]] = zip(texts, repeat(None) if lang_hints is None else lang_hints, strict=lang_hints is not None)
        results: list[Result] = []
        while batch := list(islice(posts, _BATCH)):
            results += self._normalize(batch)[0]
        return results

    def explain(self, text: str, lang_hint: str | None = None) -> Explanation:
        """The result, with what each layer made of each token."""
        [result], sites = self._normalize([(text, lang_hint)])
        return Explanation(result, report_tokens(self._reader(result.lang), result, [site for group in sites.values() for site in group]))

    def suggest(self, word: str, lang: str, limit: int = 5) -> list[Suggestion]:
        """The ranker's likeliest replacements for a word on its own, however unsure it is."""
        reader, key = self._reader(lang), fold(word)
        if reader.pack is None or not key:
            return []
        result = Result(key, key, lang, [], [], [], 1, 0, "", 0)
        anywhere = (0, LOWER)
        site = Site(result, 0, len(key), "word", reader.classifier.classify(key), LOWER, anywhere, anywhere, reader.classifier.propose(key), -1)
        rank(reader.pack, [site])
        return suggestions(site)[:limit]

    def is_standard(self, word: str, lang: str) -> bool:
        reader = self._reader(lang)
        return reader.pack is not None and reader.classifier.classify(fold(word)).status is STANDARD

    def short_forms(self, lang: str) -> Mapping[str, ShortForm]:
        """The pack's usual replacements. The ranker still decides each use."""
        pack = self._reader(lang).pack
        forms = pack.forms.items() if pack else ()
        return {key: ShortForm(to, "learned" if to in form.changes else "model-labelled") for key, form in forms if (to := form.usual_reading)}

    def read(self, posts: Iterable[tuple[str, str | None]]) -> tuple[list[Result], dict[Reader, list[Site]]]:
        """The first half of normalizing, which the trainer shares: results so far, and the words to decide."""
        results = []
        lang = self._first_lang
        reader = self._reader(lang)
        sites: dict[Reader, list[Site]] = {reader: []}
        own_sites = sites[reader]
        cache = reader.cache()
        tally_of = cache.__getitem__
        for text, hint in posts:
            if len(text) > MAX_TEXT_LENGTH:
                raise TextTooLongError(f"the text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}")
            spaced = f" {text} " if text.isprintable() else f" {_WHITE_SPACE.sub(' ', text)} "
            chunks = text.split()
            tally = sum(map(tally_of, chunks))
            results.append(reader.read(cache, text, spaced, chunks, tally, lang, own_sites))
        return results, sites

    def _normalize(self, posts: list[tuple[str, str | None]]) -> tuple[list[Result], dict[Reader, list[Site]]]:
        results, sites = self.read(posts)
        for reader, group in sites.items():
            threshold, recases = self.options.threshold, False
            if reader.pack:
                rank(reader.pack, group)
                recases = reader.pack.manifest.recases
                threshold = reader.pack.manifest.threshold if threshold is None else threshold
            for site in group:
                settle(site, threshold or 0.0, recases=recases)
        replacements = self._replacements
        strips = bool(self.options.strip or self.options.strip_special)
        for result in results:
            if result.edits or result.unknown or len(result.entities) > 1 or replacements:
                finish(result, replacements, strips=strips)
        return results, sites

    def _reader(self, lang: str) -> Reader:
        """Made when first needed, so that a pack costs nothing until its language is seen."""
        if reader := self._readers.get(lang):
            return reader
        pack = self._own_packs.get(lang) or (shipped_pack(lang) if lang in self.languages else None)
        entries = self.dictionary.entries
        decisions = {**entries.get(ANY_LANGUAGE, {}), **entries.get(lang, {})} if pack else entries.get(lang, {})
        classifier = Classifier(pack, decisions, expand_acronyms=self.options.expand_acronyms, live=self._live)
        reader = self._readers[lang] = Reader(classifier, strip_special=self.options.strip_special, dictionary_version=self.dictionary.version)
        return reader
