"""Step 2: names each post's language."""

from unslang.engine.chunks.evidence import SCORES_SHIFT, WORDS_MASK, EvidenceCache
from unslang.language import ENGLISH, LanguageIdentifier
from unslang.language.scripts import SCRIPT_LANGUAGES


def identify(
    identifier: LanguageIdentifier, cache: EvidenceCache, text: str, evidence: int, hint: str | None
) -> str:
    words = evidence & WORDS_MASK
    lang = identifier.decide(evidence >> SCORES_SHIFT, words, hint)
    if lang == ENGLISH or lang in SCRIPT_LANGUAGES or text.islower():
        return lang
    # Names are foreign in any post, so English gets a second look without capitalized words.
    rest = evidence - sum([cache[chunk] for chunk in text.split() if chunk[0].isupper()])
    left = rest & WORDS_MASK
    is_english = left < words <= 2 * left and identifier.decide(rest >> SCORES_SHIFT, left, lang) == ENGLISH
    return ENGLISH if is_english else lang
