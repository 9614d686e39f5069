"""The steps of normalizing, in order, and the reader that each language goes through."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from unslang.casing import LOWER
from unslang.choosing import rank, settle
from unslang.chunks import ANYWHERE, Plan, tally_of
from unslang.dictionary import ANY_LANGUAGE, Dictionary, fold
from unslang.edits import Result
from unslang.errors import OptionError, TextTooLongError
from unslang.explaining import report_tokens, suggestions
from unslang.explanation import Explanation, Suggestion
from unslang.finishing import entity_replacements, finish
from unslang.language import ENGLISH, UNDECIDED, LanguageIdentifier
from unslang.language_scripts import SCRIPT_LANGUAGES
from unslang.options import MAX_TEXT_LENGTH, Options
from unslang.pack import Manifest, Pack, load_pack, shipped_languages, shipped_pack
from unslang.reader import Reader, Site
from unslang.words import COUNT_MASK, EVIDENCE_SHIFT, STANDARD, Classifier, no_evidence
from unslang_filters import Enchant, VocabularyError

FIRST_CAPACITY, OTHER_CAPACITY = 52_000_000, 6_000_000
"""Of the caches, in bytes. Every post goes through the first language's; a mixed stream fills others too."""


class Engine:
    """What a `Normalizer` runs on."""

    def __init__(self, options: Options, dictionary: Dictionary, packs: Iterable[Pack]) -> None:
        self.options, self.dictionary = options, dictionary
        self._own_packs = {
            pack.manifest.lang: pack for pack in (*map(load_pack, map(Path, options.packs)), *packs)
        }
        self.languages = tuple(sorted({*shipped_languages(), *self._own_packs}))
        try:
            self._live = Enchant(options.enchant) if options.enchant else None
        except VocabularyError as error:
            raise OptionError(str(error)) from None
        self._replacements = entity_replacements(options)
        self._first_lang = options.lang or (options.languages[0] if options.languages else ENGLISH)
        self._identifier = None if options.lang else LanguageIdentifier(options.languages, self.languages)
        # Someone who brings one pack expects its language when a post is too short to tell.
        self._usual_hint = (
            next(iter(self._own_packs))
            if len(self._own_packs) == 1 and ENGLISH not in self._own_packs
            else None
        )
        self._readers: dict[str, Reader] = {}
        self.reader(self._first_lang)

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        other = copy.copy(self)
        other.dictionary, other._readers = dictionary, {}
        other.reader(self._first_lang)
        return other

    def explain(self, text: str, lang_hint: str | None) -> Explanation:
        [result], sites = self.normalize([text], [lang_hint])
        return Explanation(
            result,
            report_tokens(
                self.reader(result.lang), result, [site for group in sites.values() for site in group]
            ),
        )

    def suggest(self, word: str, lang: str, limit: int) -> list[Suggestion]:
        reader, key = self.reader(lang), fold(word)
        if reader.pack is None or not key:
            return []
        result = Result(key, key, lang, [], [], [], 1, 0, "", 0)
        site = Site(
            result,
            0,
            len(key),
            "word",
            reader.classifier.classify(key),
            LOWER,
            ANYWHERE,
            ANYWHERE,
            candidates=reader.classifier.propose([key], long_shots=True)[0],
        )
        rank(reader.pack, [site])
        return suggestions(site)[:limit]

    def is_standard(self, word: str, lang: str) -> bool:
        reader = self.reader(lang)
        return reader.pack is not None and reader.classifier.classify(fold(word)).status is STANDARD

    def read(
        self, texts: Sequence[str], hints: Sequence[str | None]
    ) -> tuple[list[Result], dict[Reader, list[Site]]]:
        """The first half of normalizing: results so far, and the words to decide.

        Each step runs over the whole batch before the next, which suits the processor's caches.
        """
        first = self.reader(self._first_lang)
        cache = first.cache()
        posts = cache.plans(texts)
        tallies = list(map(tally_of, posts))
        langs = self._identify(posts, tallies, hints)
        sites: dict[Reader, list[Site]] = {first: []}
        routes = {self._first_lang: (first, cache, sites[first])}
        for lang in langs:
            if lang not in routes:
                # Posts in another language are planned again, by its own reader.
                reader = self.reader(lang)
                cache = reader.cache()
                routes[lang] = (reader, cache, sites.setdefault(reader, []))
                places = [place for place, each in enumerate(langs) if each == lang]
                for place, post in zip(places, cache.plans([texts[at] for at in places]), strict=True):
                    posts[place], tallies[place] = post, tally_of(post)
        results = []
        for text, post, tally, lang in zip(texts, posts, tallies, langs, strict=True):
            reader, cache, group = routes[lang]
            results.append(reader.read(cache, text, post, tally, lang, group))
        for reader, group in sites.items():
            if group:
                reader.find_candidates(group)
        return results, sites

    def _identify(
        self, posts: list[list[Plan]], tallies: list[int], hints: Sequence[str | None]
    ) -> list[str]:
        if self._identifier is None:
            return [self._first_lang] * len(posts)
        decide, usual = self._identifier.decide, self._usual_hint
        langs = [
            decide(tally >> EVIDENCE_SHIFT, tally & COUNT_MASK, hint or usual)
            for tally, hint in zip(tallies, hints, strict=True)
        ]
        for place, lang in enumerate(langs):
            if lang != ENGLISH and lang not in SCRIPT_LANGUAGES:
                # Names are foreign in any post, so English gets a second look without capitalized words.
                rest = tally_of([plan for plan in posts[place] if not plan.chunk[0].isupper()])
                words, all_words = rest & COUNT_MASK, tallies[place] & COUNT_MASK
                if words < all_words <= 2 * words and decide(rest >> EVIDENCE_SHIFT, words, lang) == ENGLISH:
                    langs[place] = ENGLISH
        return langs

    def normalize(
        self, texts: Sequence[str], hints: Sequence[str | None]
    ) -> tuple[list[Result], dict[Reader, list[Site]]]:
        if (longest := max(map(len, texts))) > MAX_TEXT_LENGTH:
            raise TextTooLongError(
                f"the text has {longest:,} characters, and the limit is {MAX_TEXT_LENGTH:,}"
            )
        results, sites = self.read(texts, hints)
        for reader, group in sites.items():
            if not group:
                continue
            if reader.pack:
                rank(reader.pack, group)
            manifest = reader.pack.manifest if reader.pack else Manifest(lang=UNDECIDED)
            threshold = manifest.threshold if self.options.threshold is None else self.options.threshold
            for site in group:
                settle(site, threshold, manifest)
        replacements = self._replacements
        strips = bool(self.options.strip or self.options.strip_special)
        for result in results:
            if result.edits or result.unknown or replacements:
                if result.lang not in self.languages:
                    result.unknown = []
                finish(result, replacements, strips=strips)
        return results, sites

    def reader(self, lang: str) -> Reader:
        """Made when first needed, so that a pack costs nothing until its language is seen."""
        if reader := self._readers.get(lang):
            return reader
        # The Latin words of a post in another script are English. Other packless languages share a reader.
        own = lang in self.languages
        pack_lang = lang if own else ENGLISH if lang in SCRIPT_LANGUAGES else UNDECIDED
        entries = self.dictionary.entries
        if lang not in (pack_lang, self._first_lang) and lang not in entries:
            reader = self._readers[lang] = self.reader(pack_lang)
            return reader
        pack = self._own_packs.get(pack_lang) or (
            shipped_pack(pack_lang) if pack_lang in self.languages else None
        )
        sources = (ANY_LANGUAGE, pack_lang, lang) if pack else (lang,)
        classifier = Classifier(
            pack,
            {
                word: decision
                for source in dict.fromkeys(sources)
                for word, decision in entries.get(source, {}).items()
            },
            expand_acronyms=self.options.expand_acronyms,
            live=self._live,
            evidence=self._identifier.evidence
            if self._identifier and lang == self._first_lang
            else no_evidence,
        )
        reader = self._readers[lang] = Reader(
            classifier,
            capacity=FIRST_CAPACITY if lang == self._first_lang else OTHER_CAPACITY,
            strip_special=self.options.strip_special,
            dictionary_version=self.dictionary.version,
        )
        return reader
