"""Entries of the operator's dictionary, and snapshots made of them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from unslang import ANY_LANGUAGE, Decision, Dictionary
from unslang.dictionary import fold
from unslang.errors import OptionError

MAX_WORD_LENGTH = 200
MAX_REPLACEMENT_LENGTH = 500

_LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,3}")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Entry(Struct, frozen=True, gc=False):
    """The decision on a word or phrase; `None` takes an earlier one away."""

    lang: str
    word: str
    decision: Decision | None


class Revision(Struct, frozen=True, gc=False):
    """An entry as it stands, with who made it so and when. Removals are kept, so that they spread too."""

    lang: str
    word: str
    decision: Decision | None
    author: str
    time: float
    version: int = 0


@lru_cache(maxsize=64)
def language_tag(lang: str) -> str:
    """`lang` in BCP 47's letter case. Raises `OptionError` if it is no tag."""
    if lang != ANY_LANGUAGE and not _LANGUAGE.fullmatch(lang):
        raise OptionError(f"{lang[:40]!r} is not a language tag such as en, or * for every language")
    first, *rest = lang.split("-")
    return "-".join([first.lower(), *(part.title() if len(part) == 4 else part.upper() for part in rest)])


def checked(entry: Entry) -> Entry:
    """`entry` as it is stored. Raises `OptionError` for one that could not work."""
    word, decision = fold(entry.word), entry.decision
    _check_text("word", word, MAX_WORD_LENGTH)
    if decision and decision.action == "replace":
        to = " ".join((decision.to or "").split())
        _check_text(f"replacement for {word!r}", to, MAX_REPLACEMENT_LENGTH)
        decision = Decision("replace", to)
    elif decision and decision.to:
        raise OptionError(f"the action {decision.action} takes no replacement")
    elif decision:
        decision = Decision(decision.action)
    return Entry(language_tag(entry.lang), word, decision)


def checked_author(author: str) -> str:
    _check_text("author's name", author.strip(), MAX_WORD_LENGTH)
    return author.strip()


def _check_text(name: str, text: str, limit: int) -> None:
    if not text:
        raise OptionError(f"the {name} is empty")
    if len(text) > limit:
        raise OptionError(f"the {name} is longer than {limit} characters")
    if _UNPRINTABLE.search(text):
        raise OptionError(f"the {name} holds a control character or half an emoji")


def updated(dictionary: Dictionary, revisions: Iterable[Revision], version: int) -> Dictionary:
    """A new snapshot, which shares the languages that `revisions` leave alone."""
    changed: dict[str, dict[str, Decision]] = {}
    for revision in revisions:
        decisions = changed.get(revision.lang)
        if decisions is None:
            decisions = changed[revision.lang] = dict(dictionary.entries.get(revision.lang, {}))
        if revision.decision:
            decisions[revision.word] = revision.decision
        else:
            decisions.pop(revision.word, None)
    return Dictionary({**dictionary.entries, **changed}, version)


def decision_for(dictionary: Dictionary, lang: str, word: str) -> Decision | None:
    """The decision that holds for a folded word in `lang`."""
    entries = dictionary.entries
    return entries.get(lang, {}).get(word) or entries.get(ANY_LANGUAGE, {}).get(word)


def describe(decision: Decision | None) -> str:
    if decision is None:
        return "no entry"
    return f"replace with {decision.to!r}" if decision.action == "replace" else decision.action
