"""Language identification: script first, then words, then the letters at the ends of new words.

A word's evidence is one integer that packs a score for each language, so a post's is the plain sum of its
words'. From the low end, the fields are: the best score but for English and Pidgin, each Latin-script
language's score, and word counts for the other scripts, which leave a Latin post's integer short.
"""

from collections.abc import Callable, Iterable
from functools import cache
from operator import add
from pathlib import Path
from typing import NamedTuple

import numpy as np

from unslang.language.model import (
    POINTS_PER_NAT,
    SHIPPED,
    Table,
    affixes_of,
    is_decorated,
    plainer_forms,
    read_model,
    without_doubles,
)
from unslang.language.scripts import COUNTED, FIRST_LETTER, SCRIPT_LANGUAGES, count_words, language_of
from unslang.tags import RENAMED
from unslang.tries import Keys

ENGLISH, PIDGIN, KANNADA, UNDECIDED = "en", "pcm", "kn-Latn", "und"

_FIELD_BYTES = 3
"""The evidence of 100,000 words can be added up without one field running into the next."""
_BITS = 8 * _FIELD_BYTES
_FIELD = (1 << _BITS) - 1
_THREE_FIELDS = (1 << 3 * _BITS) - 1

# Head starts, in points. A missed English post is not normalized at all, so other languages must earn it.
_DEFAULT_LEAD = 4
_HINT_LEAD = 9
_PLAIN_MARGIN = -2
"""English is plain only if it leads on its words alone, by more than this."""
_CLEAR = 6 * POINTS_PER_NAT
"""A language that is not allowed makes a post `und` when it leads by this much."""
_CLEAR_IN_ENGLISH, _CLEAR_IN_OTHERS = 2, 7
"""The points for each word that tell a language from one that the model lacks. English needs fewer, since
every language is expected to borrow it."""

TWINS = {"ms": "id", "id": "ms"}
"""Platforms tag both as Indonesian, and either one's pack serves the other better than none."""
_INDONESIAN_LEAD, _SHORT_POST, _MOST_FOR_LENGTH = 3, 10, 8
_SURELY_INDONESIAN, _SURELY_MALAY = -5, 2
"""The leads of Malay, in points, that tell one of them from the other."""
_SHORTEST_UNDOUBLED = 4
"""`kereen` is `keren`, but three letters are a word of some language by chance."""
_RIVALRY = 4
"""A word speaks for a language that is within so many points of its likeliest."""
_BY_LETTERS = 4
"""The most points that a word's letters alone are trusted with: an invented word looks like anything."""
_SURE_LENGTH, _SURE_LEAD = 7, 8
"""Many unlisted Kannada words have so many letters and points, and hardly any English one."""
_MOST_HINTS_REMEMBERED = 1000


def _for_length(words: int) -> int:
    """Points for Malay, which make up for its slangier corpus: formal words look a little Indonesian."""
    return min(words - _SHORT_POST, _MOST_FOR_LENGTH) if words > _SHORT_POST else 0


class _Tables(NamedTuple):
    languages: tuple[str, ...]
    head_starts: tuple[int, ...]
    listed: Callable[[str], int | None]
    """A word's packed scores, if the model lists it."""
    affixes: tuple[dict[str, int], ...]


@cache
def _load(path: Path) -> _Tables:
    model = read_model(path)
    scores = np.frombuffer(model.scores, np.uint8).reshape(-1, len(model.languages))
    fields = np.zeros((len(scores), 1 + len(model.languages), _FIELD_BYTES), np.uint8)
    fields[:, 0, 0] = scores[:, 2:].max(axis=1)
    fields[:, 1:, 0] = scores
    packed = [int.from_bytes(row, "little") for row in fields.reshape(len(scores), -1)]
    words = Keys(np.frombuffer(model.words.keys, np.uint8))
    word_rows = np.frombuffer(model.words.rows, "<u2").astype(np.uint16).data

    def index(table: Table) -> dict[str, int]:
        values = map(packed.__getitem__, np.frombuffer(table.rows, "<u2").tolist())
        return dict(zip(table.keys.splitlines(), values, strict=True))

    def listed(word: str) -> int | None:
        return packed[word_rows[found]] if (found := words.id_of(word)) >= 0 else None

    return _Tables(model.languages, model.head_starts, listed, tuple(map(index, model.affixes)))


class _Prior(NamedTuple):
    """What is believed of a post before its words are read."""

    hint: str | None
    leads: tuple[int, ...]
    english_margin: int
    """English wins outright unless its rivals' best scores add up to this much more than its own."""
    pidgin_margin: int
    """Pidgin is kept apart from those rivals, as it scores nearly as well as English on any English word."""


class LanguageIdentifier:
    """Names a post's language from the summed `evidence` of its words. Only integers are involved.

    `allowed` limits the answers to those languages and `und`. `extra` names languages of the user's own
    packs: one that the model doesn't know is chosen when it is the hint and the words don't clearly disagree.
    """

    def __init__(self, allowed: Iterable[str] = (), extra: Iterable[str] = (), model: Path = SHIPPED) -> None:
        self._latin, self._head_starts, self._listed, self._affixes = _load(model)
        self._script_shift = _BITS * (1 + len(self._latin))
        self._script_unit = {
            tag: 1 << self._script_shift + _BITS * place for place, tag in enumerate(COUNTED)
        }
        self._first_script = 1 << self._script_shift
        self._shifts = range(_BITS, self._script_shift, _BITS)
        self._twins = [*map(self._latin.index, TWINS)]
        allowed = tuple(allowed)
        known = {*self._latin, *SCRIPT_LANGUAGES}
        self._unmodelled = frozenset({*extra, *allowed} - known)
        self.languages = frozenset({*(allowed or known | self._unmodelled), UNDECIDED})
        """Every answer that `decide` can give."""
        self._default = ENGLISH if ENGLISH in self.languages else allowed[0]
        self._allowed_places = [place for place, tag in enumerate(self._latin[:-1]) if tag in self.languages]
        # When the choice is limited to languages of which the model lacks one, that is what it can't place.
        self._stand_in = next((tag for tag in allowed if tag in self._unmodelled), UNDECIDED)
        self._tags = {tag.lower(): tag for tag in known | self._unmodelled if tag != UNDECIDED}
        self._priors: dict[str | None, _Prior] = {}

    def evidence(self, word: str) -> int:
        """The packed scores of one folded word, or of one token in another script."""
        if (known := self._listed(word)) is not None:
            return known
        if word >= FIRST_LETTER:
            counts = count_words(word)
            return sum(self._script_unit[tag] * count for tag, count in counts.items())
        if is_decorated(word):
            word, known = self._plainly(word)
            if known is not None:
                return known
        # Unrolled, because new words are most of what identification costs.
        a, b, c, d, e, accent = affixes_of(word)
        of_a, of_b, of_c, of_d, of_e, of_accent = self._affixes
        total = of_a.get(a, 0) + of_b.get(b, 0) + of_c.get(c, 0) + of_d.get(d, 0) + of_e.get(e, 0)
        return total + of_accent.get(accent, 0) if accent else total

    def _plainly(self, word: str) -> tuple[str, int | None]:
        """A word without its stretching or suffix, and its scores if it is listed so."""
        word, doubled = plainer_forms(word)
        known = self._listed(doubled) or self._listed(word)
        if known is None and len(single := without_doubles(word)) >= _SHORTEST_UNDOUBLED:
            known = self._listed(single)
        return word, known

    def decide(self, total: int, words: int, hint: str | None = None) -> str:
        """The language of a post whose `words` words have `total` as the sum of their evidence."""
        prior = self._priors.get(hint) or self._prior(hint)
        return self._by_script(total, words, prior) or self._by_words(total, words, prior)

    def is_plainly_english(self, total: int, hint: str | None = None) -> bool:
        """A shortcut, which is exact: no language can score more than the sum of each word's best rival."""
        prior, low = self._priors.get(hint) or self._prior(hint), total & _THREE_FIELDS
        english = low >> _BITS & _FIELD
        return (
            (low & _FIELD) - english < prior.english_margin
            and (low >> 2 * _BITS) - english < prior.pidgin_margin
            and total < self._first_script
        )

    def english_lead(self, total: int) -> int:
        """In points, over the likeliest other language, with no head starts."""
        english, *others = [total >> shift & _FIELD for shift in self._shifts]
        return english - max(others[1:])  # Pidgin, the second, has all the words of English.

    def could_be_english(self, word: str) -> bool:
        """Whether a word is listed, and about as likely in English as anywhere."""
        known = self._listed(word)
        return known is not None and self.english_lead(known) >= -_DEFAULT_LEAD

    def lead(self, language: str, total: int) -> int:
        """Of a Latin-script language over English, in points, with no head starts."""
        return (total >> self._shifts[self._latin.index(language)] & _FIELD) - (total >> _BITS & _FIELD)

    def support(self, language: str, words: Iterable[str]) -> int:
        """Its lead on the words that speak for it. Unlisted ones count in full only beside a listed one."""
        listed: list[int] = []
        unlisted: list[int] = []
        for word in set(words):
            evidence = self.evidence(word)
            if (lead := self.lead(language, evidence)) >= max(-self.english_lead(evidence) - _RIVALRY, 1):
                is_listed = self._listed(word) is not None or self._plainly(word)[1] is not None
                is_sure = language == KANNADA and len(word) >= _SURE_LENGTH and lead >= _SURE_LEAD
                (listed if is_listed or is_sure else unlisted).append(lead)
        if sum(listed) <= _BY_LETTERS:
            unlisted = [min(lead, _BY_LETTERS) for lead in unlisted]
        return sum(listed) + sum(unlisted)

    def twin_in_doubt(self, language: str, total: int, words: int, hint: str | None = None) -> str | None:
        """The twin of a post's language, if the post may as well be in that."""
        lead = self._malay_lead(total, self._priors.get(hint) or self._prior(hint))
        # Length may tip the tag to Malay, but only words make it sure.
        is_close = lead < _SURELY_MALAY and lead + _for_length(words) > _SURELY_INDONESIAN
        return TWINS[language] if is_close and TWINS[language] in self.languages else None

    def _malay_lead(self, total: int, prior: _Prior) -> int:
        """Over Indonesian, which is far commoner."""
        (malay, indonesian), shifts = self._twins, self._shifts
        lead = (total >> shifts[malay] & _FIELD) - (total >> shifts[indonesian] & _FIELD)
        return lead + prior.leads[malay] - prior.leads[indonesian] - _INDONESIAN_LEAD

    def _by_script(self, total: int, words: int, prior: _Prior) -> str | None:
        packed = total >> self._script_shift
        if not packed:
            return None
        counts = {tag: packed >> _BITS * place & _FIELD for place, tag in enumerate(COUNTED)}
        language, count = language_of(counts, prior.hint)
        # Posts in other scripts borrow many Latin words; the reverse is rare.
        if 3 * count < words:
            return None
        if prior.hint in self._unmodelled:
            return prior.hint
        if language == UNDECIDED:
            return self._stand_in
        return language if language in self.languages else UNDECIDED

    def _by_words(self, total: int, words: int, prior: _Prior) -> str:
        scores = [total >> shift & _FIELD for shift in self._shifts]
        standings = list(map(add, scores, prior.leads))
        best = max(standings)
        language = self._latin[standings.index(best)]
        if language in TWINS:
            language = "ms" if self._malay_lead(total, prior) + _for_length(words) >= 0 else "id"
        # `und`, the last, scores as a language that the model knows nothing about.
        lead = max(scores) - scores[-1]
        is_clear = lead >= _CLEAR + words * (_CLEAR_IN_ENGLISH if language == ENGLISH else _CLEAR_IN_OTHERS)
        if hint := prior.hint:
            if hint in self._unmodelled and (not is_clear or hint.partition("-")[0] == language):
                return hint
            if hint in SCRIPT_LANGUAGES and language == ENGLISH and lead < _DEFAULT_LEAD:
                return hint
        if language in self.languages and language != UNDECIDED:
            return language
        if (twin := TWINS.get(language)) and twin in self.languages:
            return twin
        if language != UNDECIDED and self._allowed_places:
            place = max(self._allowed_places, key=standings.__getitem__)
            if best - standings[place] < _CLEAR:
                return self._latin[place]
        return UNDECIDED if is_clear else self._stand_in

    def _prior(self, raw_hint: str | None) -> _Prior:
        hint = self._read_hint(raw_hint)
        head_starts = {self._default: _DEFAULT_LEAD}
        if hint:
            if hint in TWINS:
                head_starts[TWINS[hint]] = _HINT_LEAD - 1
            head_starts[f"{hint}-Latn" if f"{hint}-Latn" in self._latin else hint] = _HINT_LEAD
        leads = tuple(map(head_starts.get, self._latin, self._head_starts))
        margin = min(leads[0] - max(leads[2:]) + 1, _PLAIN_MARGIN)
        if ENGLISH not in self.languages or (hint and hint not in self._latin):
            margin = -_FIELD - 1
        prior = _Prior(hint, leads, margin, leads[0] - leads[1] + 1)
        if len(self._priors) < _MOST_HINTS_REMEMBERED:
            self._priors[raw_hint] = prior
        return prior

    def _read_hint(self, hint: str | None) -> str | None:
        """The allowed language that a platform's tag (`en-GB`, `in`, `qme`) stands for, if any."""
        subtags = (hint or "")[:35].strip().lower().replace("_", "-").split("-")
        subtags[0] = RENAMED.get(subtags[0], subtags[0])
        for length in range(len(subtags), 0, -1):
            if tag := self._tags.get("-".join(subtags[:length])):
                options = (tag, f"{tag}-Latn", TWINS.get(tag))
                return next((option for option in options if option in self.languages), None)
        return None
