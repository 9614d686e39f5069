"""Looks into decoded JSON of any shape: a field of an unexpected type counts as absent."""

from typing import Any

Fields = dict[str, Any]


def dig(value: Any, *path: str) -> Any:
    """The value at `path` in nested objects, or None."""
    for key in path:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def as_id(value: Any) -> str:
    """An id as a string; empty for anything that is not a string or a number."""
    return str(value) if type(value) in (str, int, float) else ""


def own_id(fields: Any) -> str:
    """Prefers `id_str`: JavaScript tools round Twitter's numeric `id` as they pass it on."""
    return as_id(fields.get("id_str") or fields.get("id")) if type(fields) is dict else ""


def as_list(value: Any) -> list[Any]:
    return value if type(value) is list else []


def as_string(value: Any) -> str | None:
    return value if type(value) is str else None
