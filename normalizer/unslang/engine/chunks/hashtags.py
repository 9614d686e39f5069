"""Splits a hashtag into its words."""

import re
from collections.abc import Iterator
from string import ascii_uppercase

from unslang.engine.chunks.cache import ENTRY_SIZE, Cache
from unslang.engine.chunks.plans import NoteEntity, Plan
from unslang.engine.splitting import split_run
from unslang.pack.lexicon import ZIPF_STEPS
from unslang.pack.pack import Pack

_ASCII_PARTS = re.compile("[A-Z]{2,}+[a-z]++|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_PARTS = r"\p{Lu}+(?!\p{Ll})\p{M}*|\p{Lu}?[^\p{Lu}\d_]+|\d+"


class Hashtags(Cache[Plan]):
    """The plan of each hashtag, for a caller who knows that it is a whole chunk and begins no phrase."""

    def __init__(self, pack: Pack | None) -> None:
        super().__init__()
        self._pack = pack

    def __missing__(self, tag: str) -> Plan:
        plan = self[tag] = Plan((NoteEntity(0, len(tag), "hashtag", hashtag_words(tag[1:], self._pack)),))
        self.size += 2 * (ENTRY_SIZE + len(tag))
        return plan


def hashtag_words(tag: str, pack: Pack | None) -> tuple[str, ...]:
    """`NotHappy` gives `Not`, `Happy`; `nothappy` gives `not`, `happy`. The words keep their case."""
    if not tag.isascii():
        import regex  # Deferred: most runs start sooner without.

        return tuple(regex.findall(_PARTS, tag))
    if pack and tag.isalpha() and (tag.islower() or tag.istitle() or tag.isupper()):
        return split_run(tag, pack)
    parts = _ASCII_PARTS.findall(tag)
    if pack and (tag.islower() or tag.isupper()):
        return tuple([word for part in parts for word in split_run(part, pack)])
    # The author's capitals mark the words.
    return tuple([word for part in parts for word in _after_initials(part, pack)])


def _after_initials(part: str, pack: Pack | None) -> Iterator[str]:
    """The last capital begins a word in `NBAFinals`, but not in `UKweather` or `CEOs`."""
    capitals = len(part) - len(part.lstrip(ascii_uppercase))
    if not 1 < capitals < len(part):
        yield part
        return
    late, early = (part[:capitals], part[capitals:]), (part[: capitals - 1], part[capitals - 1 :])
    if late[1] == "s":
        is_a_word = capitals > 3 and early[1] in ("Is", "Us", "As") and not _frequency(late[0], pack)
        yield from early if is_a_word else (part,)
    elif len(late[1]) > 1 and _likelihood(late, pack) > _likelihood(early, pack):
        yield late[0]
        yield from split_run(late[1], pack) if pack else late[1:]
    else:
        yield from early


def _frequency(word: str, pack: Pack | None) -> int:
    return pack.table.frequency[pack.table.row(word.lower())] if pack else 0


def _likelihood(cut: tuple[str, str], pack: Pack | None) -> int:
    """The word counts for more than the initials, which may be any."""
    initials, rest = cut
    words = split_run(rest, pack) if pack else (rest,)
    rarest = min(_frequency(word, pack) for word in words) // len(words)
    return _frequency(initials, pack) + 2 * rarest + ZIPF_STEPS * rest[0].isupper()
