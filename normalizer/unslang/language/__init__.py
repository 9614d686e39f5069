"""Language identification."""

from unslang.language.identifier import ENGLISH, UNDECIDED, LanguageIdentifier

__all__ = ["ENGLISH", "UNDECIDED", "LanguageIdentifier"]
