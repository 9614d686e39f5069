"""Moves entries between the store and CSV files."""

from unslang_worker.files.entries import parse_import as imported
from unslang_worker.files.entries import to_csv as exported

__all__ = ["exported", "imported"]
