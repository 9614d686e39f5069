"""Follows the plans of one language's posts, and leaves the words that need a decision."""

from collections.abc import Iterable, Sequence

from unslang.casing import LOWER, TITLE, shape_of
from unslang.edits import Edit, Entity, Result
from unslang.options import Options
from unslang.pack import Manifest
from unslang.reading.memory import ENTRY_SIZE
from unslang.reading.names import is_a_name, is_within_a_sentence
from unslang.reading.neighbours import ANYWHERE, POST_EDGE, UNSEEN
from unslang.reading.plans import EDIT, ENTITY, FIX, PHRASE, REPORT, SITE, Plans
from unslang.reading.sites import Site
from unslang.reading.survey import Stop
from unslang.reading.tallies import Tallies
from unslang.reading.word_cache import Words
from unslang.words import NAME, STANDARD, TERM, UNKNOWN, Classifier, Word
from unslang_filters import WORD_KINDS

_NO_MANIFEST = Manifest(lang="und")


class Reader:
    def __init__(self, classifier: Classifier, tallies: Tallies, options: Options) -> None:
        self.classifier = classifier
        self.pack = classifier.pack
        self.manifest = self.pack.manifest if self.pack else _NO_MANIFEST
        self.threshold = self.manifest.threshold if options.threshold is None else options.threshold
        self._words = Words(tallies.meter, classifier)
        self.plans = Plans(
            self._words, tallies.tokens, threshold=self.threshold, strip_special=options.strip_special
        )
        self.caches = (self._words, self.plans, self.plans.neighbours)
        self._particles = self.manifest.conventions.name_particles

    def read(self, results: Sequence[Result], stops: Iterable[Stop]) -> list[Site]:
        """Write what is settled into the batch's `results`, and return the rest, with their candidates."""
        sites: list[Site] = []
        fixed_standard: list[Result] = []
        current = -1
        for place, at, plan in stops:
            if place != current:
                current, result, covered = place, results[place], 0
            for action, start, end, first, second, is_oov in plan:
                if is_oov:
                    result.oov += 1
                start += at
                end += at
                if start < covered and action != EDIT:
                    continue
                if action == ENTITY:
                    result.entities.append(Entity(first, start, end, second))
                elif action == FIX:
                    result.edits.append(Edit(start, end, first.to, first.rule, first.confidence))
                    if second:
                        fixed_standard.append(result)
                elif action == SITE:
                    shape, left, right, kind = second
                    if (
                        shape == TITLE
                        and not first.listed
                        and is_within_a_sentence(result.text, start, first)
                    ):
                        result.entities.append(Entity("name", start, end))
                        continue
                    self._add_site(Site(result, start, end, kind, first, shape, left, right), sites)
                elif action == EDIT:
                    result.edits.append(Edit(start, end, first, second, 1.0))
                elif action == REPORT:
                    result.unknown.append(first)
                elif action == PHRASE and (found := first.match(result.text, start, end)):
                    covered = found[1]
                    self._add_phrase(result, self._words[found[0]], start, covered, sites)
        if sites:
            self._prepare(sites)
        # A standard word that was replaced was not one after all, which the ranker is not told.
        for result in fixed_standard:
            result.oov += 1
        return sites

    def _add_site(self, site: Site, sites: list[Site]) -> None:
        word = site.word
        if site.shape != LOWER or word.key in self._particles:
            self._look_around(site)
            if self.pack and is_a_name(self.pack, site):
                if site.kind != "phrase" and word.status is not STANDARD:
                    kind = "name" if site.kind == "word" else site.kind
                    site.result.entities.append(Entity(kind, site.start, site.end))
                return
        if word.status is UNKNOWN and site.kind in WORD_KINDS:
            site.slot = len(site.result.unknown)
            site.result.unknown.append(word.key)
        sites.append(site)

    def _add_phrase(self, result: Result, word: Word, start: int, end: int, sites: list[Site]) -> None:
        if word.status is NAME or word.status is TERM:
            result.entities.append(Entity("name" if word.status is NAME else "term", start, end))
        elif word.ranked:
            shape = shape_of(result.text[start:end])
            self._add_site(Site(result, start, end, "phrase", word, shape, UNSEEN, UNSEEN), sites)

    def _look_around(self, site: Site) -> None:
        """Find the neighbours in other chunks. Many sites are settled without."""
        if site.left == UNSEEN:
            site.left = self.plans.neighbours.before(site.result.text, site.start)
        if site.right == UNSEEN:
            site.right, site.closes = self.plans.neighbours.after(site.result.text, site.end)

    def _prepare(self, sites: Sequence[Site]) -> None:
        """Give the sites what the ranker needs. Candidates are found only now: most words need none."""
        sites = [site for site in sites if not site.word.settled]
        if new := [site.word for site in sites if site.word.candidates is None]:
            keys = [*dict.fromkeys([word.key for word in new])]
            found = dict(zip(keys, self.classifier.propose(keys), strict=True))
            self._words.meter.size += 2 * ENTRY_SIZE * sum(map(len, found.values()))
            for word in new:
                word.candidates = found[word.key]
        result = None
        for site in sites:
            if not site.word.candidates:
                continue
            if site.result is not result:
                result = site.result
                post_case = 0 if result.text.islower() else 2 if result.text.isupper() else 1
                post_oov = 100 * result.oov // (result.words + 2)
            site.candidates, site.post_case, site.post_oov = site.word.candidates, post_case, post_oov
            self._look_around(site)
            if site.left is site.right is POST_EDGE and site.kind in WORD_KINDS:
                site.left = site.right = ANYWHERE  # A word on its own is being looked up, not used.
