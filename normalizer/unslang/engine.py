"""The steps of normalizing, in order, and the reader that each language goes through."""

import copy
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from unslang.casing import LOWER
from unslang.choosing import rank, settle
from unslang.dictionary import ANY_LANGUAGE, Decision, Dictionary, fold
from unslang.edits import Result
from unslang.errors import OptionError, TextTooLongError
from unslang.explaining import report_tokens, suggestions
from unslang.explanation import Explanation, Suggestion
from unslang.finishing import entity_replacements, finish
from unslang.language import ENGLISH, UNDECIDED, LanguageIdentifier
from unslang.language_scripts import SCRIPT_LANGUAGES
from unslang.options import MAX_TEXT_LENGTH, Options, standard_tag
from unslang.pack import Pack, load_pack, shipped_languages, shipped_pack
from unslang.reading.memory import Meter, shed
from unslang.reading.neighbours import ANYWHERE
from unslang.reading.reader import Reader
from unslang.reading.sieve import LEAST_CHARACTERS, Sieve
from unslang.reading.sites import Site
from unslang.reading.slots import WordSlots
from unslang.reading.survey import Survey
from unslang.reading.tallies import COUNT_MASK, EVIDENCE_SHIFT, Tallies
from unslang.words import Classifier
from unslang_filters import Enchant, VocabularyError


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
        named = [options.lang] if options.lang else options.languages
        allowed = [standard_tag(tag, self.languages) for tag in named]
        self._first_lang = allowed[0] if allowed else ENGLISH
        self._identifier = None if options.lang else LanguageIdentifier(allowed, self.languages)
        # Someone who brings one pack expects its language when a post is too short to tell.
        self._usual_hint = (
            next(iter(self._own_packs))
            if len(self._own_packs) == 1 and ENGLISH not in self._own_packs
            else None
        )
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._tallies = Tallies(Meter(), self._identifier)
        self._readers: dict[str, Reader] = {}
        self._idle_slots: list[WordSlots] = []
        self.reader(self._first_lang)

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        other = copy.copy(self)
        other.dictionary = dictionary
        other._start_afresh()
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
        return reader.pack is not None and reader.classifier.is_standard(fold(word))

    def read(
        self, texts: Sequence[str], hints: Sequence[str | None]
    ) -> tuple[list[Result], dict[Reader, list[Site]]]:
        """The first half of normalizing: results so far, and the words to decide.

        Each step runs over the whole batch before the next, which suits the processor's caches.
        """
        tallies = self._tallies
        tallies.tokens.clear()
        if tallies.meter.is_full:
            readers = set(self._readers.values())
            shed(tallies.meter, [tallies, *(cache for reader in readers for cache in reader.caches)])
        if sum(map(len, texts)) < LEAST_CHARACTERS:
            return self._read(texts, hints, Survey(texts, tallies))
        # Each thread borrows a table of its own, and one that an exception left half written is dropped.
        try:
            slots = self._idle_slots.pop()
        except IndexError:
            slots = WordSlots()
        done = self._read(texts, hints, Sieve(texts, tallies, slots))
        self._idle_slots.append(slots)
        return done

    def _read(
        self, texts: Sequence[str], hints: Sequence[str | None], survey: Survey
    ) -> tuple[list[Result], dict[Reader, list[Site]]]:
        langs = self._identify(texts, survey.tallies, hints)
        readers, dictionary = self._readers, self.dictionary.version
        places: dict[Reader, list[int]] = {}
        results = []
        for place, (text, lang, tally) in enumerate(zip(texts, langs, survey.tallies, strict=True)):
            reader = readers.get(lang) or self.reader(lang)
            places.setdefault(reader, []).append(place)
            version = reader.manifest.version
            results.append(Result(text, text, lang, [], [], [], tally & COUNT_MASK, 0, version, dictionary))
        return results, {
            reader: reader.read(results, survey.stops(reader.plans, own)) for reader, own in places.items()
        }

    def _identify(self, texts: Sequence[str], tallies: list[int], hints: Sequence[str | None]) -> list[str]:
        if self._identifier is None:
            return [self._first_lang] * len(texts)
        decide, usual = self._identifier.decide, self._usual_hint
        langs = [
            decide(tally >> EVIDENCE_SHIFT, tally & COUNT_MASK, hint or usual)
            for tally, hint in zip(tallies, hints, strict=True)
        ]
        for place, lang in enumerate(langs):
            if lang != ENGLISH and lang not in SCRIPT_LANGUAGES and not texts[place].islower():
                # Names are foreign in any post, so English gets a second look without capitalized words.
                capitalized = [chunk for chunk in texts[place].split() if chunk[0].isupper()]
                rest = tallies[place] - sum(map(self._tallies.__getitem__, capitalized))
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
            for site in group:
                settle(site, reader.threshold, reader.manifest)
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
        decisions: dict[str, Decision] = {}
        for source in dict.fromkeys(sources):
            decisions.update(entries.get(source, {}))
        classifier = Classifier(
            pack, decisions, expand_acronyms=self.options.expand_acronyms, live=self._live
        )
        reader = self._readers[lang] = Reader(classifier, self._tallies, self.options)
        return reader
