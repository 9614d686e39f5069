"""Languages that their script gives away."""

import re
from collections.abc import Mapping
from functools import cache

# Each script's main language, its letters, and the other languages that a hint may claim it for.
_SCRIPTS = {
    "kn": ("\u0c80-\u0cff", ()),
    "te": ("\u0c00-\u0c7f", ()),
    "hi": ("\u0900-\u097f", ("mr", "ne")),
    "ar": ("\u0600-\u06ff\u0750-\u077f\ufb50-\ufdff\ufe70-\ufefc", ("fa", "ur", "ps", "sd", "ckb", "ug")),
    "zh": ("\u3400-\u9fff", ("ja",)),
    "ko": ("\uac00-\ud7a3\u1100-\u11ff\u3131-\u3163", ()),
    "th": ("\u0e00-\u0e7f", ()),
    "ru": ("\u0400-\u052f", ("uk", "bg", "sr", "mk", "be", "kk", "mn")),
    "el": ("\u0370-\u03ff", ()),
    "he": ("\u0590-\u05ff", ("yi",)),
    "ta": ("\u0b80-\u0bff", ()),
    "ml": ("\u0d00-\u0d7f", ()),
    "bn": ("\u0980-\u09ff", ("as",)),
    "gu": ("\u0a80-\u0aff", ()),
    "pa": ("\u0a00-\u0a7f", ()),
    # Scripts that we name no language for. Decorative letters (𝐛𝐨𝐥𝐝, ˢᵐᵃˡˡ) are in none of these ranges.
    "und": ("\u0531-\u058f\u0780-\u07bf\u0b00-\u0b7f\u0d80-\u0dff\u0e80-\u139f\u1780-\u17ff", ()),
}
# Languages that share a script, and letters that its main language lacks. The first that is present wins.
_TELLTALES = {
    "ja": ("zh", "\u3041-\u30ff\uff66-\uff9f"),
    "ur": ("ar", "ٹڈڑںھہے"),
    "fa": ("ar", "پچژکگی"),
    "uk": ("ru", "іїєґ"),
}
# These scripts put no spaces between words, which are about this many letters long.
_WORD_LENGTH = {"zh": 2, "th": 4}
_MOST_WORDS_IN_A_TOKEN = 20

COUNTED = (*_SCRIPTS, *_TELLTALES)
"""What `count_words` counts."""
SCRIPT_LANGUAGES = frozenset({*COUNTED, *(tag for _, tags in _SCRIPTS.values() for tag in tags)} - {"und"})
"""The languages that are not written in Latin letters."""
FIRST_LETTER = "\u0370"
"""No letter before this one belongs to another script."""


def _search(groups: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{tag}>[{letters}])" for tag, letters in groups.items()))


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    scripts = {tag: letters for tag, (letters, _) in _SCRIPTS.items()}
    scripts["zh"] += _TELLTALES["ja"][1]
    return _search(scripts), _search({tag: letters for tag, (_, letters) in _TELLTALES.items()})


def count_words(token: str) -> dict[str, int]:
    """How many words of which script a token holds: none if it is Latin, disguised Latin or a decoration."""
    scripts, telltales = _patterns()
    match = scripts.match(token)
    # A lone letter is usually part of a face: ಠ_ಠ, (ツ).
    if not match or not match.lastgroup or len(token) < 2 or re.search("[a-z]", token):
        return {}
    script = match.lastgroup
    words = max(1, min(len(token) // _WORD_LENGTH.get(script, len(token)), _MOST_WORDS_IN_A_TOKEN))
    return {script: words} | {found.lastgroup or "": words for found in telltales.finditer(token)}


def language_of(counts: Mapping[str, int], hint: str | None) -> tuple[str, int]:
    """The language of the script with most words, and their number."""
    script = max(_SCRIPTS, key=counts.__getitem__)
    words = counts[script]
    if hint in _SCRIPTS[script][1]:
        return hint, words
    for tag, (shared, _) in _TELLTALES.items():
        if shared == script and counts[tag] * 5 >= words:
            return tag, words
    return script, words
