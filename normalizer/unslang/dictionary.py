"""The operator's own decisions, which take precedence over every pack."""

import html
import unicodedata
import warnings
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Literal, Self

from msgspec import Struct

from unslang.casing import lower
from unslang.errors import OptionError
from unslang.tags import standard_tag
from unslang_filters import WORD_KINDS, tokenize

Action = Literal["replace", "fallback", "word", "name", "ignore", "term"]

ANY_LANGUAGE = "*"
"""In place of a language tag: the entry holds wherever a pack does, and in posts tagged `und`."""

_NEVER_WORDS = {
    "mention": "a mention", "hashtag": "a hashtag", "url": "a link", "email": "an address",
    "cashtag": "a cashtag", "emoji": "an emoji", "emoticon": "an emoticon", "date": "a date",
    "special": "a mark", "fragment": "a word that was cut off",
}  # fmt: skip


class Decision(Struct, frozen=True, gc=False, omit_defaults=True):
    """What to do with a word or phrase.

    `replace` writes `to` in its place, and `fallback` only where it would otherwise be listed in
    `unknown`. The others leave it alone and keep it out of `unknown`: `word` counts it as standard,
    `name` and `term` report it as an entity of that kind, and `ignore` still counts it as out of vocabulary.
    """

    action: Action
    to: str | None = None
    written: str | None = None
    """The word in the one letter case that this holds for. Any other is left to the pack."""

    @property
    def is_narrow(self) -> bool:
        """Whether it holds for only some uses of its word."""
        return self.action == "fallback" or self.written is not None


def fold(phrase: str) -> str:
    """The key of a word or phrase: lower case, straight apostrophes, single spaces."""
    return " ".join(lower(phrase).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def as_written(phrase: str) -> str:
    """A post's word or phrase as `Decision.written` has it: like `fold`, but in its own letter case."""
    plain = unicodedata.normalize("NFC", html.unescape(phrase))
    return " ".join(plain.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def never_applies(word: str, decision: Decision) -> str | None:
    """Why an entry can have no effect, whatever the pack; None if it can have one."""
    if word.isalpha():
        return None
    kinds = [token[0] for token in tokenize(decision.written or word)]
    if len(kinds) == 1 and kinds[0] in _NEVER_WORDS:
        return f"{_NEVER_WORDS[kinds[0]]} is never looked up"
    # What has signs among its letters, or is set apart letter by letter, may be a word in disguise.
    is_phrase = " " in word and max(map(len, word.split())) > 1
    is_code = not any(map(str.isalpha, word)) or (word.isalnum() and WORD_KINDS.isdisjoint(kinds))
    if decision.action == "fallback" and (is_phrase or is_code):
        return "a fallback needs an unknown word, which a phrase, a number or a code never is"
    return None


def entry_language(tag: str, packs: Collection[str]) -> str:
    """The language in which an entry with this tag holds, or `ANY_LANGUAGE`."""
    with suppress(OptionError):  # `*` stays as it is, and so does a damaged tag, which no post has.
        tag = standard_tag(tag, packs)
    return ANY_LANGUAGE if tag == "all" else tag


class Dictionary(Struct, frozen=True):
    """An immutable snapshot of decisions, by language and then by `fold`ed word or phrase."""

    entries: Mapping[str, Mapping[str, Decision]] = {}
    version: int = 0
    files: tuple[str, ...] = ()
    """The name and a digest of each file that it was read from."""

    @classmethod
    def of(
        cls, short_forms: Mapping[str, str] | None = None, terms: tuple[str, ...] | list[str] = ()
    ) -> Self:
        """A dictionary for every language, from replacements and from terms that must never change."""
        decisions = {fold(word): Decision("replace", to) for word, to in (short_forms or {}).items()}
        decisions.update((fold(term), Decision("term")) for term in terms)
        for word, decision in decisions.items():
            if reason := never_applies(word, decision):
                warnings.warn(f"{word!r} has no effect: {reason}", stacklevel=2)
        return cls({ANY_LANGUAGE: decisions})

    def for_packs(self, packs: tuple[str, ...]) -> Self:
        """The same decisions under the tags that posts get where these are the packs' languages.

        Those for `en-US` or `eng` join those for `en`, which hold where they differ; `all` is `*`.
        """
        entries: dict[str, Mapping[str, Decision]] = {}
        languages = {tag: entry_language(tag, packs) for tag in self.entries}
        for tag in sorted(languages, key=lambda tag: (tag == languages[tag], tag)):
            earlier = entries.get(languages[tag])
            entries[languages[tag]] = {**earlier, **self.entries[tag]} if earlier else self.entries[tag]
        return type(self)(entries, self.version, self.files)
