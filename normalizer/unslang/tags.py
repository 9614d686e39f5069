"""Language tags as people write them, and the language that each one stands for."""

import re
from collections.abc import Collection
from functools import lru_cache

from unslang.errors import OptionError

_TAG = re.compile("[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}")

# Retired codes, and the three-letter codes of the languages that are identified in Latin letters.
_OTHER_CODES = {
    "de": "deu ger", "en": "eng", "es": "spa", "fil": "tl tgl", "fr": "fra fre", "he": "iw", "hi": "hin",
    "id": "in ind", "it": "ita", "kn": "kan", "ms": "may msa zsm", "nl": "dut nld", "pl": "pol", "pt": "por",
    "sv": "swe", "te": "tel", "tr": "tur",
}  # fmt: skip
RENAMED = {other: code for code, others in _OTHER_CODES.items() for other in others.split()}


@lru_cache(maxsize=64)
def parse_tag(text: str) -> str:
    """The tag in BCP 47's spelling: `PT_br` is `pt-BR`. Raises `OptionError` if `text` is no tag."""
    if not _TAG.fullmatch(tag := _folded(text)):
        raise OptionError(f"{text[:40]!r} is not a language tag; give one such as en, ms or kn-Latn")
    language, *rest = tag.split("-")
    return "-".join([language, *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def standard_tag(text: str, packs: Collection[str]) -> str:
    """A language as results name it: `EN`, `eng` and `en-US` are `en`, unless a pack has that name."""
    if own := next((name for name in packs if _folded(name) == _folded(text)), None):
        return own
    language, *rest = parse_tag(text).split("-")
    language = language if language in packs else RENAMED.get(language, language)
    # A pack knows its own script.
    has_script = rest and len(rest[0]) == 4 and language not in packs
    return f"{language}-{rest[0]}" if has_script else language


def _folded(tag: str) -> str:
    return tag.strip().lower().replace("_", "-")
