"""The language identifier's stored model, and the features that training and serving share."""

import re
import zlib
from pathlib import Path

import msgspec

from unslang.errors import PackError

FORMAT = 1
SHIPPED = Path(__file__).parent / "packs" / "langid" / "model.msgpack.zlib"
POINTS_PER_NAT = 2
"""Scores are log-probabilities, in whole points."""
AFFIX_TABLES = 6


class Table(msgspec.Struct, frozen=True):
    keys: str
    """One on each line."""
    rows: bytes
    """For each key, its row of `Model.scores`, as a little-endian 16-bit number."""


class _Header(msgspec.Struct, frozen=True):
    format: int


class Model(_Header, frozen=True):
    languages: tuple[str, ...]
    """English first, and `und`, which stands for all other languages, last."""
    scores: bytes
    """Rows of one byte for each language. Only the differences within a row matter."""
    words: Table
    affixes: tuple[Table, ...]
    """One table for each result of `affixes_of`."""

    def write(self, path: Path) -> None:
        path.write_bytes(zlib.compress(msgspec.msgpack.encode(self), 9))


def read_model(path: Path) -> Model:
    try:
        encoded = zlib.decompress(path.read_bytes())
        if (found := msgspec.msgpack.decode(encoded, type=_Header).format) != FORMAT:
            raise PackError(f"{path} has format {found}, and this release reads {FORMAT}; upgrade unslang")
        return msgspec.msgpack.decode(encoded, type=Model)
    except (OSError, zlib.error, msgspec.DecodeError) as error:
        raise PackError(f"can't read the language model {path} ({error}); reinstall unslang") from error


def affixes_of(word: str) -> tuple[str, str, str, str, str, str]:
    """What a new word is judged by: a fixed number of pieces, so that a long name weighs no more than a word."""
    return word[:3], word[2:5], word[-5:-2], word[-3:], word[-2:], "" if word.isascii() else max(word)


_stretched = re.compile(r"(.)\1\1+")
_stem = re.compile(r"[^-'0-9]{3,}").match


def plainer(word: str) -> str:
    """A form that is likelier to be listed: `so` for `sooo`, `hari` for `hari2` and `hari-hari`."""
    if not word.isalpha() and (stem := _stem(word)):
        word = stem[0]
    return _stretched.sub(r"\1", word) if _stretched.search(word) else word
