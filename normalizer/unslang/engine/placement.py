"""What a pack's conventions say of an edit in its place: after a number, `g` is a gram."""

import re

import numpy as np
from msgspec.structs import replace

from unslang.casing import TITLE, carry, lower
from unslang.edits import Edit
from unslang.engine import names
from unslang.engine.drafts import Use
from unslang.pack.lexicon import Form
from unslang.pack.manifest import Conventions
from unslang.pack.ngrams import pair_row
from unslang.pack.pack import Pack
from unslang.pack.spelling import shorten_runs

_REACH = 150
"""Characters. Looking no further keeps a long post's cost linear."""
_LIST_OF_LETTERS = 30
_TWICE = 8
"""In `octaves`."""
_QUOTES = tuple("'\"\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}“”")
_ends_in_a_number = re.compile(r"\d ?\Z").search
_a_number_follows = re.compile(r"\.? \d").match
_before_letters = re.compile(r"\b(\w{2,}) (?:\w(?:,| \w{1,4}) )*\Z").search
"""Finds `vitamin` in `vitamin a, c dan `."""
_after_a_title = re.compile(r"\.(?!\.)| (\w{1,30})").match
_without_vowels = re.compile(r"(?<![^\s¿¡(,])[b-df-hj-np-tv-zñ]{1,6}(?![^\s,!?)])").findall
_QUANTITIES = re.compile(r"\d \w\b")
_opens_a_clause = re.compile(r"(?:\A|[.!?,:\n]|@\w+)\s*(?:\w\s+)?\Z").search
_ends_as_a_question = re.compile(r"[^.!?,¿\n]*\?").match


def has_rules(conventions: Conventions) -> bool:
    words = (conventions.units, conventions.titles, conventions.initialisms, conventions.disputed)
    return any((*words, conventions.in_questions, conventions.least_for_guesses))


def matters(conventions: Conventions, key: str, to: str) -> bool:
    """Whether even a sure replacement must be seen in its post."""
    return (
        key in conventions.units
        or key in conventions.titles
        or key in conventions.initialisms
        or key in conventions.disputed
        or to in conventions.in_questions
    )


def could_be_an_area(conventions: Conventions, key: str) -> bool:
    """A last two doubles a word, but not a unit after a number: `100 meter2`."""
    return key[:-1] in conventions.units and key.endswith(("2", "\N{SUPERSCRIPT TWO}"))


def in_its_place(pack: Pack, use: Use, edit: Edit) -> Edit | None:
    """The edit as it should be made here, if at all."""
    word, text, manifest = use.word, use.post.text, use.post.manifest
    conventions = manifest.conventions
    if word.decided:
        return edit
    if not (word.listed or word.settled) and _is_a_rash_guess(conventions, use, edit):
        return None
    is_an_area = could_be_an_area(conventions, word.key)
    if len(word.key) > 1 and not (is_an_area or matters(conventions, word.key, edit.to.lower())):
        return edit
    before = text[max(use.start - _REACH, 0) : use.start]
    if (
        (len(word.key) == 1 and _is_meant_as_a_letter(conventions, before, text[use.end : use.end + 1]))
        or ((is_an_area or word.key in conventions.units) and _ends_in_a_number(before))
        or (word.key in conventions.units and _heads_a_number(conventions, use, edit))
        or (word.key in conventions.titles and _is_a_title(pack, text, use.end))
        or (word.key in conventions.disputed and not _is_among_short_forms(pack, use))
        or (word.key in conventions.initialisms and _may_be_an_initialism(pack, use, edit.to))
    ):
        return None
    asked = conventions.in_questions.get(edit.to.lower())
    if asked and (
        before.endswith("¿")
        or (_opens_a_clause(before) and _ends_as_a_question(text, use.end, use.end + _REACH))
    ):
        return replace(edit, to=carry(use.shape, asked, manifest.alphabet, amid_capitals=edit.to.isupper()))
    return edit


def _is_meant_as_a_letter(conventions: Conventions, before: str, after: str) -> bool:
    if before.endswith(_QUOTES) and after in _QUOTES:
        return True
    found = _before_letters(before[-_LIST_OF_LETTERS:].lower())
    return bool(found and found[1] in conventions.before_letters)


def _heads_a_number(conventions: Conventions, use: Use, edit: Edit) -> bool:
    """`km 12`. A letter there is mostly a preposition, but is not taken for a negation: `n 12`."""
    is_doubtful = len(use.word.key) > 1 or conventions.negates(edit.to.lower())
    return is_doubtful and bool(_a_number_follows(use.post.text, use.end))


def _is_a_rash_guess(conventions: Conventions, use: Use, edit: Edit) -> bool:
    """A capital or an accent is typed with care, in a name (`Gerrard`) or a rare word sooner than a slip."""
    key = use.word.key
    is_careful = (use.shape == TITLE or not key.isascii()) and shorten_runs(key) == key
    return is_careful or edit.confidence < conventions.least_for_guesses.get(edit.rule, 0)


def _is_among_short_forms(pack: Pack, use: Use) -> bool:
    """Whether the writer drops the vowels of other words too: `yg`, `tmb`."""
    nearby = use.post.text[max(use.start - _REACH, 0) : use.end + _REACH]
    words = _without_vowels(_QUANTITIES.sub("", nearby.lower()))
    forms = (pack.forms.get(word) for word in words if word != use.word.key)
    return any(form and form.label == "fix" for form in forms)


def _may_be_an_initialism(pack: Pack, use: Use, to: str) -> bool:
    """`sma` is `sama` only among other short forms, and after a word that `sama` tends to follow."""
    if not _is_among_short_forms(pack, use):
        return True
    rows = np.array([pair_row(pack.table.row(each)) for each in (use.word.key, to.lower().partition(" ")[0])])
    (as_written, as_read), _, (_, fit) = pack.bigrams.fit(
        np.full(2, use.left.row), rows, np.zeros(2, np.int64)
    )
    return bool(as_read < as_written + _TWICE or fit < 0)


def _is_a_title(pack: Pack, text: str, end: int) -> bool:
    if not (found := _after_a_title(text, end)) or not found[1]:
        return bool(found)
    word, table = lower(found[1]), pack.table
    form, row = pack.forms.get(word, Form()), table.row(word)
    is_unknown = word.isalpha() and not (table.standing[row] or form.label or form.changes)
    return is_unknown or form.label == "name" or names.is_sometimes_a_name(table, row)
