"""The three filter layers, which decide what is not a word to fix. They know no particular language."""

from unslang_filters.tokenizer import tokenize
from unslang_filters.tokens import ENTITY_KINDS, WORD_KINDS, Token
from unslang_filters.vocabulary import Enchant, Vocabulary, VocabularyError

__all__ = ["ENTITY_KINDS", "WORD_KINDS", "Enchant", "Token", "Vocabulary", "VocabularyError", "tokenize"]
