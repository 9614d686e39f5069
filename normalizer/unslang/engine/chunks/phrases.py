"""Finds entries that are more than one token: domain terms, and words written apart."""

import html
from collections.abc import Iterable, Mapping
from itertools import filterfalse
from weakref import WeakValueDictionary

from unslang.dictionary import as_written, fold
from unslang.engine.dictionary_view import DictionaryView
from unslang.pack.pack import Pack
from unslang_filters import tokenize

_SLACK = 24
"""Room for the extra spaces and HTML escapes that a post may have within a phrase."""


class Phrases:
    """The phrases that begin with one token."""

    __slots__ = ("__weakref__", "_followers", "_keys", "_reach", "_spellings", "second_tokens")

    def __init__(self, first: str, keys: Mapping[str, str], spellings: Mapping[str, str]) -> None:
        """`keys` has each phrase with its second token. One that is in `spellings` must be written so."""
        self._spellings = spellings
        self.second_tokens = tuple(keys.values())
        self._keys = tuple(sorted(keys, key=len, reverse=True))
        self._followers = tuple({key[len(first) + 1 : len(first) + 3] for key in self._keys})
        self._reach = len(self._keys[0]) + _SLACK

    def match(self, text: str, start: int, first_end: int) -> tuple[str, int] | None:
        """The longest phrase whose first token is at `start`, and where it ends."""
        # Common words begin phrases, and the next two letters nearly always rule them all out.
        following = text[first_end + 1 : first_end + 3]
        if (
            following.isalpha()
            and following.isascii()
            and text[first_end] == " "
            and following.lower() not in self._followers
        ):
            return None
        window = text[start : start + self._reach]
        folded = fold(html.unescape(window))
        if not folded.startswith(self._keys):
            return None
        tokens = tokenize(window)
        # A phrase may end within a run of punctuation, but not within a word or an entity.
        ends = [
            end
            for kind, first, last, _ in tokens
            for end in (range(first + 1, last + 1) if kind == "special" else (last,))
        ]
        spelled = {fold(html.unescape(window[:end])): end for end in ends}
        for key in filter(spelled.__contains__, self._keys):
            if key not in self._spellings or self._spellings[key] == as_written(window[: spelled[key]]):
                return key, start + spelled[key]
        return None


_IN_USE: WeakValueDictionary[str, Phrases] = WeakValueDictionary()
"""Every language has the phrases of `*`, and a dictionary may hold thousands."""
_NO_SPELLINGS: Mapping[str, str] = {}


def phrases_of(pack: Pack | None, decisions: DictionaryView) -> dict[str, Phrases]:
    """The pack's and the operator's, by their first tokens."""
    keys = pack.phrases if pack else []
    decided = dict(decisions.with_marks())
    spellings = {key: written for key in decided.keys() - keys if (written := decided[key].written)}
    return by_first_token([*decided, *keys], spellings)


def by_first_token(keys: Iterable[str], spellings: Mapping[str, str]) -> dict[str, Phrases]:
    """Group the keys that have several tokens. One that is in `spellings` holds in that letter case only."""
    groups: dict[str, dict[str, str]] = {}
    for key in filterfalse(str.isalnum, keys):
        tokens = [token for chunk in key.split(" ", 2)[:2] for token in tokenize(chunk)]
        if len(tokens) > 1:
            groups.setdefault(tokens[0][3], {})[key] = tokens[1][3]
    return {first: _shared(first, group, spellings) for first, group in groups.items()}


def _shared(first: str, group: Mapping[str, str], spellings: Mapping[str, str]) -> Phrases:
    own = {key: spellings[key] for key in group if key in spellings}
    name = "\n".join([*group, "", *own.values()])
    return _IN_USE.get(name) or _IN_USE.setdefault(name, Phrases(first, group, own or _NO_SPELLINGS))
