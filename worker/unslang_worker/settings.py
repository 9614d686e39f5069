"""Settings from flags, `UNSLANG_*` variables and a TOML file, in that order of precedence.

Each part of the worker declares its settings as a frozen dataclass of `setting(...)` fields. The field
`redis_url` is the flag `--redis-url`, the variable `UNSLANG_REDIS_URL` and the TOML key `redis_url`.
"""

import argparse
import dataclasses
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from unslang.errors import OptionError
from unslang.settings import convert, no_such_setting, read_environment, read_toml, split_list

Group = TypeVar("Group")

GROUPS = (
    "unslang_worker.pipeline.text_settings:TextSettings",
    "unslang_worker.stream.settings:StreamSettings",
    "unslang_worker.dictionary.settings:DictionarySettings",
    "unslang_worker.web.settings:WebSettings",
)
"""One TOML file serves every command, so a key is wrong only if no group has it."""

_PATHS = ("config", "packs", "enchant", "store")
"""The settings that name files or folders, besides those that end in `_file` or `_files`."""


def add_flags(parser: argparse.ArgumentParser, *groups: Any) -> None:
    """Give `parser` a flag for each setting of `groups`, and `--config`."""
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings (or UNSLANG_CONFIG)")
    for group in groups:
        section = parser.add_argument_group(group.__doc__.splitlines()[0].rstrip("."))
        types = get_type_hints(group)
        for field in dataclasses.fields(group):
            flag = field.metadata["flag"] or "--" + field.name.replace("_", "-")
            help = field.metadata["help"].replace("%", "%%")
            if field.default not in (None, (), ""):
                help += f" (default: {field.default})"
            section.add_argument(flag, dest=field.name, help=help, **_flag_style(types[field.name], flag))
            if field.metadata["secret"]:
                section.add_argument(
                    f"{flag}-file", dest=f"{field.name}_file", metavar="FILE", help=f"read {flag} from a file"
                )


def load(group: type[Group], args: argparse.Namespace) -> Group:
    """Build `group` from the first source that gives each setting. Raises `OptionError`."""
    sources = _sources(args)
    types = get_type_hints(group)
    values = {}
    for field in dataclasses.fields(group):  # type: ignore[arg-type]
        for source in sources:
            if field.name in source:
                value = source[field.name]
            elif field.metadata["secret"] and f"{field.name}_file" in source:
                value = _read_secret(field.name, source[f"{field.name}_file"])
            else:
                continue
            values[field.name] = convert(field, types[field.name], value)
            break
    return group(**values)


def named_paths(args: argparse.Namespace) -> Iterator[str]:
    """Every file and folder that a setting names, and the file of settings itself."""
    for source in _sources(args) if "config" in args else ():  # Not every command takes settings.
        for name, value in source.items():
            if name in _PATHS or name.endswith(("_file", "_files")):
                yield from (
                    map(str, value) if isinstance(value, list) else [str(value), *split_list(str(value))]
                )


def _sources(args: argparse.Namespace) -> tuple[dict[str, Any], ...]:
    """Flags, variables and the file of settings."""
    environment = read_environment()
    flags = {name: value for name, value in vars(args).items() if value is not None}
    config = flags.get("config") or environment.get("config")
    return flags, environment, _read_config(config) if config else {}


def _flag_style(kind: Any, flag: str) -> dict[str, Any]:
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if get_origin(kind) is Literal:
        return {"choices": get_args(kind)}
    if get_origin(kind) is tuple:
        return {"action": "extend", "type": split_list, "metavar": "A[,B]"}
    return {"metavar": flag.rpartition("-")[2].upper()}


def _read_secret(name: str, path: Any) -> str:
    # The path is not shown: the secret itself may stand in its place by mistake.
    try:
        return Path(path).read_text("utf-8-sig").rstrip("\r\n")
    except OSError as error:
        raise OptionError(f"can't read the file that {name}_file names: {error.strerror}") from None
    except (TypeError, ValueError):
        raise OptionError(f"the setting {name}_file takes the path of a text file in UTF-8") from None


def _read_config(path: str) -> dict[str, Any]:
    values = read_toml(path)
    fields = [field for group in GROUPS for field in dataclasses.fields(resolve_name(group))]
    known = [field.name for field in fields]
    known += [f"{field.name}_file" for field in fields if field.metadata["secret"]]
    for key in values:
        if key not in known:
            raise OptionError(f"{path}: {no_such_setting(key, known)}")
    return values
