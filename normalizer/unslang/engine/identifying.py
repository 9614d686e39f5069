"""Step 2: names each post's language."""

import re
from collections.abc import Callable

from unslang.casing import lower
from unslang.engine.chunks.evidence import SCORES_SHIFT, WORDS_MASK, EvidenceCache
from unslang.language import ENGLISH, KANNADA, PIDGIN, TWINS, UNDECIDED, LanguageIdentifier
from unslang.language.scripts import SCRIPT_LANGUAGES
from unslang_filters import WORD_KINDS, tokenize

# Leads of English over the best other language, in the identifier's points.
_LEANS_ENGLISH, _LEANS_FOREIGN, _FOREIGN_TAGS = 1, -2, -8
_KANNADA_IN_REACH, _KANNADA_SUPPORT = -2, 9
_FEW_WORDS = 4
"""In a longer post, the other words outweigh one or two strange ones."""
_LEAST_SUPPORT, _LEAST_SUPPORT_OF_OTHERS = dict.fromkeys((*TWINS, "es", "pt", KANNADA, "te-Latn"), 9), 15
"""More than two unlisted words give. A language with no pack or gloss gains nothing by its tag."""

_CHECK_IN = re.compile(r"\s(?:\((?:@|at|with)|@) ")
_BROKEN_CONTRACTION = re.compile(r"\b(?:don\W{1,3}t|[gw][ao]n na|n't)\b", re.IGNORECASE)
"""English, though its parts are Pidgin words."""
_SPACED_LETTERS = re.compile(r"(?<!\S)(?:[a-zA-Z] ){3,}[a-zA-Z](?!\w)")
"""One by one they look French or Portuguese, whatever they spell."""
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
    text, runs = _SPACED_LETTERS.subn(lambda run: _as_a_word(identifier, run[0]), text)
    if runs:
        evidence = sum(map(cache.__getitem__, text.split()))
    lang = _decide(identifier, evidence, hint)
    if lang == PIDGIN:
        lang = _decide(
            identifier, sum(map(cache.__getitem__, _BROKEN_CONTRACTION.sub(" ", text).split())), hint
        )
    if lang in SCRIPT_LANGUAGES:
        return lang
    # A name may be from anywhere, so the writer's own words get a second look.
    chunks = _own_chunks(cache, text)
    own = evidence if chunks is None else sum(map(cache.__getitem__, chunks))
    if lang != ENGLISH and own != evidence and _leans_english(identifier, lang, own):
        lang = _decide(identifier, own, hint)
    if lang != ENGLISH and evidence & WORDS_MASK <= _FEW_WORDS:
        lang = _unless_weak(identifier, lang, text, hint)
    if lang in (ENGLISH, UNDECIDED) and not hint and _is_mixed_kannada(identifier, text, evidence):
        return KANNADA
    if lang != ENGLISH or hint or (lead := identifier.english_lead(own >> SCORES_SHIFT)) >= _LEANS_ENGLISH:
        return lang
    # It is English only by default, or by its names. That is harmless, unless it has a foreign look.
    words = _WORDS.findall(lower(text if chunks is None else " ".join(chunks)))
    if any(len(word) > 2 and is_short_for_english(word) for word in words):
        return ENGLISH
    english = sum(map(identifier.could_be_english, words))
    if lead <= _LEANS_FOREIGN:
        return UNDECIDED if english <= max(len(words) // 3, len(words) > 1) else ENGLISH
    return UNDECIDED if not english and _has_foreign_hashtags(identifier, cache, text) else ENGLISH


def _as_a_word(identifier: LanguageIdentifier, letters: str) -> str:
    """Nothing if they spell no English word: they may be several words, or take in an `a` before them."""
    word = letters.replace(" ", "").lower()
    return word if identifier.could_be_english(word) else ""


def _decide(identifier: LanguageIdentifier, evidence: int, hint: str | None) -> str:
    return identifier.decide(evidence >> SCORES_SHIFT, evidence & WORDS_MASK, hint)


def _leans_english(identifier: LanguageIdentifier, lang: str, evidence: int) -> bool:
    """Most foreign posts are settled by the first test, which reads two scores and not all."""
    scores = evidence >> SCORES_SHIFT
    is_behind = lang in _LEAST_SUPPORT and identifier.lead(lang, scores) >= 0
    return not is_behind and identifier.english_lead(scores) >= _LEANS_ENGLISH


def _unless_weak(identifier: LanguageIdentifier, lang: str, text: str, hint: str | None) -> str:
    """Any invented word looks like some language, and a foreign tag would keep the `*` entries off it."""
    usual = _decide(identifier, 0, hint)
    if lang in (usual, TWINS.get(usual), UNDECIDED, PIDGIN) or lang in SCRIPT_LANGUAGES:
        return lang
    words = _all_words(text)
    # A slip in English may be a word of some other language: `glad to hulp`.
    is_outnumbered = lang not in _LEAST_SUPPORT and 2 * sum(map(identifier.could_be_english, words)) > len(
        words
    )
    least = _LEAST_SUPPORT.get(lang, _LEAST_SUPPORT_OF_OTHERS)
    if not is_outnumbered and identifier.support(lang, words) >= least:
        return lang
    return UNDECIDED if usual == ENGLISH else usual


def _is_mixed_kannada(identifier: LanguageIdentifier, text: str, evidence: int) -> bool:
    """Its posts are often English but for a word or two, which may have a capital."""
    return (
        KANNADA in identifier.languages
        and identifier.lead(KANNADA, evidence >> SCORES_SHIFT) >= _KANNADA_IN_REACH
        and identifier.support(KANNADA, _all_words(text)) >= _KANNADA_SUPPORT
    )


def _all_words(text: str) -> list[str]:
    return [lower(clean) for kind, _, _, clean in tokenize(text) if kind in WORD_KINDS]


def _own_chunks(cache: EvidenceCache, text: str) -> list[str] | None:
    """Without names and initialisms, and without the place that an app adds to a check-in. None for all."""
    own = _CHECK_IN.split(text, 1)[0] if "@ " in text or "(" in text else text
    if text.islower() or text.isupper():
        return None if own is text else own.split()
    chunks = own.split()
    first = next((chunk for chunk in chunks if cache[chunk]), "")
    return [chunk for chunk in chunks if not chunk[0].isupper() or (chunk is first and not chunk.isupper())]


def _has_foreign_hashtags(identifier: LanguageIdentifier, cache: EvidenceCache, text: str) -> bool:
    words = [word for tag in _HASHTAG.findall(text) for word in _WORDS_OF_A_TAG.findall(tag)]
    evidence = sum(cache.of_word(lower(word)) for word in words)
    is_far_behind = identifier.english_lead(evidence >> SCORES_SHIFT) <= _FOREIGN_TAGS
    return is_far_behind or _decide(identifier, evidence, None) in SCRIPT_LANGUAGES
