"""Disguises words as people do, and damages them as keyboards and exports do."""

import re
from collections.abc import Callable, Iterable, Iterator
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

from unslang.engine.disguises.known import KnownWords
from unslang.pack.lexicon import ZIPF_STEPS

Change = Callable[[str, Random], str]

_WORDS = re.compile(r"(?<!\S)[A-Za-z][a-z]{2,}(?=[.,!?]*(?:\s|$))")
_CONTRACTIONS = re.compile(r"(?<!\S)[A-Za-z]+'(?:t|s|m|re|ll|ve)(?= )")
_PHRASES = re.compile(r"(?<!\S)(?=([a-zA-Z][a-z]* [a-zI][a-z]*)( [a-z]+)?( [a-z]+)?(?!\S))")
_DIGITS = {"a": "4", "e": "3", "i": "1", "o": "0", "s": "5", "l": "1", "t": "7", "b": "8", "g": "96"}
_SIGNS = {"a": "@", "i": "!!!!|¡", "s": "$", "e": "€", "l": "|!"}
_ACCENTS = {"a": "áàâäå", "e": "éèêë", "i": "íìîï", "o": "óòôöø", "u": "úùûü", "c": "ç", "n": "ñ", "s": "š"}
_SHOUTED = 0.04
_FUNCTION_WORDS = 6 * ZIPF_STEPS


class Made(NamedTuple):
    text: str
    start: int
    written: str
    meant: str
    way: str


def _at(pattern: str, change: Change) -> Change:
    """Changes one match."""
    find = re.compile(pattern).finditer

    def changed(word: str, random: Random) -> str:
        if not (matches := [*find(word)]):
            return word
        match = random.choice(matches)
        return word[: match.start()] + change(match[0], random) + word[match.end() :]

    return changed


def _substituted(table: dict[str, str], usual: str) -> Change:
    """One letter, every use of one letter, or all the `usual` ones."""

    def changed(word: str, random: Random) -> str:
        places = [at for at, each in enumerate(word) if each in table for _ in range(1 + 5 * (each in usual))]
        if not places:
            return word
        place = random.choice(places)
        others = random.choices(("", word[place], usual), (6, 3, 1))[0]
        signs = {letter: random.choice(own) for letter, own in table.items()}
        return "".join(signs[each] if at == place or each in others else each for at, each in enumerate(word))

    return changed


def _then(*changes: Change) -> Change:
    def changed(word: str, random: Random) -> str:
        for change in changes:
            word = change(word, random)
        return word

    return changed


def _repeated(letter: str, random: Random) -> str:
    return letter * random.choice((3, 3, 3, 4, 4, 5, 7))


_doubled, _drawn_out = _at(".", lambda letter, _: letter * 2), _at("[aeiou]|.$|[sfrlz]", _repeated)
_lost_vowel = _at("(?<=.)[aeiou](?=.)", lambda *_: "")
_digits, _signs = _substituted(_DIGITS, "aeios"), _substituted(_SIGNS, "ais")
_accents = _substituted(_ACCENTS, "aeiou")

WAYS: dict[str, tuple[float, Change]] = {
    "drawn out": (14, _drawn_out),
    "drawn out twice": (4, _then(_doubled, _drawn_out)),
    "doubled": (10, _doubled),
    "last doubled": (4, _at(".$", lambda letter, _: letter * 2)),
    "doubled twice": (1, _then(_doubled, _doubled)),
    "undoubled": (7, _at(r"(.)\1", lambda letters, _: letters[0])),
    "lost vowel": (10, _lost_vowel),
    "lost vowels": (2, _then(_lost_vowel, _lost_vowel, _lost_vowel)),
    "digits": (14, _digits),
    "signs": (6, _signs),
    "stars": (2, _at("(?<=.)[aeiou](?=.)", lambda *_: "*")),
    "accents": (4, _accents),
    "capital i": (1, _at("l+", lambda letters, _: "I" * len(letters))),
    "digits and signs": (1, _then(_signs, _digits)),
    "digits and repeats": (1, _then(_doubled, _digits)),
    "signs and repeats": (0.5, _then(_drawn_out, _signs)),
    "accents and repeats": (0.3, _then(_doubled, _accents)),
    "spaced": (3, lambda word, _: " ".join(word)),
    "dotted": (4, lambda word, random: random.choice("...-_").join(word)),
    "swapped": (2, _at("(?<=.)..", lambda letters, _: letters[::-1])),
    "dropped": (3, _at("(?<=.).", lambda *_: "")),
    "mistyped": (1, _at("(?<=.).", lambda _, random: random.choice(ascii_lowercase))),
}
"""Each with its share. The last three are slips, which show when a guess of another kind is wrong."""
_OF_PHRASES, _OF_CONTRACTIONS = {"run together": 30, "spaced words": 3}, 4


def disguised(known: KnownWords, posts: Iterable[str], random: Random) -> Iterator[Made]:
    """One change to each post that has a word for it."""
    ways = [*WAYS, *_OF_PHRASES, "contraction"]
    shares = [*(share for share, _ in WAYS.values()), *_OF_PHRASES.values(), _OF_CONTRACTIONS]
    way = ""
    for post in posts:
        way = way or random.choices(ways, shares)[0]
        if choices := [*_choices(known, post, way, random)]:
            _, start, meant, written = random.choices(choices, [each[0] for each in choices])[0]
            made = Made(post[:start] + written + post[start + len(meant) :], start, written, meant, way)
            is_shouted = post.isascii() and way != "capital i" and random.random() < _SHOUTED
            yield made._replace(text=made.text.upper(), written=written.upper()) if is_shouted else made
            way = ""


def _choices(known: KnownWords, post: str, way: str, random: Random) -> Iterator[tuple[int, int, str, str]]:
    """Each with its weight and its start: what is meant, and what is written."""
    if way in _OF_PHRASES:
        for match in _PHRASES.finditer(post):
            words = "".join(match.groups("")[: random.choice((1, 1, 2, 2, 2, 3))])
            if all(map(known.is_common, words.lower().split())):
                letters = words.lower().replace(" ", "")
                spaced = " ".join(random.choice((letters, letters.upper())))
                yield 1, match.start(), words, letters if way == "run together" else spaced
    elif way == "contraction":
        for match in _CONTRACTIONS.finditer(post):
            mark = random.choice((" '", " '", " ", " ", "' ", " ' ", '"', ";", "?", ","))
            yield 1, match.start(), match[0], match[0].replace("'", mark)
    else:
        for match in _WORDS.finditer(post):
            key = match[0].lower()
            if known.is_worth_hiding(key) and not known.is_a_slur(key):
                written = WAYS[way][1](key, random)
                if written.lower() not in known.table:
                    yield _appeal(known, key), match.start(), match[0], _cased(written, match[0], random)


def _appeal(known: KnownWords, word: str) -> int:
    """People hide the words that a filter would catch."""
    if known.conventions.swears(word):
        return 60
    return 1 if known.frequency(word) > _FUNCTION_WORDS else 6 + 2 * max(known.outspokenness(word), 0)


def _cased(written: str, plain: str, random: Random) -> str:
    if written != written.lower():
        return written
    case = random.choices(("as it was", "upper", "title", "mixed"), (76, 13, 8, 3))[0]
    if case == "mixed":
        return "".join(random.choice((each, each, each.upper())) for each in written)
    if case == "upper":
        return written.upper()
    return written.capitalize() if case == "title" or plain[0].isupper() else written
