"""Layer 3 and the dictionary: what kind of word is this, and may it be replaced?"""

from collections.abc import Mapping, Sequence
from enum import Enum

from msgspec import Struct

from unslang.candidates import LONGEST_WORD, Generator
from unslang.dictionary import Decision
from unslang.explanation import Suggestion
from unslang.features import Candidate, describe, describe_cases, rule_of
from unslang.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack import Pack
from unslang.spelling import has_repeats, shorten_runs, squeeze
from unslang_filters import Enchant, Vocabulary

OFTEN_A_NAME = 12
"""A word that posts capitalize this often is a name in some of them."""
_WELL_KNOWN = 3.3 * ZIPF_STEPS
_EVERYWHERE = 5.5 * ZIPF_STEPS
"""Two letters may stand for anything, unless they are in one post of every few hundred."""
_LABEL_TRUST = 0.8
"""About how often the English corpus agrees with a labelled fix that it holds only once or twice."""
NAME_SHARE = 70
"""A word that posts capitalize this often is a name however it is written here."""


class Status(Enum):
    STANDARD = "a standard word"
    NAME = "a name"
    TERM = "a domain term"
    ACCEPTED = "slang or a foreign word, right as it stands"
    UNKNOWN = "not a known word"


STANDARD, NAME, TERM, ACCEPTED, UNKNOWN = Status
_DECIDED = {"word": STANDARD, "name": NAME, "term": TERM, "ignore": ACCEPTED, "replace": UNKNOWN}
_LABELLED = {"word": STANDARD, "name": NAME, "slang": ACCEPTED, "foreign": ACCEPTED, "acronym": ACCEPTED}


class Word(Struct, gc=False):
    """A folded word or phrase, apart from any post."""

    key: str
    status: Status
    ranked: bool = False
    """Whether the ranker may replace it."""
    listed: bool = False
    """Whether it is worth ranking even where it is written like a name."""
    settled: Suggestion | None = None
    """A replacement that holds in any context, and so needs no ranking."""
    decided: bool = False
    """Whether `settled` is the operator's, which nothing overrules."""
    candidates: list[Candidate] | None = None


class Classifier:
    """Sorts words by precedence: the operator's decisions, the pack's short forms, then the vocabulary."""

    def __init__(
        self,
        pack: Pack | None,
        decisions: Mapping[str, Decision],
        *,
        expand_acronyms: bool = False,
        live: Enchant | None = None,
    ) -> None:
        self.pack = pack
        self.decisions = decisions
        self._expand_acronyms = expand_acronyms
        self._live = live
        self.ranks_every_word = pack is not None and (pack.manifest.open_vocabulary or pack.manifest.recases)
        if pack:
            self._generator = Generator(pack)
            self._vocabulary = Vocabulary(pack.table, live)
            self._alphabet = frozenset(pack.manifest.alphabet + "0123456789'-")

    def classify(self, key: str) -> Word:
        pack = self.pack
        if decision := self.decisions.get(key):
            word = Word(key, _DECIDED[decision.action], listed=True)
            if decision.action == "replace" and decision.to is not None:
                word.settled, word.ranked, word.decided = (
                    Suggestion(decision.to, "dictionary", 1.0),
                    True,
                    True,
                )
        elif pack is None:
            word = Word(key, STANDARD)
        elif key in pack.forms:
            word = self._listed(pack, key, pack.forms[key])
        elif self._vocabulary.is_standard(key):
            word = Word(key, STANDARD)
        else:
            word = self._unlisted(pack, key)
        if self.ranks_every_word and not decision and not self._alphabet.isdisjoint(key):
            protected = pack is not None and key in pack.forms and pack.forms[key].label == "word"
            word.ranked, word.listed, word.settled = not protected, True, None
        return word

    def is_standard(self, key: str) -> bool:
        """Whether `classify` would say so, without working out what else a word is."""
        pack = self.pack
        if (
            pack is None
            or key in self.decisions
            or key in pack.forms
            or "-" in key
            or key.endswith(pack.manifest.conventions.clitics)
        ):
            return self.classify(key).status is STANDARD
        return self._vocabulary.is_standard(key)

    def _listed(self, pack: Pack, key: str, form: Form) -> Word:
        row = pack.table.ids.get(key, 0)
        if (
            form.label == "word"
            or pack.table.standing[row] == Standing.REGIONAL
            or (self._live and not form.usual_reading and self._live.check(key))
        ):
            return Word(key, STANDARD)
        status = (
            STANDARD
            if pack.table.standing[row] >= Standing.COMMON or " " in key
            else _LABELLED.get(form.label, UNKNOWN)
        )
        if form.label == "acronym":
            if self._expand_acronyms and form.readings:
                return Word(
                    key,
                    status,
                    ranked=True,
                    listed=True,
                    settled=Suggestion(form.readings[0], "acronym", _LABEL_TRUST),
                )
            expanded = sum(form.changes.values()) > form.kept + 1
            return Word(key, status, ranked=expanded, listed=expanded)
        if (
            form.label == "name"
            and not self.ranks_every_word
            and not any(to.replace(" ", "") == key for to in form.changes)
        ):
            return Word(key, status)
        if form.is_often_replaced(standard=status is STANDARD):
            return Word(key, status, ranked=True, listed=True, settled=self._plain_fix(pack, key, form))
        if form.label:
            return Word(key, status)
        word = Word(key, STANDARD) if self._vocabulary.is_standard(key) else self._unlisted(pack, key)
        if word.status is UNKNOWN and form.kept > 1:
            return Word(key, ACCEPTED)
        return word

    def _plain_fix(self, pack: Pack, key: str, form: Form) -> Suggestion | None:
        """Most listed forms (`tmrw`) have one reading, are no one's name, and are never right as they are."""
        table = pack.table
        row = table.ids.get(key, 0)
        if form.label != "fix" or len(form.readings) > 1 or self.ranks_every_word or " " in key:
            return None
        if (
            (len(key) < 3 and key.isalpha() and (len(key) < 2 or table.post_frequency[row] < _EVERYWHERE))
            or table.title_share[row] > OFTEN_A_NAME
            or not pack.manifest.conventions.allows(form.readings[0])
        ):
            return None
        if key.isalpha() and not form.changes and table.post_frequency[row] < _WELL_KNOWN:
            return None  # A rare word's label is less sure, and context helps.
        to = form.readings[0]
        # The label counts as two uses in the corpus.
        confidence = (form.changes.get(to, 0) + 2 * _LABEL_TRUST) / (
            form.kept + sum(form.changes.values()) + 2
        )
        return Suggestion(to, rule_of(key, to, 0), round(confidence, 3)) if confidence > 0.65 else None

    def _unlisted(self, pack: Pack, key: str) -> Word:
        manifest, table = pack.manifest, pack.table
        if (to := self._generator.by_sure_pattern(key)) and manifest.conventions.allows(to):
            return Word(key, UNKNOWN, ranked=True, settled=Suggestion(to, "pattern", _LABEL_TRUST))
        if not self._alphabet.issuperset(key):
            return Word(key, ACCEPTED)
        row = table.ids.get(key, 0)
        if row and (table.title_share[row] >= NAME_SHARE or table.upper_share[row] >= NAME_SHARE):
            return Word(key, NAME)
        if len(key) <= LONGEST_WORD and (status := self._by_parts(manifest.conventions.clitics, key)):
            return Word(key, status)
        if (len(set(key)) < 3 or has_repeats(key)) and (word := self._drawn_out(pack, key)):
            return word
        return Word(key, UNKNOWN, ranked="-" not in key)

    def _by_parts(self, clitics: tuple[str, ...], key: str) -> Status | None:
        """A compound, or a word with a clitic, is as good as its worst part."""
        if "-" in key:
            parts = [part for part in key.split("-") if not part.isdigit()]
        elif key.endswith(clitics):
            parts = [key.removesuffix(next(filter(key.endswith, clitics)))]
        else:
            return None
        words = list(map(self.classify, parts))
        if "-" not in key and "'" not in key and words[0].listed and words[0].ranked:
            return None  # The stem is a short form.
        statuses = {word.status for word in words}
        return (
            None
            if UNKNOWN in statuses
            else next((each for each in (NAME, TERM, ACCEPTED) if each in statuses), STANDARD)
        )

    def _drawn_out(self, pack: Pack, key: str) -> Word | None:
        """Laughter and cries (`hahahaaa`, `omggg`) have no standard length; `plzzz` is as sure as `plz`."""
        squeezed, short = squeeze(key), shorten_runs(key)
        if len(squeezed) > 4 and len(set(squeezed)) == 2:
            return Word(key, ACCEPTED)
        if (
            short != key
            and (to := self._generator.plainly_drawn_from(short))
            and pack.manifest.conventions.allows(to)
        ):
            return Word(key, UNKNOWN, ranked=True, settled=Suggestion(to, "elongation", _LABEL_TRUST))
        if squeezed not in pack.forms and (short == key or short not in pack.forms):
            return None
        if any(
            pack.table.standing[pack.table.ids.get(each, 0)] >= Standing.COMMON for each in (squeezed, short)
        ):
            return None
        for each in (short, squeezed):
            form = pack.forms.get(each) if each != key else None
            if form and form.label in ("slang", "acronym") and not form.usual_reading:
                return Word(key, ACCEPTED)
            if (
                form
                and short != key
                and form.label == "fix"
                and len(form.readings) == 1
                and pack.manifest.conventions.allows(form.readings[0])
            ):
                return Word(
                    key,
                    UNKNOWN,
                    ranked=True,
                    settled=Suggestion(form.readings[0], "elongation", _LABEL_TRUST),
                )
        return None

    def propose(self, keys: Sequence[str], *, long_shots: bool = False) -> list[list[Candidate]]:
        """The candidates of each word."""
        pack = self.pack
        if pack is None:
            return [[] for _ in keys]
        generated = self._generator.generate([key for key in keys if self._needs_generating(pack, key)])
        proposals = [(key, self._proposals(pack, key, generated.get(key, {}))) for key in keys]
        found = describe(pack, proposals, long_shots=long_shots)
        if pack.manifest.recases:
            for key, candidates in zip(keys, found, strict=True):
                candidates += describe_cases(pack, key)
        return found

    @staticmethod
    def _needs_generating(pack: Pack, key: str) -> bool:
        form = pack.forms.get(key)
        return " " not in key and (
            pack.manifest.open_vocabulary or not ((form and form.readings) or key in pack.table)
        )

    @staticmethod
    def _proposals(pack: Pack, key: str, proposals: dict[str, int]) -> dict[str, int]:
        """The generated proposals, with the listed ones and without the forbidden ones."""
        if form := pack.forms.get(key):
            # A reading that the corpus has once in fifty times would never win.
            rare = sum(form.changes.values()) // 50
            usual = [to for to, times in form.changes.items() if times > rare]
            proposals = dict.fromkeys((*form.readings, *usual), 0) | proposals
        allows = pack.manifest.conventions.allows
        return {to: sources for to, sources in proposals.items() if allows(to)}
