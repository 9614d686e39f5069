"""The native-script form of romanized Kannada and Telugu posts."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from unslang import Result

if TYPE_CHECKING:
    from unslang.transliteration import Transliterator

LONGEST_POST = 25_000
"""The most that any large platform allows. A longer post could hold its batch up for many seconds."""


def native_forms(results: Sequence[Result]) -> list[str | None]:
    """One for each result; None for a post of any other language."""
    forms: list[str | None] = [None] * len(results)
    for lang in ("kn", "te"):
        tag = f"{lang}-Latn"
        places = [
            i for i, each in enumerate(results) if each.lang == tag and len(each.normalized) <= LONGEST_POST
        ]
        if places:
            written = _transliterator(lang).transliterate_many(results[i].normalized for i in places)
            for place, text in zip(places, written, strict=True):
                forms[place] = text
    return forms


@cache
def _transliterator(lang: str) -> "Transliterator":
    """Imported and loaded at the first such post, so that start-up pays nothing."""
    from unslang.transliteration import Transliterator

    return Transliterator(lang)
