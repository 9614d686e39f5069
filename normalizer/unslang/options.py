"""The choices that change what a post becomes."""

from dataclasses import dataclass
from pathlib import Path

from unslang.errors import OptionError
from unslang_filters import ENTITY_KINDS

MAX_TEXT_LENGTH = 200_000
"""Code points in one post: eight times the longest that any large platform allows."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The defaults fix spelling and touch nothing else."""

    lang: str | None = None
    """Treat every post as this language."""
    languages: tuple[str, ...] = ()
    """Choose only among these languages."""
    packs: tuple[str | Path, ...] = ()
    """Pack folders, each of which adds a language or takes a shipped pack's place."""
    threshold: float | None = None
    """The least confidence at which a word is replaced; each pack has its own default."""
    expand_acronyms: bool = False
    """Spell out `idk`, `btw` and their like."""
    keep_disguises: bool = False
    """Leave styled, look-alike and spaced letters, stray accents, and signs for letters as they are."""
    split_hashtags: bool = False
    """Write a hashtag's words in its place."""
    name_emoji: bool = False
    """Write an emoji's name in its place."""
    replace_surrogates: bool = False
    """Write U+FFFD for a lone surrogate, the half of a cut-off emoji that UTF-8 can't hold."""
    mask: tuple[str, ...] = ()
    """Kinds of entity to replace by a placeholder such as `@user`."""
    strip: tuple[str, ...] = ()
    """Kinds of entity to remove."""
    strip_special: bool = False
    """Remove punctuation and symbols."""
    enchant: tuple[str, ...] = ()
    """Enchant dictionaries (`en_GB`) or word-list files whose words also count as standard."""

    def __post_init__(self) -> None:
        for name in ("languages", "packs", "mask", "strip", "enchant"):
            if isinstance(getattr(self, name), str):
                raise OptionError(f"{name} takes a list or tuple, not one string")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise OptionError(f"threshold must be between 0 and 1, not {self.threshold}")
        for kind in (*self.mask, *self.strip):
            if kind not in ENTITY_KINDS:
                raise OptionError(f"{kind!r} is not a kind of entity; choose from {', '.join(ENTITY_KINDS)}")
        if both := set(self.mask) & set(self.strip):
            raise OptionError(f"{', '.join(sorted(both))} can be masked or stripped, not both")
