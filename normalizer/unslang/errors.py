"""Errors that a caller can act on. Each message names the cause and what to try."""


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
