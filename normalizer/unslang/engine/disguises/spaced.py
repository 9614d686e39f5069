"""Letters set apart: `r u d e`, `r.u.d.e`, `r-u-d-e`."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise, product
from string import ascii_lowercase

from msgspec.structs import replace

from unslang.engine.disguises.known import UNSEEN, KnownWords
from unslang.engine.disguises.weights import SPACED
from unslang.engine.guesses import Disguise, Guess, Suspect
from unslang.engine.splitting import CERTAIN, split_run
from unslang.pack.context import LETTER, NAME
from unslang.pack.lexicon import ZIPF_STEPS
from unslang_filters.lettering import plain_letters

_LETTER = "[a-zA-Z](?![^\\W_]|['’]\\w)"
_RUNS = re.compile(
    f"(?<![\\w'’@#$/&\\\\])(?<!\\w[-.*])(?<!\\d;){_LETTER}"
    f"(?:(?:(?: {{1,3}}+{_LETTER}(?![-._*/]\\w))){{2,}}+"
    f"|(?P<mark>[-._*]){_LETTER}(?:(?P=mark){_LETTER})++(?![-._*]\\w))"
).finditer
_may_hold_a_run = re.compile("[-._* ][a-zA-Z][-._* ]{1,3}[a-zA-Z](?![a-zA-Z])").search
"""Several times quicker."""
_GROUPS = re.compile("(?<=\\w)  +").split
may_be_marked = re.compile("(?<![^\\W_])[a-zA-Z][-._*][a-zA-Z][-._*][a-zA-Z](?![^\\W_])").search

_LONGEST_RUN = 120
_MOST_BEFORE, _MOST_AFTER = 3, 1
"""Letters at the ends of a run that may be words of their own: `u r a l i a r`."""
_A_WORD_ALONE, _EVERYDAY = 6.5 * ZIPF_STEPS, 4.6 * ZIPF_STEPS


def spaced_letters(known: KnownWords, text: str) -> Iterator[Suspect]:
    plain = plain_letters(text)
    for run in _RUNS(plain) if _may_hold_a_run(plain) else ():
        mark = run["mark"]
        if len(run[0]) > _LONGEST_RUN:
            if not mark and not _could_be_words(known, run[0].replace(" ", "")):
                yield *run.span(), Disguise((), shields=True)
            continue
        places = [place for place, each in enumerate(run[0], run.start()) if each.isalpha()]
        letters = "".join(filter(str.isalpha, run[0]))
        first, last, disguise = _disguise(known, run[0], letters, mark)
        start, end = places[first], places[last - 1] + 1
        if disguise:
            yield (
                start,
                end,
                replace(disguise, key=disguise.key and " ".join(text[start:end].lower().split())),
            )


def _disguise(
    known: KnownWords, written: str, letters: str, mark: str | None
) -> tuple[int, int, Disguise | None]:
    """With the first and last of the letters that it takes. Any key will be the text's."""
    lowered = letters.lower()
    for first, last in _cores(known, letters, mark):
        if known.is_a_slur(lowered[first:last]):
            return first, last, Disguise((), key=lowered)
    shields = not mark and not _could_be_words(known, letters)
    if found := _read(known, written, letters, mark):
        first, last, guess = found
        rivals = (NAME,) if letters[0].isupper() and mark else (LETTER,)
        return first, last, Disguise((guess,), rivals, shields=shields)
    key = lowered if len(letters) > 4 and lowered not in ascii_lowercase else ""
    return 0, len(letters), Disguise((), key=key, shields=True) if shields else None


def _stands_alone(known: KnownWords, letter: str) -> bool:
    form = known.pack.forms.get(letter)
    return bool(form and form.readings) or known.frequency(letter) > _A_WORD_ALONE


def _could_be_words(known: KnownWords, letters: str) -> bool:
    """`y r u` and `u r a` are."""
    lowered = letters.lower()
    return lowered not in ascii_lowercase and all(_stands_alone(known, letter) for letter in set(lowered))


def _words_of(known: KnownWords, letters: str) -> tuple[str, ...]:
    words = split_run(letters, known.pack)
    if (meaning := known.meaning(letters)) and meaning.replace(" ", "") == letters:
        words = tuple(meaning.split(" "))  # `thankyou` is common enough to pass for a word.
    is_known = all(
        known.is_common(word) or (len(word) > 3 and (word in known.table or known.meaning(word)))
        for word in words
    )
    return words if is_known and max(map(len, words)) > 2 and len(set(letters)) > 1 else ()


def _read(known: KnownWords, written: str, letters: str, mark: str | None) -> tuple[int, int, Guess] | None:
    """The part of `letters` that spells the likeliest words, and those."""
    groups = [group.replace(" ", "").lower() for group in _GROUPS(written)]
    if len(groups) > 1 and all(map(known.is_common, groups)) and max(map(len, groups)) > 2:
        readings = [(0, len(letters), tuple(groups))]  # Wider gaps part the words.
    else:
        cores = _cores(known, letters, mark)
        readings = [(a, b, words) for a, b in cores if (words := _words_of(known, letters[a:b].lower()))]

    def likelihood(reading: tuple[int, int, tuple[str, ...]]) -> int:
        first, last, words = reading
        return sum(
            known.frequency(word.lower()) - CERTAIN for word in (*letters[:first], *words, *letters[last:])
        )

    if not readings:
        return None
    first, last, words = max(readings, key=likelihood)
    to = " ".join(words)
    if mark == "." and _is_dotted_in_earnest(known, to, letters):
        return None
    may_be_short_forms = not mark and _could_be_words(known, letters)
    if (
        may_be_short_forms
        and len(to) < 4
        and known.frequency(to) < _EVERYDAY
        and not known.conventions.swears(to)
    ):
        return None  # `u n i`
    traits = {
        "dotted": mark == ".",
        "marked": bool(mark),
        "several words": len(words) > 1,
        "could be short forms": may_be_short_forms,
        "three letters": len(to) < 4,
    }
    cuts = pairwise(accumulate(map(len, words), initial=first))
    as_written = " ".join(letters[start:end] for start, end in cuts)
    for guess in known.guess(to, SPACED, letters, traits | UNSEEN):
        return first, last, replace(guess, to=as_written)
    return None


def _cores(known: KnownWords, letters: str, mark: str | None) -> Iterator[tuple[int, int]]:
    """The run, and what is left of it without the letters at its ends that may be words."""
    for first, after in [(0, 0)] if mark else product(range(_MOST_BEFORE + 1), range(_MOST_AFTER + 1)):
        last = len(letters) - after
        outside = letters[:first] + letters[last:]
        if last - first > 2 and all(each in "AI" or _stands_alone(known, each) for each in outside):
            yield first, last


def _is_dotted_in_earnest(known: KnownWords, to: str, letters: str) -> bool:
    """`r.i.p` and `S.H.I.E.L.D` are."""
    if known.conventions.swears(to) or (len(to) > 3 and not letters.isupper()):
        return False
    return known.frequency(to) < (5.2 * ZIPF_STEPS if len(to) < 4 else _EVERYDAY) or known.is_often_a_name(to)
