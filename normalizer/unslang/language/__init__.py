"""Language identification."""

from unslang.language.identifier import ENGLISH, PIDGIN, TWINS, UNDECIDED, LanguageIdentifier

__all__ = ["ENGLISH", "PIDGIN", "TWINS", "UNDECIDED", "LanguageIdentifier"]
