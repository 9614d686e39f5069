"""The language identifier's stored model, and the features that training and serving share."""

import re
from operator import itemgetter
from pathlib import Path

import msgspec

from unslang.errors import PackError

FORMAT = 2
SHIPPED = Path(__file__).parents[1] / "packs" / "langid" / "model.msgpack"
POINTS_PER_NAT = 2
"""Scores are log-probabilities, in whole points."""
AFFIX_TABLES = 6


class Table(msgspec.Struct, frozen=True):
    keys: str
    """One on each line."""
    rows: bytes
    """For each key, its row of `Model.scores`, as a little-endian 16-bit number."""


class Words(msgspec.Struct, frozen=True):
    """Like a `Table`, but for so many that a dict of them would be a tenth of a worker's memory."""

    keys: bytes
    """As `tries.Keys` stores them."""
    rows: bytes
    """By id."""


class Model(msgspec.Struct, frozen=True):
    format: int
    languages: tuple[str, ...]
    """English first, Pidgin second, and `und`, which stands for all other languages, last."""
    head_starts: tuple[int, ...]
    """Each language's points before any word is read."""
    scores: bytes
    """Rows of one byte for each language. Only the differences within a row matter."""
    words: Words
    affixes: tuple[Table, ...]
    """One table for each result of `affixes_of`."""

    def write(self, path: Path) -> None:
        path.write_bytes(msgspec.msgpack.encode(self))


def read_model(path: Path) -> Model:
    try:
        encoded = path.read_bytes()
        if (found := msgspec.msgpack.decode(encoded, type=dict).get("format")) != FORMAT:
            raise PackError(f"{path} has format {found}, and this release reads {FORMAT}; upgrade unslang")
        return msgspec.msgpack.decode(encoded, type=Model)
    except (OSError, msgspec.DecodeError) as error:
        raise PackError(f"can't read the language model {path} ({error}); reinstall unslang") from error


def affixes_of(word: str) -> tuple[str, ...]:
    """What a new word is judged by: a fixed number of pieces, so that a long name has no more say."""
    return word[:3], word[2:5], word[-5:-2], word[-3:], word[-2:], "" if word.isascii() else max(word)


is_decorated = re.compile(r"[-'0-9]|(.)\1").search
_stem = re.compile(r"[^-'0-9]{3,}").match
_stretched = re.compile(r"(.)\1\1+")
_doubled = re.compile(r"(.)\1")


def without_doubles(word: str) -> str:
    return _doubled.sub(itemgetter(1), word)


def plainer_forms(word: str) -> tuple[str, str]:
    """Forms that are likelier to be listed: `hari` for `hari2`, and `col` or `cool` for `coool`."""
    if stem := _stem(word):
        word = stem[0]
    if not _stretched.search(word):
        return word, word
    return _stretched.sub(r"\1", word), _stretched.sub(r"\1\1", word)
