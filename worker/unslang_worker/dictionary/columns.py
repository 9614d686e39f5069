"""A decision as the store's two columns hold it, and SQL that looks into them.

A narrow decision (a fallback, or one that matches case) has no action, and is JSON in place of the
replacement. Release 0.1 would apply it to every use of its word; stored so, it finds no entry.
"""

import sys
from typing import Any, cast

import msgspec

from unslang import Decision
from unslang.dictionary import Action

ACTION = "coalesce(action, json_extract(replacement, '$.action'))"
WRITTEN = "iif(action IS NULL, json_extract(replacement, '$.written'), NULL)"


def to_columns(decision: Decision | None) -> tuple[str | None, str | None]:
    if decision and decision.is_narrow:
        return None, msgspec.json.encode(decision).decode()
    return (decision.action, decision.to) if decision else (None, None)


def from_columns(action: Any, replacement: str | None) -> Decision | None:
    if action:
        return Decision(cast(Action, sys.intern(action)), replacement)
    return msgspec.json.decode(replacement, type=Decision) if replacement else None


def has_search(text: str) -> str:
    """Whether the expression `text` holds `:search` in any case. SQLite's quick `lower` knows only ASCII."""
    return f"instr(iif(length({text}) < length(CAST({text} AS BLOB)), fold({text}), lower({text})), :search)"


def replacement_has_search(prefix: str = "") -> str:
    """The same for the replacement, whose two columns' names start with `prefix`."""
    column = f"{prefix}replacement"
    return has_search(f"iif({prefix}action IS NULL, json_extract({column}, '$.to'), {column})")
