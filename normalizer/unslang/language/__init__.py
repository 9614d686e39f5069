"""Language identification."""

from unslang.language.identifier import ENGLISH, KANNADA, PIDGIN, TWINS, UNDECIDED, LanguageIdentifier

__all__ = ["ENGLISH", "KANNADA", "PIDGIN", "TWINS", "UNDECIDED", "LanguageIdentifier"]
