"""The steps of normalizing, in order. Each runs over a whole batch, which suits the processor's caches."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from unslang.dictionary import Dictionary
from unslang.edits import Edit, Result
from unslang.engine import placement
from unslang.engine.agreeing import keep_agreed
from unslang.engine.candidates import add_candidates
from unslang.engine.choosing import choose
from unslang.engine.chunks.evidence import SCORES_SHIFT, WORDS_MASK, EvidenceCache
from unslang.engine.chunks.planner import Planner
from unslang.engine.claims import overrule
from unslang.engine.drafts import Choice, Draft, Use
from unslang.engine.fallbacks import fall_back
from unslang.engine.identifying import identify
from unslang.engine.planners import Planners
from unslang.engine.ranking import rank
from unslang.engine.reading import read
from unslang.engine.results import ResultBuilder
from unslang.engine.unmasking import unmask
from unslang.engine.vectorized.array_scan import Scanner
from unslang.engine.words import STANDARD
from unslang.errors import OptionError, TextTooLongError
from unslang.language import ENGLISH, TWINS, LanguageIdentifier
from unslang.options import MAX_TEXT_LENGTH, Options
from unslang.pack.pack import Pack
from unslang.pack.storage import load_pack, shipped_languages
from unslang.tags import standard_tag
from unslang_filters import Enchant, VocabularyError


class Engine:
    """What a `Normalizer` runs on."""

    def __init__(self, options: Options, dictionary: Dictionary, packs: Iterable[Pack]) -> None:
        own = {pack.manifest.lang: pack for pack in (*map(load_pack, map(Path, options.packs)), *packs)}
        self._options, self._packs = options, dict.fromkeys(shipped_languages()) | own
        self.languages = tuple(sorted(self._packs))
        try:
            self._live = Enchant(options.enchant) if options.enchant else None
        except VocabularyError as error:
            raise OptionError(str(error)) from None
        named = [options.lang] if options.lang else options.languages
        allowed = [standard_tag(tag, self.languages) for tag in named]
        self._first_lang = allowed[0] if allowed else ENGLISH
        self._identifier = None if options.lang else LanguageIdentifier(allowed, self.languages)
        # Someone who brings one pack expects its language when a post is too short to tell.
        self._usual_hint = next(iter(own)) if len(own) == 1 and ENGLISH not in own else None
        self._results = ResultBuilder(options, self.languages)
        self._evidence = EvidenceCache(self._identifier)
        self._scanner = Scanner(self._evidence)
        self._use(dictionary)

    def normalize(self, texts: Sequence[str], hints: Sequence[str | None]) -> list[Result]:
        return self.decide(*self.prepare(texts, hints))

    def prepare(
        self, texts: Sequence[str], hints: Sequence[str | None], lang_of_all: str | None = None
    ) -> tuple[list[Draft], dict[Planner, list[Use]]]:
        """Steps 1 to 4, which training shares: a draft of each post, and the words left to decide."""
        if (longest := max(map(len, texts), default=0)) > MAX_TEXT_LENGTH:
            problem = f"the text has {longest:,} characters, and the limit is {MAX_TEXT_LENGTH:,}"
            raise TextTooLongError(problem)
        self.planners.make_room(longest * len(texts))
        identifier, cache, usual = None if lang_of_all else self._identifier, self._evidence, self._usual_hint
        first, is_short = lang_of_all or self._first_lang, self._is_short_for_english
        drafts, places, uses = [], defaultdict(list), {}
        # 1. Cut the posts into chunks, and add up what these say of each post.
        with self._scanner.scan(texts) as scan:
            for place, (text, evidence, hint) in enumerate(zip(texts, scan.evidence, hints, strict=True)):
                # 2. Name each post's language, which picks its pack.
                lang = (
                    identify(identifier, cache, text, evidence, hint or usual, is_short)
                    if identifier
                    else first
                )
                planner = self.planners[lang]
                places[planner].append(place)
                drafts.append(Draft(place, text, lang, planner.manifest, evidence & WORDS_MASK))
                if lang in TWINS and identifier:
                    scores, draft = evidence >> SCORES_SHIFT, drafts[-1]
                    draft.twin = identifier.twin_in_doubt(lang, scores, draft.words, hint or usual)
            for planner, own in places.items():
                # 3. Note entities, make the sure edits, and keep the words that need their context.
                uses[planner] = read(planner, drafts, scan.planned_chunks(planner, own))
                # 4. Find what each of those may stand for.
                if planner.pack and uses[planner]:
                    add_candidates(planner, planner.pack, uses[planner])
        return drafts, uses

    def decide(self, drafts: Sequence[Draft], uses: dict[Planner, list[Use]]) -> list[Result]:
        """Steps 5 to 8."""
        choices = self.choose(uses)
        self._ask_twins(drafts, choices)
        # 7. Overrule those where a word is in disguise, or is part of some code.
        if doubted := [draft for draft in drafts if draft.suspects or draft.searches]:
            for draft, claims in unmask(self.planners, doubted, choices):
                choices[draft.place] = overrule(
                    self.planners[draft.lang], draft, choices[draft.place], claims
                )
        if self.planners.joiners:
            self._join_affixes(drafts, choices)
        # 8. Count, mask and write.
        build, last_resort = self._results.build, self._fall_back
        return [build(draft, choices.get(draft.place, ()), self._version, last_resort) for draft in drafts]

    def _is_short_for_english(self, key: str) -> bool:
        word = self.planners[ENGLISH].words[key]
        return word.status is not STANDARD and word.replaceable and bool(word.listed or word.settled)

    def choose(self, uses: dict[Planner, list[Use]]) -> dict[int, list[Choice]]:
        choices: dict[int, list[Choice]] = defaultdict(list)
        for planner, own in uses.items():
            # 5. Score each candidate in its context.
            if planner.pack and own:
                rank(planner.pack, own)
            # 6. Take the best, if it is sure enough.
            has_rules = placement.has_rules(planner.manifest.conventions)
            for use in own:
                outcome = choose(planner.pack, use, planner.threshold)
                if has_rules and planner.pack and isinstance(outcome, Edit):
                    outcome = placement.in_its_place(planner.pack, use, outcome)
                choices[use.post.place].append((use, outcome))
        return choices

    def _ask_twins(self, drafts: Sequence[Draft], choices: dict[int, list[Choice]]) -> None:
        """Read each post that is in doubt again, as its other language."""
        in_doubt = defaultdict(list)
        for draft in drafts:
            if draft.twin:
                in_doubt[draft.twin].append(draft)
        for twin, own in in_doubt.items():
            others, uses = self.prepare([draft.text for draft in own], [None] * len(own), twin)
            theirs = self.choose(uses)
            for draft, other in zip(own, others, strict=True):
                keep_agreed(draft, choices[draft.place], other, theirs[other.place])

    def _join_affixes(self, drafts: Sequence[Draft], choices: dict[int, list[Choice]]) -> None:
        for draft in drafts:
            if joiner := self.planners.joiners.get(self.planners[draft.lang]):
                joiner.join(draft, choices[draft.place])

    def with_dictionary(self, dictionary: Dictionary) -> Self:
        """One that forgets only what the change of dictionary may touch."""
        other = copy.copy(self)
        other._use(dictionary)
        for earlier, later, change in other.planners.succeed(self.planners):
            self._scanner.hand_on(earlier, later, change)
        return other

    def _fall_back(self, draft: Draft) -> None:
        if (planner := self.planners[draft.lang]).classifier.decisions:
            fall_back(planner, draft)

    def without_links(self) -> Self:
        """One with the same caches, for a caller who needs no entities. Links are most of their cost."""
        other = copy.copy(self)
        other._scanner = self._scanner.without_links()
        return other

    def _use(self, dictionary: Dictionary) -> None:
        self._version = dictionary.version
        dictionary = dictionary.for_packs(self.languages)
        self.planners = Planners(self._packs, dictionary, self._options, self._live, self._evidence)
        self.planners[self._first_lang]  # Loads its pack, so that the first post doesn't wait.
