"""What a pack is built from."""

import tomllib
from pathlib import Path

import msgspec
from msgspec import Struct

from unslang.errors import CorpusError
from unslang.pack.manifest import Conventions, Pattern

_FILE_FIELDS = (
    "corpus",
    "held_out",
    "word_pairs",
    "mined_pairs",
    "study_pairs",
    "labels",
    "text",
    "prose",
    "edited",
    "corrections",
    "misspellings",
    "rare_words",
    "names",
    "vocabulary",
    "never_write",
)


class Recipe(Struct, kw_only=True, forbid_unknown_fields=True):
    lang: str
    corpus: list[str] = []
    """Labelled posts: `.norm` files and sentence pairs."""
    held_out: list[str] = []
    """Those files of `corpus` of which a fifth is kept for scoring."""
    labels_decide: bool = False
    """Whether the labelled list overrules the corpus, as it must where corpora follow different policies."""
    finds_initialisms: bool = False
    """Whether a short form that posts often write in capitals is mended only among other short forms."""
    heeds_disputes: bool = False
    """The same for one that the corpus always leaves, or that edited text has as a word."""
    word_pairs: list[str] = []
    mined_pairs: list[str] = []
    """Word pairs of which only the spelling fixes are wanted, not the translations and synonyms."""
    study_pairs: list[str] = []
    """Word pairs that only teach the character-edit model: none of them becomes an entry."""
    labels: list[str] = []
    text: list[str] = []
    """Raw posts, one a line, for counts and the context model."""
    prose: list[str] = []
    """Other text that nobody edited, such as reviews."""
    edited: list[str] = []
    """Text that needs no edit."""
    context: bool = True
    """Whether to learn a context model, if there is enough text."""
    corrections: list[str] = []
    """Sentence pairs in which typing errors are mended, and short forms may not be."""
    misspellings: list[str] = []
    """Word pairs that become examples for the ranker, and no entries."""
    rare_words: list[str] = []
    """Lists too large to trust as standard. The ranker learns how much it means to be in one."""
    names: list[str] = []
    vocabulary: list[str] = []
    enchant: list[str] = []
    rarest_candidate: float = 0
    """On the Zipf scale. A language with many forms of each word needs no index of the rarest."""
    regional: list[str] = []
    """Enchant dictionaries of other regions, whose spellings are never changed."""
    derivations: list[Pattern] = []
    """Ways to take an affix off: a word is standard if up to three of them lead to a standard word."""
    borrows: str | None = None
    """A shipped pack whose common words and short forms also hold in this language."""
    borrows_short_forms: bool = True
    sibling: "str | Recipe | None" = None
    """The recipe of a language that is often taken for this one, and whose words are never respelled."""
    never_write: list[str] = []
    conventions: Conventions = Conventions()
    threshold: float = 0.5


def read_recipe(path: Path, data: Path) -> Recipe:
    """In a recipe, `./name` is beside the recipe, and any other relative path is under `data`."""
    recipe = _read_alone(path, data)
    if isinstance(recipe.sibling, str):
        recipe.sibling = _read_alone(path.parent / recipe.sibling, data)
    return recipe


def _read_alone(path: Path, data: Path) -> Recipe:
    try:
        recipe = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), Recipe)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, msgspec.ValidationError) as error:
        raise CorpusError(f"{path} is not a recipe: {error}") from None
    for field in _FILE_FIELDS:
        names = getattr(recipe, field)
        setattr(
            recipe, field, [str((path.parent if name.startswith("./") else data) / name) for name in names]
        )
    return recipe
