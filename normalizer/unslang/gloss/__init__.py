"""Word-by-word translation of English posts into Kannada and Telugu. It does not reorder or inflect."""

from unslang.gloss.glosser import Gloss, Glosser, Piece

__all__ = ["Gloss", "Glosser", "Piece"]
