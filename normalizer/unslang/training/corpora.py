"""Reads the files that a pack learns from or is scored on. A fault names its file and line."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast, get_args

from unslang.dictionary import fold
from unslang.errors import CorpusError
from unslang.pack.lexicon import Form, Label
from unslang.training.alignment import align

LabelledPost = list[tuple[str, str | None]]
"""Tokens, each with its normal form: empty if merged into the token before, None if not known."""


def raw_text(post: LabelledPost) -> str:
    return " ".join(raw for raw, _ in post)


def lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CorpusError(f"{path} can't be unpacked: {error}") from None
    for number, line in enumerate(content.splitlines(), 1):
        try:
            yield number, line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise CorpusError(f"{path}, line {number}: not UTF-8; save the file as UTF-8 text") from None


def _blocks(path: Path) -> Iterator[list[tuple[int, str]]]:
    block = []
    for number, line in lines(path):
        if line.strip():
            block.append((number, line))
        elif block:
            yield block
            block = []
    if block:
        yield block


def _two_columns(path: Path, number: int, line: str, expected: str) -> tuple[str, str]:
    columns = line.split("\t")
    if len(columns) != 2 or not columns[0].strip():
        raise CorpusError(
            f"{path}, line {number}: expected {expected}, with one tab between; found {line[:60]!r}"
        )
    return columns[0].strip(), columns[1].strip()


def read_norm(path: Path) -> list[LabelledPost]:
    """A token a line, `raw<TAB>normalized`, and a blank line after each post."""
    return [
        [_two_columns(path, *line, "a token and its normal form") for line in block]
        for block in _blocks(path)
    ]


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """A text and its rewriting on each line: sentences, or single words."""
    return [
        _two_columns(path, number, line, "a text and its rewriting")
        for number, line in lines(path)
        if line.strip()
    ]


def read_corpus(path: Path, *, hold_out: bool = False) -> list[LabelledPost]:
    """A `.norm` file, or sentence pairs, which are aligned."""
    if path.suffix == ".norm":
        posts = [post for post in read_norm(path) if not (hold_out and is_held_out(raw_text(post)))]
    else:
        posts = [align(raw, to) for raw, to in read_pairs(path) if not (hold_out and is_held_out(raw))]
    if not posts:
        raise CorpusError(f"{path} is empty")
    return posts


def read_names(path: Path) -> list[LabelledPost]:
    """A CoNLL file of tokens and entity tags. All it tells is that names stay as they are."""
    posts: list[LabelledPost] = []
    for block in _blocks(path):
        rows = [line.split("\t") for _, line in block]
        posts.append(
            [
                (row[0].strip(), None if row[-1].strip() == "O" else row[0].strip())
                for row in rows
                if row[0].strip()
            ]
        )
    return posts


def read_labels(path: Path) -> dict[str, Form]:
    """`word<TAB>label`, then for `fix`, `maybe` and `acronym` a tab and replacements, separated by `|`."""
    forms = {}
    for number, line in lines(path):
        if not line.strip() or line.startswith("#"):
            continue
        word, label, readings = [*line.split("\t"), "", ""][:3]
        if not label or label not in get_args(Label):
            raise CorpusError(
                f"{path}, line {number}: {label!r} is not one of {', '.join(get_args(Label)[1:])}"
            )
        if label in ("fix", "maybe") and not readings:
            raise CorpusError(f"{path}, line {number}: {word!r} is labelled {label} but has no replacement")
        forms[fold(word)] = Form(cast(Label, label), tuple(filter(None, map(fold, readings.split("|")))))
    return forms


def read_all_labels(paths: Iterable[Path]) -> dict[str, Form]:
    """A later list overrules an earlier one."""
    return {word: form for path in paths for word, form in read_labels(path).items()}


def is_held_out(text: str) -> bool:
    """Whether a post is in the fifth, picked by checksum, that is kept for scoring."""
    return zlib.crc32(text.encode()) % 5 == 0


def read_words(path: Path) -> set[str]:
    """A word list, or a Wordnet table, whose lemmas are in its last column."""
    entries = (line.split("\t") for _, line in lines(path) if not line.startswith("#"))
    return {
        word for row in entries if len(row) < 3 or row[1].endswith("lemma") for word in fold(row[-1]).split()
    }
