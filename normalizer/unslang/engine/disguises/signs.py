"""Digits, signs and stars in the place of letters: `st00pid`, `h@te`, `f*cking`."""

import re
from itertools import islice, product

from unslang.engine.disguises.known import KnownWords
from unslang.engine.disguises.respelling import meanings
from unslang.engine.disguises.weights import DIGITS, SIGNS, STARS
from unslang.engine.guesses import Disguise, Traits
from unslang.pack.context import NAME
from unslang.pack.lexicon import ZIPF_STEPS

_LETTERS = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "a", "$": "s", "!": "il", "¡": "i", "|": "il", "€": "e", "£": "el", "¢": "c", "¥": "y", "+": "t",
}  # fmt: skip
_SIGNS = re.escape("".join(sign for sign in _LETTERS if not sign.isdigit()))
_ANY = f"[a-zA-Z0-9{_SIGNS}*#]"
_MOST_SPELLINGS = 16
_OUT_OF_THE_RUNNING = 2.5 * ZIPF_STEPS
"""A word that is 300 times rarer than another that fits the stars is no rival to it."""

# At the edge of a word, most signs are punctuation, `@` begins a mention, and `!` a short command.
find_signed = re.compile(
    f"(?<![\\w{_SIGNS}#&/\\\\=%])(?<![\\w*]\\*)(?<!\\w[.:'’])"
    f"(?=[a-zA-Z]{{0,24}}+[0-9{_SIGNS}*#])(?:@(?=\\$)|(?<!\\S)!(?=[a-z]{{4}})|[a-zA-Z0-9$]){_ANY}{{2,24}}"
    f"(?<=[a-zA-Z0-9$€¥*])(?!{_ANY}{{0,24}}[\\w$/=%]|[.:][\\w])"
).finditer
has_signs = re.compile(f"[0-9{_SIGNS}*#]").search
"""Far quicker than `find_signed`."""
_NOT_LETTERS = re.compile("[^a-z]+")
_is_a_model = re.compile(r"[a-z]+(\d)(?!\1)\d+").fullmatch
"""`pa63` is; `fr33` is not."""
_is_a_number = re.compile(r"\d{2,}[a-z]*|\d(?:[ap]m|st|nd|rd|th)").fullmatch
_is_an_amount = re.compile(r"[$€£¥]\d+(?:[kmbtgs]|[bmt]n|mm|mil)").fullmatch
_is_for_both_genders = re.compile("[a-z]{3,}@s").fullmatch
"""Spanish and Portuguese write `amig@s` for `amigos` and `amigas` at once."""
_is_censored = re.compile("[a-z]+(?:[*@$!#]+[a-z$]*)+").fullmatch


def signed(known: KnownWords, written: str, kind: str) -> Disguise | None:
    """`kind` is its token's; empty if the filters made several of it."""
    key = written.lower()
    return _starred(known, written, kind) if "*" in key or "#" in key else _leet(known, written, kind)


def _leet(known: KnownWords, written: str, kind: str) -> Disguise | None:
    key = written.lower()
    letters = _NOT_LETTERS.sub("", key)
    if "2" in key or not (letters or key == "@$$") or (kind == "cashtag" and written.isupper()):
        return None
    if (len(letters) < 3 and key[0].isdigit() and _is_a_number(key)) or _is_an_amount(key):
        return None
    options = product(*(_LETTERS.get(each, each) for each in key))
    spellings = [*map("".join, islice(options, _MOST_SPELLINGS))]
    if 2 * len(letters) >= len(key) and kind != "cashtag" and any(map(known.is_a_slur, spellings)):
        return Disguise((), key=key)
    way = DIGITS if any(map(str.isdigit, key)) else SIGNS
    guesses = [
        guess
        for to, traits in meanings(known, spellings).items()
        if not _is_never_meant(known, written, letters, kind, to)
        for guess in known.guess(to, way, written, traits | _traits(known, key, letters, kind))
    ]
    # A capital makes it a name, and `us$` is money.
    listed = key if kind == "code" and _is_censored(written) and key[-1].isalpha() else ""
    if not (guesses or listed):
        return None
    rival = "<cashtag>" if kind == "cashtag" else letters if key == f"{letters}3" else "<code>"
    return Disguise(tuple(guesses), (rival, NAME), listed)


def _is_never_meant(known: KnownWords, written: str, letters: str, kind: str, to: str) -> bool:
    """Codes, amounts and artists' names are too many for any training text to show them all."""
    key = written.lower()
    has_digits, is_at_an_edge = any(map(str.isdigit, key)), letters in key
    if known.conventions.swears(to):
        return has_digits and len(letters) < 2 and not key[0].isalpha()  # `45s` are records.
    if is_at_an_edge and len(letters) > 2 and letters in known.table:
        # What is left of `top5`, `4way` and `$hop` is a word, and the likelier one.
        is_marked = kind == "cashtag" or key[0] == "!"
        return is_marked or known.frequency(letters) > known.frequency(to) - ZIPF_STEPS // 2
    if 4 * len(letters) < len(key) or (is_at_an_edge and len(letters) < 3 and _is_a_model(key)):
        return True
    if kind == "cashtag" and len(letters) < 3:
        return True
    if _is_for_both_genders(key) and known.is_common(key.replace("@", "o")):
        return True
    is_a_name = not known.is_common(to) or (known.is_often_a_name(to) and len(key) < 5)
    return not has_digits and written[0].isupper() and is_a_name


def _traits(known: KnownWords, key: str, letters: str, kind: str) -> Traits:
    signs = {f"sign {each}": 1 for each in key if each in _LETTERS}
    return signs | {
        "first letter": not key[0].isalpha(),
        "last letter": not key[-1].isalpha(),
        "only at an edge": letters in key,
        "a word without it": letters in key and letters in known.table,
        "mostly signs": 2 * len(letters) < len(key),
        "like an amount": kind in ("unit", "cashtag"),
    }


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
        return Disguise((*known.guess(fits[0], STARS, written, {}),), key=key)
    is_censored = is_rude or "**" in key or (kind == "code" and len(key) > 3)
    return Disguise((), key=key) if is_censored and not (is_a_word and known.is_common(last)) else None
