"""Makes a post's text safe to print, alone or in a table."""

import unicodedata
from collections.abc import Sequence

_BIDI_CONTROLS = frozenset({"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"})
_WIDEST_COLUMN = 36


def printable(text: str) -> str:
    """Control characters are shown as escapes, not obeyed by the terminal."""
    return "".join(
        ascii(character)[1:-1]
        if unicodedata.category(character) in ("Cc", "Cs")
        or unicodedata.bidirectional(character) in _BIDI_CONTROLS
        else character
        for character in text
    )


def quoted_names(names: Sequence[str], room: int) -> str:
    """As many as fit in `room` characters. Each is whole, so that it can be pasted into a command."""
    shown = []
    for name in names:
        if len(quoted := repr(name)) <= room:
            shown.append(quoted)
            room -= len(quoted) + 2
    left = len(names) - len(shown)
    return ", ".join(shown + [f"{left:,} more"] * (left > 0)) or "none"


def table(rows: Sequence[Sequence[str]]) -> str:
    """Aligned columns. A cell that is too wide pushes on the rest of its own row only."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(_width, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def _width(text: str) -> int:
    """Terminal cells: two for an emoji or an ideograph, none for a combining mark."""
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
