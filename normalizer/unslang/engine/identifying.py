"""Step 2: names each post's language."""

import re
from collections.abc import Callable

from unslang.casing import lower
from unslang.engine.chunks.evidence import SCORES_SHIFT, WORDS_MASK, EvidenceCache
from unslang.language import ENGLISH, PIDGIN, UNDECIDED, LanguageIdentifier
from unslang.language.scripts import SCRIPT_LANGUAGES

# Leads of English over the best other language, in the identifier's points.
_LEANS_ENGLISH, _LEANS_FOREIGN, _FOREIGN_TAGS = 1, -2, -8

_CHECK_IN = re.compile(r"\s(?:\((?:@|at|with)|@) ")
_BROKEN_CONTRACTION = re.compile(r"\b(?:don\W{1,3}t|[gw][ao]n na|n't)\b", re.IGNORECASE)
"""English, though its parts are Pidgin words."""
_HASHTAG = re.compile(r"#(\w{2,60})")
_WORDS = re.compile(r"(?<![\w#@])[^\W\d_]+")
_WORDS_OF_A_TAG = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+")


def identify(
    identifier: LanguageIdentifier,
    cache: EvidenceCache,
    text: str,
    evidence: int,
    hint: str | None,
    is_short_for_english: Callable[[str], bool],
) -> str:
    if identifier.is_plainly_english(evidence >> SCORES_SHIFT, hint):
        return ENGLISH
    lang = _decide(identifier, evidence, hint)
    if lang == PIDGIN:
        lang = _decide(
            identifier, sum(map(cache.__getitem__, _BROKEN_CONTRACTION.sub(" ", text).split())), hint
        )
    if lang in SCRIPT_LANGUAGES:
        return lang
    # A name may be from anywhere, so the writer's own words get a second look.
    chunks = _own_chunks(cache, text)
    own = sum(map(cache.__getitem__, chunks))
    lead = identifier.english_lead(own >> SCORES_SHIFT)
    if lang != ENGLISH:
        return _decide(identifier, own, hint) if lead >= _LEANS_ENGLISH and own != evidence else lang
    if hint or lead >= _LEANS_ENGLISH:
        return ENGLISH
    # It is English only by default, or by its names. That is harmless, unless it has a foreign look.
    words = _WORDS.findall(lower(" ".join(chunks)))
    if any(len(word) > 2 and is_short_for_english(word) for word in words):
        return ENGLISH
    english = sum(map(identifier.could_be_english, words))
    if lead <= _LEANS_FOREIGN:
        return UNDECIDED if english <= max(len(words) // 3, len(words) > 1) else ENGLISH
    return UNDECIDED if not english and _has_foreign_hashtags(identifier, cache, text) else ENGLISH


def _decide(identifier: LanguageIdentifier, evidence: int, hint: str | None) -> str:
    return identifier.decide(evidence >> SCORES_SHIFT, evidence & WORDS_MASK, hint)


def _own_chunks(cache: EvidenceCache, text: str) -> list[str]:
    """Without names and initialisms, and without the place that an app adds to a check-in."""
    chunks = _CHECK_IN.split(text, 1)[0].split()
    if text.islower() or text.isupper():
        return chunks
    first = next((chunk for chunk in chunks if cache[chunk]), "")
    return [chunk for chunk in chunks if not chunk[0].isupper() or (chunk is first and not chunk.isupper())]


def _has_foreign_hashtags(identifier: LanguageIdentifier, cache: EvidenceCache, text: str) -> bool:
    words = [word for tag in _HASHTAG.findall(text) for word in _WORDS_OF_A_TAG.findall(tag)]
    evidence = sum(cache.of_word(lower(word)) for word in words)
    is_far_behind = identifier.english_lead(evidence >> SCORES_SHIFT) <= _FOREIGN_TAGS
    return is_far_behind or _decide(identifier, evidence, None) in SCRIPT_LANGUAGES
