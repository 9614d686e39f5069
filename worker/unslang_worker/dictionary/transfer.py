"""Moves entries between the store and CSV files."""

from unslang import Decision, Dictionary
from unslang.errors import OptionError
from unslang_worker.dictionary.entries import Entry, checked, language_tag
from unslang_worker.files import entries as files

MAX_LINES = 500_000


def imported(data: bytes, name: str, *, lang: str, terms: bool) -> list[Entry]:
    """Every entry of a file. Raises an `OptionError` that names the line at fault."""
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise OptionError(f"{name} has more than {MAX_LINES:,} lines; import it in parts")
    entries = []
    for row in files.parse_entries(data, name, terms=terms, lang=language_tag(lang)):
        try:
            entries.append(checked(Entry(row.lang, row.word, Decision(row.action, row.to))))
        except OptionError as error:
            raise OptionError(f"{name}, line {row.line}: {error}") from None
    return entries


def exported(dictionary: Dictionary) -> bytes:
    """CSV that imports back unchanged, and that a spreadsheet takes for text."""
    return files.format_entries(
        files.Entry(lang, word, decision.action, decision.to)
        for lang, decisions in sorted(dictionary.entries.items())
        for word, decision in sorted(decisions.items())
    ).encode()
