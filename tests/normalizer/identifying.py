from unslang.dictionary import fold
from unslang_filters import tokenize


def identify(identifier, text, hint=None):
    """What a `LanguageIdentifier` makes of a text on its own, with no normalizer around it."""
    words = [fold(clean) for kind, _, _, clean in tokenize(text) if kind in ("word", "script")]
    return identifier.decide(sum(map(identifier.evidence, words)), len(words), hint)
