"""Declaring a setting, and reading its value from `UNSLANG_*` variables and from a TOML file."""

import dataclasses
import os
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec

from unslang.errors import OptionError


def setting(default: Any, help: str, *, secret: bool = False, flag: str | None = None) -> Any:
    """Declare a setting. A secret stays out of `repr` and errors, and can be read from `NAME_file`."""
    metadata = {"help": help, "secret": secret, "flag": flag}
    return dataclasses.field(default=default, repr=not secret, metadata=metadata)


def read_environment() -> dict[str, str]:
    return {
        name.removeprefix("UNSLANG_").lower(): value
        for name, value in os.environ.items()
        if name.startswith("UNSLANG_") and value
    }


def read_toml(path: str | Path) -> dict[str, Any]:
    import tomllib  # Most starts have no file, and need not wait for it.

    try:
        return tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise OptionError(f"{path} is not TOML in UTF-8: {error}") from None


def closest_name(key: str, known: list[str], likeness: float = 0.6) -> str | None:
    import difflib

    return next(iter(difflib.get_close_matches(key, known, 1, likeness)), None)


def no_such_setting(key: str, known: list[str]) -> str:
    guess = closest_name(key, known)
    return f"there is no setting {key!r}" + (f"; did you mean {guess!r}?" if guess else "")


def split_list(value: str) -> list[str]:
    return [item.strip() for item in value.split(",") if item.strip()]


def convert(field: dataclasses.Field[Any], kind: Any, value: Any) -> Any:
    """A setting's value as its declared type. Raises `OptionError`."""
    if get_origin(kind) is tuple and isinstance(value, str):
        value = split_list(value)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        shown = "" if field.metadata["secret"] else f" {value!r}"
        reason = f"choose from {', '.join(get_args(kind))}" if get_origin(kind) is Literal else error
        raise OptionError(f"the setting {field.name} can't take the value{shown}: {reason}") from None
