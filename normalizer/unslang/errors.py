"""Errors that a caller can act on. Each message names the cause and what to try."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class UnslangError(Exception):
    """Base class: the command line prints these as one line, without a traceback."""


class OptionError(UnslangError, ValueError):
    """An option, a setting or a dictionary entry has a value that can't be used."""


class PackError(UnslangError):
    """A pack is missing, damaged, or in a format that this release can't read."""


class CorpusError(UnslangError):
    """A training or scoring file is malformed."""


class TextTooLongError(UnslangError, ValueError):
    """A post is longer than `unslang.MAX_TEXT_LENGTH`."""


class BadValueError(UnslangError, ValueError):
    """Some values of a column are no texts, or are too long. `rows` has their positions, from 0."""

    def __init__(self, message: str, rows: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.rows = rows


class MissingExtraError(UnslangError, ImportError):
    """A library that a default install leaves out is needed."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Goes around the imports of an extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f"run `pip install '.[{extra}]'` in the project's folder"
        raise MissingExtraError(f"{feature} is an extra, and {error.name} is missing: {advice}") from None
