"""Latin letters to Kannada and Telugu script, learned from pairs."""

from unslang.transliteration.scripts import LANGUAGES
from unslang.transliteration.transliterator import MAX_SPELLINGS, Spelling, Transliterator, Word

__all__ = ["LANGUAGES", "MAX_SPELLINGS", "Spelling", "Transliterator", "Word"]
