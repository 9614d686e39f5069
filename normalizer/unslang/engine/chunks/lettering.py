"""Says when a word that the filters read by its plain letters should be written so."""

import re

from unslang import rules
from unslang.casing import LOWER, TITLE, shape_of
from unslang.engine.chunks.plans import CheckLettering
from unslang.engine.classifier import Classifier
from unslang.engine.words import STANDARD, UNKNOWN, Word
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.pack import Pack
from unslang_filters.lettering import has_invisibles, has_look_alikes, has_styled_letters, plain_letters

_REACH = 40
_CYRILLIC_OR_GREEK = "\u0370-\u052f"
_is_of_another_script = re.compile(f"[^a-zA-Z]*[{_CYRILLIC_OR_GREEK}][^a-zA-Z]*").fullmatch
_has_greek = re.compile("[\u0370-\u03ff]").search
_LEAST_FREQUENCY = {2: 5.5 * ZIPF_STEPS, 3: 3.5 * ZIPF_STEPS}
"""By length. Almost any two or three letters are some rare word."""


def lettering_rule(written: str, clean: str) -> str | None:
    """Why a word's clean text differs, if not just for an escape or an apostrophe."""
    if has_styled_letters(written) and not has_styled_letters(clean):
        return rules.STYLED
    if has_look_alikes(written) and not has_look_alikes(clean):
        return rules.LOOK_ALIKE
    return rules.INVISIBLE if has_invisibles(written) and not has_invisibles(clean) else None


def counts_at_once(word: Word) -> bool:
    """A lettered word is out of vocabulary. A standard one that gets ranked counts only if replaced."""
    return not (word.status is STANDARD and word.replaceable)


def is_a_symbol(written: str) -> bool:
    """Science mixes Greek letters with Latin ones: `TNFα`, `αs`."""
    return bool(_has_greek(written)) and (len(written) < 3 or shape_of(written) not in (LOWER, TITLE))


def is_known(classifier: Classifier, pack: Pack, word: Word, key: str, rule: str) -> bool:
    """A slur never is."""
    if not pack.manifest.conventions.allows(key):
        return False
    if key in classifier.decisions:
        return True
    if rule == rules.LOOK_ALIKE and pack.table.frequency[pack.table.row(key)] < _LEAST_FREQUENCY.get(
        len(key), 0
    ):
        return False
    return word.status is not UNKNOWN or word.listed or word.settled is not None


def is_in_earnest(step: CheckLettering, text: str, start: int, end: int) -> bool:
    """A styled letter among plain words is a variable, and a mixed word beside Russian ones is Russian."""
    beside = text[max(start - _REACH, 0) : start].split()[-1:] + text[end : end + _REACH].split()[:1]
    if step.is_lone_letter:
        return not any(sum(map(str.__ne__, chunk, plain_letters(chunk))) > 1 for chunk in beside)
    return any(map(_is_of_another_script, beside))
