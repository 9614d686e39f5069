"""Entries of the operator's dictionary, and snapshots made of them."""

import re
from collections.abc import Iterable
from typing import get_args

from msgspec import Struct

from unslang.amended import amend
from unslang.dictionary import ANY_LANGUAGE, Action, Decision, Dictionary, as_written, fold
from unslang.errors import OptionError
from unslang.tags import parse_tag

ACTIONS = get_args(Action)
REPLACING = ("replace", "fallback")
"""The actions that take a replacement."""
MAX_WORD_LENGTH = 200
MAX_REPLACEMENT_LENGTH = 500

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Entry(Struct, frozen=True, gc=False):
    """The decision on a word or phrase; `None` takes an earlier one away."""

    lang: str
    word: str
    decision: Decision | None


class Revision(Entry, frozen=True, gc=False):
    """An entry as it stands, with who made it so and when. Removals are kept, so that they spread too."""

    author: str
    time: float
    version: int = 0


def language_tag(lang: str) -> str:
    """An entry's language as it is stored. It keeps its region, since some worker may have a pack for it."""
    return lang if lang == ANY_LANGUAGE else parse_tag(lang)


def checked(entry: Entry) -> Entry:
    """`entry` as it is used and stored. Raises `OptionError` for one that could not work."""
    word, decision = fold(entry.word), entry.decision
    _check_text("word", word, MAX_WORD_LENGTH)
    if decision:
        action, to = decision.action, " ".join((decision.to or "").split())
        if action not in ACTIONS:
            raise OptionError(f"{action!r} is not an action; choose from {', '.join(ACTIONS)}")
        if action in REPLACING:
            _check_text(f"replacement for {word!r}", to, MAX_REPLACEMENT_LENGTH)
        elif to:
            raise OptionError(f"the action {action} takes no replacement, but {word!r} has one")
        written = decision.written and as_written(decision.written)
        if written and fold(written) != word:
            raise OptionError(f"{written!r} is not {word!r} in another letter case")
        decision = Decision(action, to or None, written or None)
    return Entry(language_tag(entry.lang), word, decision)


def new_entry(
    lang: str, word: str, action: Action | None, to: str | None = None, match_case: bool = False
) -> Entry:
    """A `checked` entry as people give it. With `match_case` it holds only for `word` as it is written."""
    return checked(Entry(lang, word, action and Decision(action, to, word if match_case else None)))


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


def updated(dictionary: Dictionary, entries: Iterable[Entry], version: int) -> Dictionary:
    """A new snapshot, in which a later entry overrules an earlier one.

    It shares what stays as it was: a language in which nothing changes is the same object.
    """
    changed: dict[str, dict[str, Decision | None]] = {lang: {} for lang in dictionary.entries}
    for entry in entries:
        changes, decision = changed.setdefault(entry.lang, {}), entry.decision
        if dictionary.entries.get(entry.lang, {}).get(entry.word) == decision:
            changes.pop(entry.word, None)
        else:
            changes[entry.word] = decision
    languages = {lang: amend(dictionary.entries.get(lang, {}), changes) for lang, changes in changed.items()}
    return Dictionary(languages, version, dictionary.files)


def decision_for(dictionary: Dictionary, lang: str, word: str) -> Decision | None:
    """The decision that holds for a folded word in `lang`."""
    entries = dictionary.entries
    return entries.get(lang, {}).get(word) or entries.get(ANY_LANGUAGE, {}).get(word)


def describe(decision: Decision | None) -> str:
    if decision is None:
        return "no entry"
    text = f"replace with {decision.to!r}" if decision.to else decision.action
    text += " where unknown" * (decision.action == "fallback")
    return f"{text}, if written {decision.written!r}" if decision.written else text
