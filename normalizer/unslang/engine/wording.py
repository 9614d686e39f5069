"""Writes a hashtag's words and an emoji's name into the text, for models that read only words."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from unslang import rules
from unslang.edits import Edit
from unslang.engine.drafts import Draft
from unslang_filters import tokenize

_SHORT_CODE = re.compile(r"(?:<a?)?:(\w+):")
_OPENERS = "([\"“‘'"


def in_words(draft: Draft, kinds: Container[str], *, marks_stay: bool) -> Iterator[Edit]:
    """Each gets a space on a side where it would run into other text."""
    text, last_end = draft.text, -1
    for entity in draft.entities:
        if entity.kind not in kinds:
            continue
        start, end = entity.start, entity.end
        to = " ".join(entity.words) if entity.words is not None else _name(text[start:end], draft.lang)
        if not to or not draft.manifest.conventions.allows(to.lower()):
            continue
        before = text[start - 1] if start else " "
        is_a_mark = marks_stay and not before.isspace() and before not in _OPENERS
        if start == last_end or before.isalnum() or is_a_mark:
            to = " " + to
        if text[end : end + 1].isalnum() or text.startswith(("@", "$"), end):
            to += " "
        last_end = end
        yield Edit(start, end, to, rules.HASHTAG if entity.kind == "hashtag" else rules.EMOJI, 1.0)


@lru_cache(maxsize=4096)
def _name(written: str, lang: str) -> str:
    """Unicode's short name, in the post's language if there is one, and otherwise in English."""
    import emoji  # Deferred: its tables take 60 ms to load.

    clean = "".join(token[3] for token in tokenize(written))
    if code := _SHORT_CODE.match(clean):
        return code[1].replace("_", " ").strip()
    # A flag that no country has keeps its letters, and so gets no name.
    named = emoji.demojize(clean, (" ", " "), lang if lang in emoji.LANGUAGES else "en")
    return "" if named == clean else " ".join(re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", named))
