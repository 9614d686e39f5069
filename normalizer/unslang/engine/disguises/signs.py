"""Digits, signs and stars in the place of letters: `st00pid`, `h@te`, `f*cking`."""

import re
from itertools import islice, product

from unslang import rules
from unslang.engine.disguises.known import KnownWords
from unslang.engine.guesses import Disguise
from unslang.pack.context import NAME
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.spelling import shorten_runs

_LETTERS = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "a", "$": "s", "!": "il", "¡": "i", "|": "il", "€": "e", "£": "el", "¢": "c", "¥": "y", "+": "t",
}  # fmt: skip
_RARE = frozenset("689|+£¢¥")
"""These far more often mean what they say."""
_SIGNS = re.escape("".join(sign for sign in _LETTERS if not sign.isdigit()))
_ANY = f"[a-zA-Z0-9{_SIGNS}*#]"
_MOST_SPELLINGS = 16
_FAMOUS = 4 * ZIPF_STEPS
_OUT_OF_THE_RUNNING = 2.5 * ZIPF_STEPS
"""A word that is 300 times rarer than another that fits the stars is no rival to it."""

# At the edge of a word, most signs are punctuation, `@` begins a mention, and `!` a short command.
find_signed = re.compile(
    f"(?<![\\w{_SIGNS}#&/\\\\=%])(?<![\\w*]\\*)(?<!\\w[.:'’])"
    f"(?=[a-zA-Z]{{0,24}}+[0-9{_SIGNS}*#])(?:@(?=\\$)|(?<!\\S)!(?=[a-z]{{4}})|[a-zA-Z0-9$]){_ANY}{{2,24}}"
    f"(?<=[a-zA-Z0-9$€¥*])(?!{_ANY}{{0,24}}[\\w$/=%]|[.:][\\w])"
).finditer
_NOT_LETTERS = re.compile("[^a-z]+")
_is_a_model = re.compile(r"[a-z]+(\d)(?!\1)\d+|\d{2,}[a-z]+").fullmatch
"""`pa63` and `10ad` are; `fr33` is not."""
_is_censored = re.compile("[a-z]+(?:[*@$!#]+[a-z$]*)+").fullmatch

# The Zipf frequency at which a word is as likely as not to be meant, where its context says nothing.
_BAR_FOR_SIGNS, _BAR_FOR_DIGITS, _BAR_FOR_STARS = 1.5, 1.8, 1.0


def signed(known: KnownWords, written: str, kind: str) -> Disguise | None:
    """`kind` is its token's; empty if the filters made several of it."""
    key = written.lower()
    return _starred(known, written, kind) if "*" in key or "#" in key else _leet(known, written, kind)


def _leet(known: KnownWords, written: str, kind: str) -> Disguise | None:
    key = written.lower()
    letters = _NOT_LETTERS.sub("", key)
    if "2" in key or not (letters or key == "@$$") or (kind == "cashtag" and written.isupper()):
        return None
    options = product(*(_LETTERS.get(each, each) for each in key))
    spellings = [*map("".join, islice(options, _MOST_SPELLINGS))]
    if 2 * len(letters) >= len(key) and kind != "cashtag" and any(map(known.is_a_slur, spellings)):
        return Disguise((), key=key)
    guesses = [
        guess
        for to in _meanings(known, spellings, may_be_a_name=written.islower())
        if (bar := _bar(known, written, letters, kind, to)) is not None
        for guess in known.guess(to, rules.LEET, bar, written)
    ]
    # A capital makes it a name, and `us$` is money.
    listed = key if kind == "code" and _is_censored(written) and key[-1].isalpha() else ""
    if not (guesses or listed):
        return None
    rival = "<cashtag>" if kind == "cashtag" else letters if key == f"{letters}3" else "<code>"
    return Disguise(tuple(guesses), (rival, NAME), listed)


def _meanings(known: KnownWords, spellings: list[str], *, may_be_a_name: bool) -> list[str]:
    """A short one must be a word itself: `GR7` is not `grt`."""
    found = [
        to for each in spellings if (len(each) > 3 or known.is_common(each)) and (to := known.meaning(each))
    ]
    if may_be_a_name:  # People hide famous names from searches, in lower case.
        famous = [each for each in spellings if len(each) > 4 and known.frequency(each) >= _FAMOUS]
        found = found or [each for each in famous if each in known.table]
    drawn_out = [spelling for spelling in spellings if shorten_runs(spelling) != spelling]
    found = found or [word for spelling in drawn_out for word in known.with_other_repeats(spelling)]
    return [*dict.fromkeys(to for to in found if len(to) > 2)]


def _bar(known: KnownWords, written: str, letters: str, kind: str, to: str) -> float | None:
    """The more it looks like a code, an amount or a name, the higher. None if `to` is never meant."""
    key = written.lower()
    has_digits, is_at_an_edge, is_short = any(map(str.isdigit, key)), letters in key, len(key) < 4
    bar = _BAR_FOR_DIGITS + 2.0 * is_short if has_digits else _BAR_FOR_SIGNS + is_short
    bar += (
        is_at_an_edge
        + (not _RARE.isdisjoint(key))
        + 1.2 * (has_digits and len(key) < 5 and written.isupper())
    )
    if known.conventions.swears(to):
        if has_digits and len(letters) < 2:  # `a55` may be a phone, and `45s` are records.
            return 4.5 if key[0].isalpha() else None
        return min(bar, 3.0 if has_digits else 2.0)
    if is_at_an_edge and len(letters) > 2 and letters in known.table:
        # What is left of `top5`, `4way` and `$hop` is a word. Only a silent `e` is often written so.
        return max(bar, known.frequency(letters) / ZIPF_STEPS) if key == f"{letters}3" else None
    if 5 * len(letters) < 2 * len(key) or (is_at_an_edge and len(letters) < 3 and _is_a_model(key)):
        return None
    bar += 2 * len(letters) < len(key)
    if kind in ("unit", "cashtag") and len(key) < 6:
        return bar + 1.0 if len(letters) > 2 else None
    if not has_digits and written[0].isupper():  # How artists spell their names.
        return None if known.is_often_a_name(to) and len(key) < 5 else bar + 1.7
    return bar + 2.0 * (not has_digits and len(key) < 5 and known.is_often_a_name(to))


def _starred(known: KnownWords, written: str, kind: str) -> Disguise | None:
    key = written.lower()
    if not _is_censored(key) or "$" in key:
        return None
    # In `so*so` and `friday**`, the stars stand between words or end Markdown's bold type.
    first, *_, last = _NOT_LETTERS.split(key)
    is_a_word = len(first) > 2 and first in known.table
    if is_a_word and not last:
        return None
    fits = known.fitting(re.sub("[^a-z]", "*", key))
    least = max(map(known.frequency, fits), default=0) - _OUT_OF_THE_RUNNING
    fits = [word for word in fits if known.frequency(word) > least or not known.conventions.allows(word)]
    is_rude = any(known.conventions.swears(word) or not known.conventions.allows(word) for word in fits)
    # `a*b` is a product, and a star at the end marks a footnote or a correction.
    is_a_word_anyway = is_rude or ("*" in key and bool(last) and sum(map(str.isalpha, key)) > 2)
    if len(fits) == 1 and is_a_word_anyway:
        return Disguise((*known.guess(fits[0], rules.STARRED, _BAR_FOR_STARS, written),), key=key)
    is_censored = is_rude or "**" in key or (kind == "code" and len(key) > 3)
    return Disguise((), key=key) if is_censored and not (is_a_word and known.is_common(last)) else None
