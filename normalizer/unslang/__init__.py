"""Normalize social-media posts: text in, text and edits out."""

from unslang.dictionary import ANY_LANGUAGE, Decision, Dictionary
from unslang.edits import Edit, Entity, Result, apply_edits
from unslang.errors import UnslangError
from unslang.explanation import Explanation, ShortForm, Suggestion
from unslang.normalizer import Normalizer
from unslang.options import MAX_TEXT_LENGTH, Options
from unslang.text_settings import load_dictionary, load_normalizer

__all__ = [
    "ANY_LANGUAGE",
    "MAX_TEXT_LENGTH",
    "Decision",
    "Dictionary",
    "Edit",
    "Entity",
    "Explanation",
    "Normalizer",
    "Options",
    "Result",
    "ShortForm",
    "Suggestion",
    "UnslangError",
    "apply_edits",
    "load_dictionary",
    "load_normalizer",
]
