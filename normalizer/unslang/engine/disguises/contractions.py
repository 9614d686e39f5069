"""Contractions that a tokenizer or an export broke: `didn 't`, `isn t`, `do n't`, `didn"t`, `gon na`."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from unslang.engine import names
from unslang.engine.disguises.known import UNSEEN, KnownWords
from unslang.engine.disguises.weights import CONTRACTION
from unslang.engine.guesses import Disguise, Suspect
from unslang.pack.context import LETTER
from unslang.pack.lexicon import ZIPF_STEPS

_ENDINGS = "t|s|d|m|re|ll|ve"
ENDINGS = (*_ENDINGS.split("|"), "n't", "na", "ta")
"""A post without one of these as a token has no broken contraction, unless `may_be_broken` finds one."""

_MARK = "(?:['’‘`´]|&#39;|&apos;)"
_WRONG_MARK = (
    f'(?:[";,?\N{REPLACEMENT CHARACTER}]|\N{REPLACEMENT CHARACTER}{{2,3}}|\\?\\?\\?|&quot;|{_MARK}{{2}})'
)
_BROKEN = re.compile(
    "(?<![\\w'’@#$/.-])(?P<head>[a-z]{1,7}+)"
    f"(?:(?P<gap> {_MARK} ?|{_MARK} |{_WRONG_MARK}| )(?P<ending>{_ENDINGS})| (?P<rest>n{_MARK}t|[nt]a))"
    "(?![\\w'’\"`/&:-]|\\.\\w)",
    re.IGNORECASE | re.ASCII,
).finditer
may_be_broken = re.compile(f"[a-z]{_WRONG_MARK}(?:{_ENDINGS})\\b", re.IGNORECASE).search

_follows_a_word = re.compile(r"""(?<![\w@])[^\W\d]+ (?:["“] ?)?\Z""").search
_REACH = 30
_EVERYDAY = 3.5 * ZIPF_STEPS


def broken_contractions(known: KnownWords, text: str) -> Iterator[Suspect]:
    for match in _BROKEN(text):
        head, gap, rest = match["head"], match["gap"], match["rest"]
        whole = head + (f"'{match['ending']}" if gap else rest if rest.isalpha() else f"{rest[0]}'{rest[-1]}")
        key = whole.lower()
        to = known.meaning(key) or (key if key in known.table else None)
        # `you d best` has a short form, and `can ta` nothing that is short for two words.
        if (
            not to
            or known.frequency(key) < _EVERYDAY
            or (gap == " " and key[-1] == "d")
            or ("'" not in key and " " not in to)
        ):
            continue
        if whole[-1].isupper() and not whole.isupper():  # `Xbox One S`
            continue
        if _is_a_name(known, head, text[max(match.start() - _REACH, 0) : match.start()]) and key.endswith(
            "'s"
        ):
            continue  # A name is never touched, and a possessive changes no meaning.
        is_two_words = gap in (" ", ",", "?") and known.is_common(head.lower())
        traits = {"two words": is_two_words, "no mark": gap == " ", "a stop": gap in (",", "?", ";")}
        guesses = [*known.guess(to, CONTRACTION, whole, traits | UNSEEN)]
        if to == key:
            guesses = [replace(guess, to=whole) for guess in guesses]
        yield (
            *match.span(),
            Disguise(tuple(guesses), (f"{head.lower()} {key[-1]}" if gap == " " else LETTER,)),
        )


def _is_a_name(known: KnownWords, word: str, before: str) -> bool:
    is_within_a_sentence = bool(_follows_a_word(before))
    row = known.table.row(word.lower())
    return word.istitle() and (is_within_a_sentence or names.is_sometimes_a_name(known.table, row))
