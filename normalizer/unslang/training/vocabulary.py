"""Decides which words are standard, from word lists and Enchant, and looks up how common they are."""

import math
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

import regex
import wordfreq
from rapidfuzz.distance import OSA

from unslang.engine.affixes import Rewrites
from unslang.errors import OptionError
from unslang.pack.lexicon import ZIPF_STEPS, Form, Standing
from unslang.pack.spelling import sound
from unslang.training.corpora import read_words
from unslang.training.recipe import Recipe
from unslang_filters import VocabularyError
from unslang_filters.vocabulary import open_hunspell

_WORD = regex.compile(r"[\p{L}\p{M}]+(?:'\p{L}+)?")
_MOST_WORDS = 320_000


def zipf(share: float) -> int:
    return max(round((math.log10(share) + 9) * ZIPF_STEPS), 1)


def general_frequencies(lang: str) -> dict[str, int]:
    """Word frequencies from the wordfreq package, commonest first; none if it lacks the language."""
    # It files Croatian, Serbian and Bosnian together, and Norwegian under Bokmål.
    code = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "tl": "fil"}.get(base := lang.split("-")[0], base)
    if code not in wordfreq.available_languages():
        return {}
    shares = list(wordfreq.get_frequency_dict(code).items())[:_MOST_WORDS]
    return {word: zipf(share) for word, share in shares if _WORD.fullmatch(word)}


def standings(recipe: Recipe, words: Sequence[str], labels: Mapping[str, Form]) -> dict[str, Standing]:
    """Every word of the recipe's lists, and those of `words` that its dictionaries accept."""
    listed = [word for name in recipe.vocabulary for word in sorted(read_words(Path(name)))]
    vouched_for = [word for word, form in labels.items() if form.label == "word"]
    nonstandard = {word for word, form in labels.items() if form.label in ("fix", "maybe", "name")}
    found = dict.fromkeys([*filter(_WORD.fullmatch, listed), *vouched_for], Standing.COMMON)
    found |= _by_dictionaries(recipe, [word for word in words if word not in found], nonstandard)
    derivations = Rewrites(recipe.derivations)
    others = [word for word in words if word not in found and word not in nonstandard]
    roots = found.keys() - {word for word, form in labels.items() if form.label == "fix"}
    derived = [word for word in others if derivations.lead_to(roots.__contains__, word)]
    found |= dict.fromkeys(derived, Standing.COMMON)
    return found | dict.fromkeys(_without_a_home_spelling(found), Standing.COMMON)


def _by_dictionaries(
    recipe: Recipe, words: Sequence[str], nonstandard: Container[str]
) -> dict[str, Standing]:
    try:
        home, abroad = [*map(open_hunspell, recipe.enchant)], [*map(open_hunspell, recipe.regional)]
    except VocabularyError as error:
        raise OptionError(str(error)) from None
    found = {}
    for word in filter(_WORD.fullmatch, words):
        if any(each.check(word) for each in home):
            found[word] = Standing.COMMON
        elif len(word) > 2 and any(each.check(word.upper()) for each in home):
            found[word] = Standing.PROPER
        elif len(word) > 3 and word not in nonstandard and any(each.check(word) for each in abroad):
            found[word] = Standing.REGIONAL
    return found


def _without_a_home_spelling(found: Mapping[str, Standing]) -> list[str]:
    """What is merely missing from the home dictionary (`fangirl`) is no regional spelling."""
    regional = [word for word, standing in found.items() if standing == Standing.REGIONAL]
    by_sound: dict[str, list[str]] = {}
    for word in [word for word, standing in found.items() if standing == Standing.COMMON and regional]:
        by_sound.setdefault(sound(word), []).append(word)
    return [
        word
        for word in regional
        if not any(OSA.distance(word, o) <= 2 and o[:3] == word[:3] for o in by_sound.get(sound(word), ()))
    ]
