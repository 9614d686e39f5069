"""A language's decisions, kept in little memory, and amended and compared without reading them all.

Each word belongs, by its checksum, to one of a few thousand buckets. A bucket is one string of bytes, so
100,000 decisions take 4 MB where a dict of them takes 22. A change makes only its own bucket anew.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, compress
from operator import ne
from typing import Any
from zlib import crc32

from unslang.dictionary import Decision

Decisions = Mapping[str, Decision]
Changes = Mapping[str, Decision | None]
"""None removes a word."""

_MOST_IN_A_DICT = 10_000
"""A dict is quicker to look into, and up to this size also quick to copy."""
_BUCKETS = 8192
# UTF-8 never has these bytes, so no text can be taken for them.
_WORD, _DECISION, _FIELD, _NONE = b"\xff", b"\xfe", b"\xfd", b"\xfc"
_WORDS = re.compile(b"\xff([^\xfe]*)")
_HALF_EMOJI = "surrogatepass"


class CompactDecisions(Decisions):
    """Immutable. `amend` makes them."""

    def __init__(self, buckets: list[bytes], size: int) -> None:
        self.buckets, self._size = buckets, size

    def __contains__(self, word: Any) -> bool:
        key = word.encode("utf-8", _HALF_EMOJI)
        return self.buckets[crc32(key) % _BUCKETS].find(_WORD + key + _DECISION) >= 0

    def __getitem__(self, word: str) -> Decision:
        key = word.encode("utf-8", _HALF_EMOJI)
        _, found, rest = self.buckets[crc32(key) % _BUCKETS].partition(_WORD + key + _DECISION)
        if not found:
            raise KeyError(word)
        fields: Any = [
            None if each == _NONE else _text(each) for each in rest.partition(_WORD)[0].split(_FIELD)
        ]
        return Decision(*fields)

    def __iter__(self) -> Iterator[str]:
        return map(_text, chain.from_iterable(map(_WORDS.findall, self.buckets)))

    def __len__(self) -> int:
        return self._size

    def amended(self, changes: Changes) -> "CompactDecisions":
        buckets, size, words = self.buckets.copy(), self._size, defaultdict(list)
        for word in changes:
            words[crc32(_bytes(word)) % _BUCKETS].append(word)
        for number, own in words.items():
            entries = _unpack(buckets[number])
            size -= len(entries)
            for word in own:
                if decision := changes[word]:
                    fields = (decision.action, decision.to, decision.written)
                    entries[_bytes(word)] = _FIELD.join([_NONE if f is None else _bytes(f) for f in fields])
                else:
                    entries.pop(_bytes(word), None)
            size += len(entries)
            buckets[number] = b"".join([_WORD + key + _DECISION + value for key, value in entries.items()])
        return CompactDecisions(buckets, size)


def amend(decisions: Decisions, changes: Changes) -> Decisions:
    """`decisions` with `changes`. Without any, it is the same object."""
    if not changes:
        return decisions
    if isinstance(decisions, CompactDecisions):
        return decisions.amended(changes)
    if len(decisions) + len(changes) > _MOST_IN_A_DICT:
        return CompactDecisions([b""] * _BUCKETS, 0).amended(
            {**decisions, **changes} if decisions else changes
        )
    return {word: decision for word, decision in {**decisions, **changes}.items() if decision}


def changed_keys(before: Decisions, after: Decisions) -> set[str]:
    """The words that only one of the two has, or on which they differ."""
    if before is after:
        return set()
    if isinstance(before, CompactDecisions) and isinstance(after, CompactDecisions):
        old, new = before.buckets, after.buckets
        differing = compress(range(_BUCKETS), map(ne, old, new))
        return {_text(key) for n in differing for key, _ in _unpack(old[n]).items() ^ _unpack(new[n]).items()}
    return {word for word, _ in before.items() ^ after.items()}


def _unpack(bucket: bytes) -> dict[bytes, bytes]:
    return dict(entry.partition(_DECISION)[::2] for entry in bucket.split(_WORD)[1:])


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", _HALF_EMOJI)


def _text(encoded: bytes) -> str:
    return encoded.decode("utf-8", _HALF_EMOJI)
