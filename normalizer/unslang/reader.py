"""Takes a post in one language through the filter layers, and leaves the words that need a decision."""

from collections.abc import Mapping

from msgspec import Struct

from unslang import ngrams
from unslang.casing import TITLE, shape_of
from unslang.chunks import EDIT, ENTITY, PHRASE, POST_EDGE, REPORT, Chunks, Neighbour
from unslang.edits import Edit, Entity, Result
from unslang.features import Candidate
from unslang.phrases import Phrases, by_first_token
from unslang.spelling import shorten_runs
from unslang.words import COUNT_BITS, NAME, TERM, UNKNOWN, Classifier, Word

_COUNT_MASK = (1 << COUNT_BITS) - 1
_OPENERS = (ngrams.EDGE, ngrams.STOP, ngrams.MENTION)


class Site(Struct, gc=False):
    """One use of a word that may be replaced."""

    result: Result
    start: int
    end: int
    kind: str
    word: Word
    shape: int
    left: Neighbour
    right: Neighbour
    candidates: list[Candidate]
    slot: int
    """Its place in `result.unknown`, or -1."""
    confidences: list[float] = []

    @property
    def opens_sentence(self) -> bool:
        return self.left[0] in _OPENERS


class Reader:
    def __init__(self, classifier: Classifier, *, strip_special: bool = False, dictionary_version: int = 0) -> None:
        self.classifier = classifier
        self.pack = pack = classifier.pack
        self._phrases: Mapping[str, Phrases] = by_first_token([*classifier.decisions, *(pack.phrases if pack else ())])
        self._strip_special = strip_special
        self._pack_version = pack.manifest.version if pack else ""
        self._dictionary_version = dictionary_version
        self._recases = pack is not None and pack.manifest.recases
        self._cache = Chunks(classifier, self._phrases, strip_special=strip_special)

    def cache(self) -> Chunks:
        """The cache to tally a post's chunks in, and then to `read` it with."""
        if self._cache.full:
            self._cache = Chunks(self.classifier, self._phrases, strip_special=self._strip_special)
        return self._cache

    def read(self, cache: Chunks, text: str, spaced: str, chunks: list[str], tally: int, lang: str, sites: list[Site]) -> Result:
        """The post's result so far, with `sites` extended by its undecided words.

        `spaced` is the text with all white space as spaces, and one more at each end: where a chunk with
        its spaces is found in it is where the chunk starts in the text.
        """
        edits: list[Edit] = []
        entities: list[Entity] = []
        unknown: list[str] = []
        result = Result(text, text, lang, edits, entities, unknown, tally & _COUNT_MASK, tally >> COUNT_BITS & _COUNT_MASK, self._pack_version, self._dictionary_version)
        at = index = -1
        covered = 0
        for needle, chunk, steps in filter(None, map(cache.plans.get, chunks)):
            at = spaced.find(needle, at + 1)
            if chunk:
                index = chunks.index(chunk, index + 1)
            for action, start, end, first, second in steps:
                start += at
                end += at
                if action == EDIT:
                    edits.append(Edit(start, end, first, second, 1.0))
                elif start < covered:
                    continue
                elif action == ENTITY:
                    entities.append(Entity(first, start, end, second))
                elif action == REPORT:
                    unknown.append(first)
                elif action == PHRASE:
                    if found := first.match(text, start):
                        covered = found[1]
                        self._add_phrase(cache, result, cache.word(found[0]), start, covered, chunks, index, sites)
                else:
                    shape, left, right, kind = second
                    left = left or (cache.edges(chunks[index - 1])[1] if index else POST_EDGE)
                    if shape == TITLE and self._is_a_name_here(first, left):
                        entities.append(Entity("name", start, end))
                        continue
                    right = right or (cache.edges(chunks[index + 1])[0] if index + 1 < len(chunks) else POST_EDGE)
                    self._add_site(Site(result, start, end, kind, first, shape, left, right, [], -1), sites)
        return result

    def _is_a_name_here(self, word: Word, left: Neighbour) -> bool:
        """Within a sentence, a capital on a word that nobody listed marks a name."""
        if word.listed or word.status is not UNKNOWN or self._recases:
            return False
        return left[0] not in _OPENERS and shorten_runs(word.key) == word.key

    def _add_site(self, site: Site, sites: list[Site]) -> None:
        word = site.word
        if not word.certain:
            site.candidates = word.candidates or self.classifier.candidates(word)
            if word.status is UNKNOWN and site.kind in ("word", "script"):
                site.slot = len(site.result.unknown)
                site.result.unknown.append(word.key)
        sites.append(site)

    def _add_phrase(self, cache: Chunks, result: Result, word: Word, start: int, end: int, chunks: list[str], index: int, sites: list[Site]) -> None:
        if word.status is NAME or word.status is TERM:
            result.entities.append(Entity("name" if word.status is NAME else "term", start, end))
        elif word.certain or word.ranked:
            written = result.text[start:end]
            after = index + len(written.split())
            left = cache.edges(chunks[index - 1])[1] if index else POST_EDGE
            right = cache.edges(chunks[after])[0] if after < len(chunks) else POST_EDGE
            self._add_site(Site(result, start, end, "phrase", word, shape_of(written), left, right, [], -1), sites)
