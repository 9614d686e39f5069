"""Layer 3 and the dictionary: what kind of word is this, and may it be replaced?"""

import re

import msgspec

from unslang import rules
from unslang.dictionary import Decision
from unslang.engine import names, placement, safety
from unslang.engine.affixes import Morphology
from unslang.engine.dictionary_view import DictionaryView
from unslang.engine.generator import LISTED, LONGEST_WORD, Generator, rule_of
from unslang.engine.words import ACCEPTED, NAME, STANDARD, TERM, UNKNOWN, Status, Word
from unslang.explanation import Suggestion
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.pack import Pack
from unslang.pack.spelling import has_repeats, shorten_runs, squeeze
from unslang.tries import Records
from unslang_filters import Enchant, Vocabulary

_WELL_KNOWN = 3.3 * ZIPF_STEPS
_EVERYWHERE = 5.5 * ZIPF_STEPS
"""Two letters may stand for anything, unless they are in one post of every few hundred."""
_LABEL_TRUST = 0.8
"""About how often the English corpus agrees with a labelled fix that it holds only once or twice."""
_PROOF = 8
"""This many uses in raw posts are enough to go by, and all of them count as this many in a corpus."""
_DECIDED = {"word": STANDARD, "name": NAME, "term": TERM, "ignore": ACCEPTED, "replace": UNKNOWN}
_LABELLED = {"word": STANDARD, "name": NAME, "slang": ACCEPTED, "foreign": ACCEPTED, "acronym": ACCEPTED}
_decode = msgspec.msgpack.Decoder(Word).decode


def _sure(key: str, to: str, rule: str) -> Word:
    return Word(key, UNKNOWN, replaceable=True, settled=Suggestion(to, rule, _LABEL_TRUST))


def _decided(key: str, decision: Decision) -> Word:
    word = Word(key, _DECIDED[decision.action], listed=True, cased=bool(decision.written))
    if decision.action == "replace" and decision.to is not None:
        word.settled = Suggestion(decision.to, rules.DICTIONARY, 1.0)
        word.replaceable = word.decided = True
    return word


def _proven_fix(pack: Pack, key: str, form: Form) -> Suggestion | None:
    """With a context model, a form skips ranking only if the corpus and the raw posts bear its label out."""
    to, seen = form.readings[0], form.kept + sum(form.changes.values())
    rule, in_posts = rule_of(key, to, LISTED), sum(form.in_posts.values())
    is_doubtful = seen < 3 or (
        (len(key) < 3 or names.can_be_said(key)) and names.is_a_name_in_prose(pack, key)
    )
    is_unmistakable = len(key) > 3 and key.isalnum() and not key.isalpha()  # `2moro`
    if in_posts < (1 if is_unmistakable else _PROOF) or (
        key.isalpha() and rule != rules.APOSTROPHE and is_doubtful
    ):
        return None
    confidence = (form.changes.get(to, 0) + _PROOF * form.in_posts.get(to, 0) / in_posts) / (
        seen + _PROOF + 0.2
    )
    return Suggestion(to, rule, round(confidence, 3)) if confidence > 0.9 else None


class Classifier:
    """Sorts words by precedence: the operator's decisions, the pack's short forms, then the vocabulary."""

    def __init__(
        self,
        pack: Pack | None,
        decisions: DictionaryView,
        *,
        expand_acronyms: bool = False,
        live: Enchant | None = None,
        prepared: Records | None = None,
    ) -> None:
        """`prepared` has what this would say of the pack's common words, with no decisions or options."""
        self.pack, self.decisions = pack, decisions
        self._prepared = None if live or expand_acronyms else prepared
        self._expand_acronyms = expand_acronyms
        self._live = live
        self.ranks_every_word = pack is not None and (pack.manifest.open_vocabulary or pack.manifest.recases)
        if pack:
            self.generator = Generator(pack)
            self._morphology = Morphology(pack)
            laughter = pack.manifest.conventions.laughter
            self._laughter = re.compile(laughter) if laughter else None
            self._vocabulary = Vocabulary(pack.table, live)
            self._alphabet = frozenset(pack.manifest.alphabet + "0123456789'-")

    def cased(self, key: str, written: str) -> Word | None:
        """The operator's decision on a word or phrase in just this letter case."""
        return _decided(key, decision) if (decision := self.decisions.for_this_case(key, written)) else None

    def classify(self, key: str) -> Word:
        pack = self.pack
        if decision := self.decisions.get(key):
            return _decided(key, decision)
        if pack is None:
            return Word(key, STANDARD)
        if self._prepared and (record := self._prepared.record(key)):
            return _decode(record)
        if self._laughter and self._laughter.fullmatch(key[:LONGEST_WORD]) and key not in pack.table:
            word = Word(key, ACCEPTED)
        elif key in pack.forms:
            word = self._listed(pack, key, pack.forms[key])
        elif self._vocabulary.is_standard(key):
            word = Word(key, STANDARD)
        else:
            word = self._unlisted(pack, key)
        if (sure := word.settled) and (
            (sure.rule != rules.ACRONYM and safety.least_confidence(pack, key, sure.to))
            or placement.matters(pack.manifest.conventions, key, sure.to)
        ):
            word.settled = None
        if self.ranks_every_word and not self._alphabet.isdisjoint(key):
            protected = key in pack.forms and pack.forms[key].label == "word"
            word.replaceable, word.listed, word.settled = not protected, True, None
        return word

    def _listed(self, pack: Pack, key: str, form: Form) -> Word:
        row = pack.table.row(key)
        if (
            form.label == "word"
            or pack.table.standing[row] == Standing.REGIONAL
            or (self._live and not form.usual_reading and self._live.check(key))
        ):
            return Word(key, STANDARD)
        is_standard = pack.table.standing[row] >= Standing.COMMON or " " in key
        status = STANDARD if is_standard else _LABELLED.get(form.label, UNKNOWN)
        if form.label == "acronym":
            if self._expand_acronyms and form.readings:
                spelled_out = Suggestion(form.readings[0], rules.ACRONYM, _LABEL_TRUST)
                return Word(key, status, replaceable=True, listed=True, settled=spelled_out)
            expanded = sum(form.changes.values()) > form.kept + 1
            expanded = expanded and not any(map(pack.manifest.conventions.swears, form.changes))
            return Word(key, status, replaceable=expanded, listed=expanded)
        if (
            form.label == "name"
            and not self.ranks_every_word
            and not any(to.replace(" ", "") == key for to in form.changes)
        ):
            return Word(key, status)
        if (
            not form.label
            and status is UNKNOWN
            and not form.kept
            and (word := self._by_morphology(pack, key))
        ):
            return word
        if form.is_often_replaced(standard=status is STANDARD):
            return Word(key, status, replaceable=True, listed=True, settled=self._plain_fix(pack, key, form))
        if form.label:
            return Word(key, status)
        word = Word(key, STANDARD) if self._vocabulary.is_standard(key) else self._unlisted(pack, key)
        if word.status is UNKNOWN and form.kept > 1:
            return Word(key, ACCEPTED)
        return word

    def _plain_fix(self, pack: Pack, key: str, form: Form) -> Suggestion | None:
        """Most listed forms (`tmrw`) have one reading, are no one's name, and are never right as they are."""
        table = pack.table
        row = table.row(key)
        if form.label != "fix" or len(form.readings) > 1 or self.ranks_every_word or " " in key:
            return None
        if (
            (len(key) < 3 and key.isalpha() and (len(key) < 2 or table.post_frequency[row] < _EVERYWHERE))
            or names.is_sometimes_a_name(table, row)
            or not pack.manifest.conventions.allows(form.readings[0])
        ):
            return None
        if pack.context:
            return _proven_fix(pack, key, form)
        if key.isalpha() and not form.changes and table.post_frequency[row] < _WELL_KNOWN:
            return None  # A rare word's label is less sure, and context helps.
        to = form.readings[0]
        # The label counts as two uses in the corpus.
        confidence = (form.changes.get(to, 0) + 2 * _LABEL_TRUST) / (
            form.kept + sum(form.changes.values()) + 2
        )
        return Suggestion(to, rule_of(key, to, LISTED), round(confidence, 3)) if confidence > 0.65 else None

    def _unlisted(self, pack: Pack, key: str) -> Word:
        manifest, table = pack.manifest, pack.table
        if word := self._by_morphology(pack, key):
            return word
        if (to := self.generator.by_sure_pattern(key)) and manifest.conventions.allows(to):
            return _sure(key, to, rules.PATTERN)
        if self._morphology.is_doubled(key):
            return Word(key, UNKNOWN)
        if not self._alphabet.issuperset(key):
            return Word(key, ACCEPTED)
        if names.is_always_a_name(table, table.row(key)):
            return Word(key, NAME)
        if manifest.conventions.restores_accents and (to := self.generator.with_accents(key)):
            return _sure(key, to, rules.ACCENT) if manifest.conventions.allows(to) else Word(key, ACCEPTED)
        if len(key) <= LONGEST_WORD and (status := self._by_parts(manifest.conventions.clitics, key)):
            return Word(key, status)
        if (len(set(key)) < 3 or has_repeats(key)) and (word := self._drawn_out(pack, key)):
            return word
        if len(key) <= LONGEST_WORD and shorten_runs(key) == key and self._morphology.is_derived(key):
            return Word(key, STANDARD)
        return Word(key, UNKNOWN, replaceable="-" not in key)

    def _by_morphology(self, pack: Pack, key: str) -> Word | None:
        to = self._morphology.spelled_out(key) if len(key) <= LONGEST_WORD else None
        return _sure(key, to, rules.PATTERN) if to and pack.manifest.conventions.allows(to) else None

    def _by_parts(self, clitics: tuple[str, ...], key: str) -> Status | None:
        """A compound, or a word with a clitic, is as good as its worst part."""
        if "-" in key:
            parts = [part for part in key.split("-") if not part.isdigit()]
        elif key.endswith(clitics):
            parts = [key.removesuffix(next(filter(key.endswith, clitics)))]
        else:
            return None
        words = list(map(self.classify, parts))
        if "-" not in key and "'" not in key and words[0].listed and words[0].replaceable:
            return None  # The stem is a short form.
        statuses = {word.status for word in words}
        worst = next((each for each in (UNKNOWN, NAME, TERM, ACCEPTED) if each in statuses), STANDARD)
        return None if worst is UNKNOWN else worst

    def _drawn_out(self, pack: Pack, key: str) -> Word | None:
        """Laughter and cries (`hahahaaa`, `omggg`) have no standard length; `plzzz` is as sure as `plz`."""
        squeezed, short = squeeze(key), shorten_runs(key)
        # A run of one letter is kisses, snoring or a blank. Packs of format 1 must score as they did.
        is_one_letter = len(squeezed) == 1 and short != key and pack.manifest.format > 1
        if is_one_letter or (len(squeezed) > 4 and len(set(squeezed)) == 2):
            return Word(key, ACCEPTED)
        if (
            short != key
            and (to := self.generator.plainly_drawn_from(short))
            and pack.manifest.conventions.allows(to)
        ):
            return _sure(key, to, rules.ELONGATION)
        is_listed = short != key and pack.forms.get(short, Form()).sure_reading == squeezed
        if pack.context and is_listed and pack.manifest.conventions.allows(squeezed):
            return _sure(key, squeezed, rules.ELONGATION)  # `sooo`
        if squeezed not in pack.forms and (short == key or short not in pack.forms):
            return None
        if any(pack.table.standing[pack.table.row(each)] >= Standing.COMMON for each in (squeezed, short)):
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
                return _sure(key, form.readings[0], rules.ELONGATION)
        return None
