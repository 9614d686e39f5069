"""Rules that hold whatever the ranker says, and whatever the threshold. Packs of format 1 predate them."""

import re
from collections.abc import Collection
from math import inf

from rapidfuzz.distance import OSA

from unslang import rules
from unslang.engine import names
from unslang.engine.drafts import INFORMAL, Use
from unslang.engine.words import Candidate
from unslang.pack.lexicon import Form, Standing
from unslang.pack.pack import Pack
from unslang.pack.spelling import shorten_runs, squeeze

_NO_GUESS, _FAIRLY_SURE = 0.9, 0.75
_A_RIVAL, _AGAINST_A_RIVAL = 0.2, 0.65
_NO_FORM = Form()
_LINK = r"(?:[-=>|:\s]|&gt;){0,9}(?:https?:|www\.)"
_POST_ENDS = re.compile(rf"""\.{{2,9}}["')]?\s{{0,9}}(?:(?P<link>{_LINK})|[#@(|-]|via |\Z)""")


def least_confidence(pack: Pack, word: str, to: str, rivals: Collection[str] = ()) -> float:
    """What it takes for `word` to become `to`, if that is more than the threshold; `inf` for never."""
    if pack.manifest.format == 1:
        return 0
    conventions, form = pack.manifest.conventions, pack.forms.get(word, _NO_FORM)
    is_standard = pack.table.standing[pack.table.row(word)] >= Standing.COMMON or " " in word
    if is_standard and conventions.swears(to) and not conventions.swears(word):
        return inf
    if word.endswith("'s") and not to.endswith("'s") and to not in form.readings:
        return inf
    if word[-1].isdigit() and not (form.readings or form.changes or _keeps_the_digit(pack, word, to)):
        return inf
    return _for_negation(pack, word, to, form, rivals, is_standard) if conventions.negations else 0


def _keeps_the_digit(pack: Pack, word: str, to: str) -> bool:
    """As itself, as its sound (`appreci8`) or as a repeat (`hari2`). `line2` is none of these."""
    sounds = tuple(pack.manifest.conventions.sounds.get(word[-1], ()))
    return (
        to[-1] == word[-1]
        or "-" in to
        or (to.endswith(sounds) and " " not in to and word[:-1] not in pack.table)
    )


def _for_negation(
    pack: Pack, word: str, to: str, form: Form, rivals: Collection[str], is_standard: bool
) -> float:
    negates = pack.manifest.conventions.negates
    is_negation, adds_one = any(map(negates, {word, shorten_runs(word), squeeze(word)})), negates(to)
    if is_a_plain_negation(pack, word):
        return inf if adds_one else _FAIRLY_SURE  # See `is_the_only_negation`.
    if not adds_one and (is_negation or any(map(negates, form.readings))):
        return inf
    if is_negation or to.replace("'", "") == word:
        return 0
    opposed = [rival for rival in rivals if negates(rival) != adds_one]
    if adds_one:
        return _NO_GUESS if (is_standard and (form.label != "fix" or " " in word)) or opposed else 0
    return _NO_GUESS if any(OSA.distance(word, rival) <= OSA.distance(word, to) for rival in opposed) else 0


def is_a_plain_negation(pack: Pack, word: str) -> bool:
    return (
        word in pack.manifest.conventions.negations
        and pack.table.standing[pack.table.row(word)] >= Standing.COMMON
    )


def is_the_only_negation(pack: Pack, use: Use) -> bool:
    """`no` is never ranked, unless it follows a negation that stays: `i dont no why`."""
    negates = pack.manifest.conventions.negates
    return is_a_plain_negation(pack, use.word.key) and not negates(pack.table.words[use.left.row])


def least_confidence_here(pack: Pack, use: Use, best: Candidate) -> float:
    """For a pack with a context model: some mistakes are worse than an ordinary wrong edit."""
    if not use.word.listed and names.is_a_handle(use.post.text, use.start):
        return inf
    has_a_rival = sum(use.confidences) - max(use.confidences) > _A_RIVAL
    return max(_AGAINST_A_RIVAL if has_a_rival else 0, _least_confidence_alone(pack, use, best))


def _least_confidence_alone(pack: Pack, use: Use, best: Candidate) -> float:
    """What it takes to replace a listed form that is its post's only informal word.

    It may well be a name, a number, jargon or a compound: `the signin page` reads well with `signing` too.
    """
    word, key = use.word, use.word.key
    if use.window is None or max(use.window) >= INFORMAL or not word.listed or best.rule == rules.APOSTROPHE:
        return 0
    if names.could_be_a_ticker(use) or names.is_part_of_a_title(use):
        return inf
    if key.isdigit():
        return _FAIRLY_SURE
    is_compound = (
        len(key) > 4 and best.to.startswith(key) and key[:-2] in pack.table and key[-2:] in pack.table
    )
    is_acronym = pack.forms.get(key, _NO_FORM).label == "acronym"
    return _NO_GUESS if is_compound or is_acronym or names.could_be_a_name(pack, use) else 0


def is_part_of_a_word(pack: Pack, use: Use) -> bool:
    """Whether a word is cut off (`the fina... LINK`), or is a prefix in brackets (`(dis)honor`)."""
    text, end = use.post.text, use.end
    if not text.startswith(("..", ")"), end) or pack.manifest.format == 1 or use.word.decided:
        return False
    if text[end] == ")":
        return text[end + 1 : end + 2].isalpha() and text.endswith("(", 0, use.start)
    # People trail off all the time (`thx... see u`), but a platform cuts a post at its end.
    key, ending = use.word.key, _POST_ENDS.match(text, end)
    if not ending or not pack.begins_a_word(key):
        return False
    return bool(ending["link"]) or (len(key) > 3 and pack.forms.get(key, _NO_FORM).label != "fix")
