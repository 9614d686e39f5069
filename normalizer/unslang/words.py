"""Layer 3 and the dictionary: what kind of word is this, and may it be replaced?"""

from collections.abc import Callable, Mapping
from enum import Enum

from msgspec import Struct

from unslang.candidates import LONGEST_WORD, Generator
from unslang.dictionary import Decision
from unslang.features import Candidate, describe
from unslang.lexicon import Form, Standing
from unslang.pack import Pack
from unslang.spelling import shorten_runs, squeeze
from unslang_filters import Enchant, Vocabulary

COUNT_BITS = 17
"""A tally is one integer, so that a post's is a single `sum`: words, then OOV words, then language evidence."""
ONE_WORD, ONE_OOV, EVIDENCE_SHIFT = 1, 1 << COUNT_BITS, 2 * COUNT_BITS

_NAME_SHARE = 70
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
    """Whether the pack or the dictionary has a replacement for it."""
    certain: tuple[str, str] | None = None
    """A replacement that needs no ranking, and its rule."""
    tally: int = 0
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
        evidence: Callable[[str], int] | None = None,
    ) -> None:
        self.pack = pack
        self.decisions = decisions
        self._expand_acronyms = expand_acronyms
        self._evidence = evidence
        self._live = live
        if pack:
            self._generator = Generator(pack)
            self._vocabulary = Vocabulary(pack.table, live)
            self._alphabet = frozenset(pack.manifest.alphabet + "0123456789'-")

    def classify(self, key: str) -> Word:
        if decision := self.decisions.get(key):
            word = Word(key, _DECIDED[decision.action], listed=True)
            if decision.action == "replace" and decision.to is not None:
                word.certain = (decision.to, "dictionary")
        elif self.pack is None:
            word = Word(key, STANDARD)
        elif form := self.pack.forms.get(key):
            word = self._listed(self.pack, key, form)
        else:
            word = self._unlisted(self.pack, key)
        word.tally = ONE_WORD if word.status is STANDARD else ONE_WORD + ONE_OOV
        if self._evidence:
            word.tally += self._evidence(key) << EVIDENCE_SHIFT
        return word

    def _listed(self, pack: Pack, key: str, form: Form) -> Word:
        row = pack.table.ids.get(key, 0)
        if form.label == "word" or pack.table.standing[row] == Standing.REGIONAL or (self._live and not form.usual_reading and self._live.check(key)):
            return Word(key, STANDARD)
        status = STANDARD if pack.table.standing[row] >= Standing.COMMON or " " in key else _LABELLED.get(form.label, UNKNOWN)
        if form.label == "acronym":
            # An acronym that is mostly written in capitals (`ATM`) mostly names a thing.
            if self._expand_acronyms and form.readings and pack.table.upper_share[row] < _NAME_SHARE:
                return Word(key, status, listed=True, certain=(form.readings[0], "acronym"))
            expanded = sum(form.changes.values()) > form.kept + 1
            return Word(key, status, ranked=expanded, listed=expanded)
        if form.is_often_replaced:
            return Word(key, status, ranked=True, listed=True)
        if form.label:
            return Word(key, status, ranked=pack.manifest.recases)
        word = self._unlisted(pack, key)
        if word.status is UNKNOWN and form.kept > 1:
            return Word(key, ACCEPTED, ranked=pack.manifest.recases)
        return word

    def _unlisted(self, pack: Pack, key: str) -> Word:
        manifest, table = pack.manifest, pack.table
        if self._vocabulary.is_standard(key):
            return Word(key, STANDARD, ranked=manifest.open_vocabulary or manifest.recases)
        if not self._alphabet.issuperset(key):
            return Word(key, ACCEPTED)
        row = table.ids.get(key, 0)
        if max(table.title_share[row], table.upper_share[row]) >= _NAME_SHARE:
            return Word(key, NAME, ranked=manifest.recases)
        if len(key) <= LONGEST_WORD and (status := self._by_parts(manifest.conventions.clitics, key)):
            return Word(key, status, ranked=manifest.recases)
        if self._is_drawn_out_slang(pack, key):
            return Word(key, ACCEPTED)
        return Word(key, UNKNOWN, ranked="-" not in key or manifest.open_vocabulary)

    def _by_parts(self, clitics: tuple[str, ...], key: str) -> Status | None:
        """A compound, or a word with a clitic, is as good as its worst part."""
        if "-" in key:
            parts = [part for part in key.split("-") if not part.isdigit()]
        elif key.endswith(clitics):
            parts = [key.removesuffix(next(filter(key.endswith, clitics)))]
        else:
            return None
        statuses = {self.classify(part).status for part in parts}
        return None if UNKNOWN in statuses else next((each for each in (NAME, TERM, ACCEPTED) if each in statuses), STANDARD)

    @staticmethod
    def _is_drawn_out_slang(pack: Pack, key: str) -> bool:
        """Laughter and cries (`hahahaaa`, `omggg`) have no standard length."""
        squeezed = squeeze(key)
        if len(squeezed) > 4 and len(set(squeezed)) == 2:
            return True
        if squeezed == key or squeezed in pack.table:
            return False
        forms = [pack.forms.get(each) for each in (squeezed, shorten_runs(key))]
        return any(form and form.label in ("slang", "acronym") and not form.usual_reading for form in forms)

    def candidates(self, word: Word) -> list[Candidate]:
        """Found when first asked for: most words are settled without."""
        if word.candidates is None:
            word.candidates = self.propose(word.key, generate=word.status is not ACCEPTED)
        return word.candidates

    def propose(self, key: str, *, generate: bool = True) -> list[Candidate]:
        pack = self.pack
        if pack is None:
            return []
        form = pack.forms.get(key, Form())
        proposals = dict.fromkeys((*form.readings, *form.changes), 0)
        settled = form.readings or key in pack.table or " " in key
        if generate and (not settled or (pack.manifest.open_vocabulary and " " not in key)):
            proposals |= self._generator.generate(key)
        slurs = pack.manifest.conventions.never_write
        return describe(pack, key, {to: sources for to, sources in proposals.items() if slurs.isdisjoint(to.lower().replace("'", " ").replace("-", " ").split())})
