"""Proposes standard words for a word that no list holds, from indexes built at training time."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, islice, product

from rapidfuzz.distance import OSA, LCSseq
from rapidfuzz.process import extract

from unslang import rules
from unslang.pack.index import is_candidate
from unslang.pack.lexicon import ZIPF_STEPS, Standing
from unslang.pack.pack import Pack
from unslang.pack.spelling import halves, shorten_runs, skeleton, sound, squeeze, without_accents

METHODS = {
    "elongation": rules.ELONGATION,
    "variant": rules.SHORT_FORM,
    "pattern": rules.PATTERN,
    "affix": rules.SPELLING,
    "sound": rules.SOUND,
    "omission": rules.OMISSION,
    "spelling": rules.SPELLING,
    "truncation": rules.TRUNCATION,
    "split": rules.SPLIT,
}
"""Ways to find a candidate, the most specific first, each with the rule that its edits get."""
ELONGATION, VARIANT, PATTERN, AFFIX, SOUND, OMISSION, SPELLING, TRUNCATION, SPLIT = (
    1 << place for place in range(len(METHODS))
)
LISTED = 0
"""A candidate has a bit for each method that found it, and none if only the pack's list has it."""

LONGEST_WORD = 30
"""After its long runs are shortened; nothing longer is a misspelt word."""
_MOST_READINGS = 24
_WORTH_AN_ACCENT = 2 * ZIPF_STEPS
"""Without its accents, a rarer word is as likely a name."""
_SEPARATORS = re.compile("([ +-])")
_DIGIT = re.compile(r"\d")


def rule_of(word: str, to: str, methods: int) -> str:
    if to.replace("'", "") == word.replace("'", ""):
        return rules.APOSTROPHE
    if to.replace(" ", "") == word.replace(" ", ""):
        return rules.SPLIT if " " in to else rules.MERGE
    if methods & ELONGATION or (methods == LISTED and squeeze(to) == squeeze(word)):
        return rules.ELONGATION if len(to) < len(word) else rules.SPELLING
    for place, rule in enumerate(METHODS.values()):
        if methods >> place & 1:
            return rule
    return rules.SHORT_FORM


def _adds_accents(word: str, to: str) -> bool:
    pairs = zip(word, to, strict=True)
    return len(word) == len(to) and word != to and all(a in (b, without_accents(b)) for a, b in pairs)


class Generator:
    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        conventions = pack.manifest.conventions
        self._longest_misspelling = LONGEST_WORD if pack.manifest.open_vocabulary else 14
        self._sounds = conventions.sounds
        self._clitics = conventions.clitics
        self._patterns, self._sure_patterns = (
            [(re.compile(each.find), each.replace) for each in conventions.patterns if each.sure == sure]
            for sure in (False, True)
        )

    def by_sure_pattern(self, word: str) -> str | None:
        if not self._sure_patterns or len(word) > LONGEST_WORD:
            return None
        return next((to for to in self._by_patterns(word, self._sure_patterns) if to != word), None)

    def plainly_drawn_from(self, short: str) -> str | None:
        """The common word that a drawn-out one must be, unless it has a rival, as `good` has in `god`."""
        table, squeezed = self._pack.table, squeeze(short)
        words = [word for word in self._stems(squeezed, 6) if LCSseq.similarity(word, short) == len(word)]
        if (
            len(squeezed) < 3
            or not words
            or table.standing[table.row(words[0])] < Standing.COMMON
            or self._reading(words[0], 0) != words[0]
        ):
            return None
        first, second, *_ = (*(table.frequency[table.row(word)] for word in words), 0)
        return words[0] if first >= max(3.5 * ZIPF_STEPS, second + ZIPF_STEPS) else None

    def with_accents(self, word: str) -> str | None:
        """The word that lacks only its accents, unless it has a rival, as `sabía` has in `sabiá`."""
        table = self._pack.table
        words = [each for each in self._stems(squeeze(word), 8) if _adds_accents(word, each)]
        first, second, *_ = (*(table.frequency[table.row(each)] for each in words), 0, 0)
        return words[0] if first >= max(_WORTH_AN_ACCENT, second + ZIPF_STEPS) else None

    def generate(self, words: Iterable[str]) -> dict[str, dict[str, int]]:
        """For each folded word, its candidates, each with the bits of the methods that found it.

        Each method goes through all the words before the next begins, which suits the processor's caches.
        """
        found: dict[str, dict[str, int]] = {word: {} for word in words}
        short = {word: each for word in found if len(each := shorten_runs(word)) <= LONGEST_WORD}
        squeezed = {word: squeeze(each) for word, each in short.items()}

        def add(method: int, words: Iterable[str], find: Callable[[str], Iterable[str]]) -> None:
            for word in words:
                for candidate in find(word):
                    if candidate != word:
                        found[word][candidate] = found[word].get(candidate, 0) | method

        stems = {word: self._stems(each, 4) or self._laughter(each) for word, each in squeezed.items()}
        if self._pack.manifest.open_vocabulary and self._pack.manifest.format > 1:
            add(PATTERN, short, lambda word: self._laughter(squeezed[word]))
        add(ELONGATION, short, stems.__getitem__)
        add(SPLIT, short, lambda word: self._splits(short[word]))
        repeating = [word for word in short if squeezed[word] != word]
        add(VARIANT, repeating, lambda word: self._through_forms(word, short[word], squeezed[word]))
        if self._patterns:
            add(PATTERN, short, lambda word: self._by_patterns(short[word], self._patterns))
        # A word that is drawn out from a known one, or longer than nearly all, needs no wider search.
        wider = [
            word
            for word, each in short.items()
            if (each == word or not stems[word]) and len(each) <= self._longest_misspelling
        ]
        add(AFFIX, wider, lambda word: self._by_affixes(short[word]))
        add(SOUND, wider, lambda word: self._by_sound(short[word]))
        add(OMISSION, wider, lambda word: self._by_consonants(short[word], squeezed[word]))
        add(SPELLING, wider, lambda word: self._by_distance(short[word]))
        add(TRUNCATION, wider, lambda word: self._words("+" + short[word], 1))
        return found

    def _words(self, key: str, most: int) -> list[str]:
        return self._pack.index.words(key)[:most]

    def _stems(self, squeezed: str, most: int) -> list[str]:
        """The words that squeeze to this. The index leaves out a lone word that is its own key."""
        table = self._pack.table
        return self._words("=" + squeezed, most) or (
            [squeezed] if is_candidate(table, table.row(squeezed)) else []
        )

    @staticmethod
    def _nearest(word: str, words: list[str], most: int, furthest: int) -> list[str]:
        if len(words) <= most:
            return [each for each in words if OSA.distance(word, each) <= furthest]
        return [
            match[0] for match in extract(word, words, scorer=OSA.distance, limit=most, score_cutoff=furthest)
        ]

    def _reading(self, piece: str, least_frequency: float) -> str | None:
        """What a part of a word stands for: a short form's usual reading, or itself if it is common."""
        form = self._pack.forms.get(piece)
        if form and (reading := form.usual_reading):
            return reading
        table = self._pack.table
        row = table.row(piece)
        common = (
            table.standing[row] >= Standing.COMMON and table.frequency[row] >= least_frequency * ZIPF_STEPS
        )
        return piece if common else None

    def _laughter(self, squeezed: str) -> list[str]:
        """Some corpora cut `jajaja` down to `ja`."""
        return self._stems(squeezed[:2], 1) if len(squeezed) > 3 and len(set(squeezed)) == 2 else []

    def _through_forms(self, word: str, short: str, squeezed: str) -> list[str]:
        """`plzzz` is `plz`, which is `please`."""
        forms = (self._pack.forms.get(key) for key in (short, squeezed) if key != word)
        return [reading for form in forms if form and (reading := form.usual_reading)]

    def _by_patterns(self, word: str, patterns: list[tuple[re.Pattern[str], str]]) -> Iterator[str]:
        for find, replace in patterns:
            if not find.search(word):
                continue
            restored = find.sub(replace, word, 1)
            if restored.isalpha():
                if reading := self._reading(restored, 0):
                    yield reading
                continue
            # Separators are the odd items; each word between them may be a short form itself.
            pieces = _SEPARATORS.split(restored)
            readings = [piece if piece in self._clitics else self._reading(piece, 0) for piece in pieces[::2]]
            if None not in readings:
                pieces[::2] = readings
                yield "".join(pieces).replace("+", "")

    def _by_affixes(self, word: str) -> list[str]:
        endings, beginnings = self._pack.spelling.endings, self._pack.spelling.beginnings
        restored: list[str] = []
        for size in range(1, min(len(word) - 1, 5)):
            if word[-size:] in endings:
                restored += map(word[:-size].__add__, endings[word[-size:]])
            if word[:size] in beginnings:
                restored += [beginning + word[size:] for beginning in beginnings[word[:size]]]
        return [*compress(restored, self._pack.table.are_standard(restored))]

    def _by_consonants(self, word: str, squeezed: str) -> list[str]:
        return self._nearest(word, self._words("-" + skeleton(squeezed), 8), 2, 5)

    def _by_sound(self, word: str) -> list[str]:
        if not _DIGIT.search(word):
            return self._nearest(word, self._words("~" + sound(word), 24), 2, 1 + len(word) // 2)
        spellings = product(
            *(self._sounds.get(letter, letter) if letter.isdigit() else letter for letter in word)
        )
        found = []
        for spelling in map("".join, islice(spellings, _MOST_READINGS)):
            found += self._stems(squeeze(spelling), 1)
            found += self._nearest(spelling, self._words("~" + sound(spelling), 24), 1, 2)
        return found + self._run_together(word, 3)[:2]

    def _run_together(self, word: str, most_parts: int) -> list[str]:
        """`w84m` is `w8`, `4` and `m`."""
        whole = self._reading(word, 4)
        form = self._pack.forms.get(word)
        if whole or (form and form.readings):
            return [whole] if whole else list(form.readings[:2]) if form else []
        found = []
        for cut in range(len(word) - 1, 0, -1) if most_parts > 1 else ():
            for head in self._run_together(word[:cut], 1)[:1]:
                found += [f"{head} {tail}" for tail in self._run_together(word[cut:], most_parts - 1)]
        return sorted(found, key=lambda reading: reading.count(" "))

    def _by_distance(self, word: str) -> list[str]:
        # Short words have many neighbours, among which only a context model can choose.
        shortest, most, two_slips = (3, 6, 7) if self._pack.context else (4, 3, 8)
        if len(word) < shortest:
            return []
        lengths = range(max(len(word) - 1, shortest), len(word) + 2)
        near = self._pack.index.words(*[key for length in lengths for key in halves(word, length)])
        return self._nearest(word, near, most, 1 if len(word) < two_slips else 2)

    def _splits(self, word: str) -> list[str]:
        """The best cut into two words. A part of a letter or two must be a very common word."""
        table = self._pack.table
        best, best_frequency = [], 0
        for head, head_row in table.words.beginnings_of(word[:-2]):
            cut = len(head)
            if not (tail_row := table.words.row(tail := word[cut:])):
                continue
            first = self._reading(head, 5.5 if cut < 3 else 3)
            second = first and self._reading(tail, 5.5 if len(tail) < 3 else 3)
            if first and second and (cut > 1 or first == head):
                frequency = table.frequency[head_row] + table.frequency[tail_row]
                frequency += ZIPF_STEPS * ((first == head) + (second == tail))
                if frequency > best_frequency:
                    best, best_frequency = [f"{first} {second}"], frequency
        return best
