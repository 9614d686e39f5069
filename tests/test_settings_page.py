"""docs/settings.md and the code name the same settings, defaults and flags."""

import argparse
import dataclasses
import re
import tomllib
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args, get_type_hints

import pytest

from tests.parsers import options, parser_of
from unslang import Options
from unslang_worker.cli.main import COMMANDS
from unslang_worker.settings import GROUPS, add_flags, load

PAGE = (Path(__file__).parents[1] / "docs" / "settings.md").read_text("utf-8")
SECTIONS = dict(re.findall(r"^## (\w+).*\n((?:(?!## ).*\n)*)", PAGE, re.MULTILINE))
TITLED = dict(zip(("Text", "Kafka", "Dictionary", "HTTP"), map(resolve_name, GROUPS), strict=True))


def rows(section):
    """Each row's cells, under the first name in it."""
    lines = [line for line in SECTIONS[section].splitlines() if re.match(r"\| \[?`", line)]
    found = {line.split("`")[1]: [cell.strip() for cell in line.split("|")[1:-1]] for line in lines}
    assert len(found) == len(lines)
    return found


def names(group):
    return {field.name for field in dataclasses.fields(group)}


def flags(parser):
    """Each long flag and where it is stored, since a command may have a `--lang` of its own."""
    return {
        (next(flag for flag in action.option_strings if flag.startswith("--")), action.dest)
        for action in options(parser)
    }


def flags_of(group):
    parser = argparse.ArgumentParser()
    add_flags(parser, group)
    return flags(parser)


def choices(kind):
    return [word for part in get_args(kind) for word in ([part] if isinstance(part, str) else choices(part))]


@pytest.mark.parametrize("title", TITLED)
def test_each_setting_has_a_row_with_its_flag_default_and_choices(title):
    group, table = TITLED[title], rows(title)
    assert set(table) == names(group)
    for field in dataclasses.fields(group):
        name, default, meaning = table[field.name]
        flag, secret = field.metadata["flag"], field.metadata["secret"]
        assert name == f"`{field.name}`" + f" (`{flag}`)" * bool(flag) + " (secret)" * secret
        if field.default not in (None, ()):
            assert default == f"`{str(field.default).lower().removesuffix('.0')}`", field.name
        elif default.startswith("`"):
            assert f"default: {default.strip('`')}" in field.metadata["help"], field.name
        for choice in choices(get_type_hints(group)[field.name]):
            assert f"`{choice}`" in default + meaning, field.name


def test_the_text_settings_are_the_librarys_options_but_for_those_named():
    apart = set(re.findall(r"`(\w+)`", SECTIONS["Text"].partition("are also fields")[0]))
    listed = set(re.findall(r"^\| `(\w+)`", SECTIONS["Text"].partition("###")[0], re.MULTILINE))
    assert listed - apart == names(Options)
    assert apart <= listed


def test_each_command_has_a_row_with_its_groups_and_its_own_flags():
    table = rows("By")
    assert set(table) == set(COMMANDS)
    for command, (_, titles, own) in table.items():
        taken = flags(parser_of(command))
        groups = [title for title, group in TITLED.items() if flags_of(group) <= taken]
        assert titles == ", ".join(groups), command
        rest = taken.difference(*(flags_of(TITLED[title]) for title in groups))
        assert set(re.findall(r"`(.+?)`", own)) == {flag for flag, _ in rest} - {"--help"}, command


def test_the_example_file_is_accepted(tmp_path, monkeypatch):
    example = re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]
    (tmp_path / "password").write_text("hunter2")
    (tmp_path / "unslang.toml").write_text(example.replace("/run/secrets/redis", str(tmp_path / "password")))
    monkeypatch.setattr("os.environ", {"UNSLANG_CONFIG": str(tmp_path / "unslang.toml")})
    loaded = {}
    for group in TITLED.values():
        loaded |= dataclasses.asdict(load(group, argparse.Namespace()))
    assert loaded["delivery"] == tomllib.loads(example)["delivery"]
    assert loaded["redis_password"] == "hunter2"
