"""Takes a post in one language through the filter layers, and leaves the words that need a decision."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from unslang import ngrams
from unslang.casing import CAPITAL, LOWER, NOT_A_WORD, TITLE, UPPER, shape_of
from unslang.chunks import (
    ANYWHERE,
    EDIT,
    ENTITY,
    POST_EDGE,
    REPORT,
    SITE,
    WORD_KINDS,
    Chunks,
    Neighbour,
    Plan,
)
from unslang.edits import Edit, Entity, Result
from unslang.features import Candidate
from unslang.lexicon import ZIPF_STEPS
from unslang.pack import Pack
from unslang.phrases import Phrases, by_first_token
from unslang.spelling import shorten_runs
from unslang.words import (
    COUNT_BITS,
    COUNT_MASK,
    NAME,
    NAME_SHARE,
    OFTEN_A_NAME,
    STANDARD,
    TERM,
    UNKNOWN,
    Classifier,
    Word,
)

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
    closes: bool = False
    """Whether a clause ends after the right neighbour."""
    candidates: Sequence[Candidate] = ()
    confidences: Sequence[float] = ()
    slot: int = -1
    """Its place in `result.unknown`, if it is there."""

    @property
    def opens_sentence(self) -> bool:
        return self.left[0] in _OPENERS

    @property
    def amid_capitals(self) -> bool:
        neighbours = (self.left[1], self.right[1])
        return (
            LOWER not in neighbours
            and TITLE not in neighbours
            and (UPPER in neighbours or self.result.text.isupper())
        )


class Reader:
    def __init__(
        self, classifier: Classifier, *, capacity: int, strip_special: bool, dictionary_version: int
    ) -> None:
        self.classifier = classifier
        self.pack = pack = classifier.pack
        self._phrases: Mapping[str, Phrases] = by_first_token(
            [*classifier.decisions, *(pack.phrases if pack else ())]
        )
        self._particles = pack.manifest.conventions.name_particles if pack else frozenset()
        self._strip_special = strip_special
        self._pack_version = pack.manifest.version if pack else ""
        self._dictionary_version = dictionary_version
        self._capacity = capacity
        self._cache: Chunks | None = None

    def cache(self) -> Chunks:
        """A full cache is replaced and not cleared, since another thread may be in the middle of a post."""
        cache = self._cache
        if cache is None or cache.size > self._capacity:
            cache = self._cache = Chunks(self.classifier, self._phrases, strip_special=self._strip_special)
        return cache

    def find_candidates(self, sites: Sequence[Site]) -> None:
        sites = [site for site in sites if not site.word.settled]
        self.classifier.find_candidates([site.word for site in sites])
        for site in sites:
            site.candidates = site.word.candidates or ()

    def read(
        self, cache: Chunks, text: str, plans: list[Plan], tally: int, lang: str, sites: list[Site]
    ) -> Result:
        """The post's result so far; its undecided words go to `sites`. The plans are from `cache`."""
        edits: list[Edit] = []
        entities: list[Entity] = []
        unknown: list[str] = []
        result = Result(
            text,
            text,
            lang,
            edits,
            entities,
            unknown,
            tally & COUNT_MASK,
            tally >> COUNT_BITS & COUNT_MASK,
            self._pack_version,
            self._dictionary_version,
        )
        single_spaced = text.isprintable() and "  " not in text and text[:1] != " "
        covered = after = 0
        for index, plan in enumerate(plans):
            at = after if single_spaced else text.find(plan.chunk, after)
            after = at + plan.length + 1
            if not plan.steps:
                continue
            for action, start, end, first, second in plan.steps:
                start += at
                end += at
                if action == EDIT:
                    edits.append(Edit(start, end, first, second, 1.0))
                elif start < covered:
                    continue
                elif action == ENTITY:
                    entities.append(Entity(first, start, end, second))
                elif action == SITE:
                    shape, left, right, kind = second
                    if shape == TITLE and not first.listed and _is_within_a_sentence(text, start, first):
                        entities.append(Entity("name", start, end))
                        continue
                    if shape == LOWER and first.settled:
                        left = right = POST_EDGE  # They would change nothing.
                    left = left or (cache.edges(plans[index - 1])[1] if index else POST_EDGE)
                    closes = False
                    if not right:
                        right, last = (
                            cache.edges(plans[index + 1])
                            if index + 1 < len(plans)
                            else (POST_EDGE, POST_EDGE)
                        )
                        closes = right[1] != NOT_A_WORD and (
                            index + 2 == len(plans) or last[0] in ngrams.CLOSERS
                        )
                    self._add_site(Site(result, start, end, kind, first, shape, left, right, closes), sites)
                elif action == REPORT:
                    unknown.append(first)
                elif found := first.match(text, start, end):
                    covered = found[1]
                    self._add_phrase(cache, result, cache.word(found[0]), start, covered, plans, index, sites)
        return result

    def _add_site(self, site: Site, sites: list[Site]) -> None:
        word = site.word
        if (site.shape != LOWER or word.key in self._particles) and self.pack and _is_a_name(self.pack, site):
            if site.kind != "phrase" and word.status is not STANDARD:
                site.result.entities.append(
                    Entity("name" if site.kind == "word" else site.kind, site.start, site.end)
                )
            return
        if site.left is site.right is POST_EDGE and site.kind in WORD_KINDS and not word.settled:
            site.left = site.right = ANYWHERE  # A word on its own is being looked up, not used.
        if word.status is UNKNOWN and site.kind in WORD_KINDS:
            site.slot = len(site.result.unknown)
            site.result.unknown.append(word.key)
        sites.append(site)

    def _add_phrase(
        self,
        cache: Chunks,
        result: Result,
        word: Word,
        start: int,
        end: int,
        plans: list[Plan],
        index: int,
        sites: list[Site],
    ) -> None:
        if word.status is NAME or word.status is TERM:
            result.entities.append(Entity("name" if word.status is NAME else "term", start, end))
        elif word.ranked:
            written = result.text[start:end]
            after = index + len(written.split())
            left = cache.edges(plans[index - 1])[1] if index else POST_EDGE
            right = cache.edges(plans[after])[0] if after < len(plans) else POST_EDGE
            self._add_site(Site(result, start, end, "phrase", word, shape_of(written), left, right), sites)


def _is_within_a_sentence(text: str, start: int, word: Word) -> bool:
    """There, a capital on a word that nobody listed marks a name, unless the word is drawn out."""
    return (
        start > 1
        and text[start - 2] not in ".!?"
        and not text[start - 2].isspace()
        and (len(word.key) < 5 or shorten_runs(word.key) == word.key)
    )


def _is_a_name(pack: Pack, site: Site) -> bool:
    """Whether capitals turn a short form into a name or an initialism: `Lil Wayne`, `300 BC`.

    The corpus has too few of these to teach the ranker, and touching a name is the worst kind of error.
    """
    word, table = site.word, pack.table
    if word.decided or pack.manifest.recases or not word.key.isalpha():
        return False
    row = table.ids.get(word.key, 0)
    if word.key in pack.manifest.conventions.name_particles and (
        site.right[1] in (TITLE, CAPITAL) or table.title_share[site.right[0]] > NAME_SHARE
    ):
        return True
    if site.shape == CAPITAL:
        # A word spelled out, l i k e  t h i s.
        return len(table.words[site.left[0]]) == len(table.words[site.right[0]]) == 1
    if site.shape == TITLE:
        share = table.title_share[row]
        if site.right[1] == TITLE and not (site.opens_sentence and 0 < share < 2 * OFTEN_A_NAME):
            return (
                share > OFTEN_A_NAME
                or not (share or word.settled)
                or (len(word.key) < 4 and not site.opens_sentence)
            )
        return share > 2 * OFTEN_A_NAME and not site.opens_sentence
    if word.settled and word.settled.rule == "acronym":
        return (
            site.shape == UPPER and (word.status is STANDARD or len(word.key) == 2) and not site.amid_capitals
        )
    if site.shape != UPPER or len(word.key) > 3 or site.amid_capitals:
        return False
    return (
        len(word.key) == 2
        or not word.settled
        or table.standing[row] > 0
        or table.upper_share[row] > 2 * OFTEN_A_NAME
        or table.post_frequency[row] < 4 * ZIPF_STEPS
    )
