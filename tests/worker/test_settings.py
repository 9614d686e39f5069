import argparse
import dataclasses
import os
import subprocess
import sys
from collections import defaultdict
from pkgutil import resolve_name

import pytest

from unslang.errors import OptionError
from unslang_worker.cli.main import COMMANDS, main
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.settings import GROUPS, add_flags, load


@pytest.fixture(autouse=True)
def no_settings_in_the_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("UNSLANG_")]:
        monkeypatch.delenv(name)


def loaded(*flags, group=TextSettings):
    parser = argparse.ArgumentParser()
    add_flags(parser, group)
    return load(group, parser.parse_args(map(str, flags)))


def config(tmp_path, text):
    (tmp_path / "unslang.toml").write_text(text, encoding="utf-8")
    return tmp_path / "unslang.toml"


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    path = config(tmp_path, '\ufefflang = "id"\ntext_field = "file"\nid_field = "file"\n')
    monkeypatch.setenv("UNSLANG_CONFIG", str(path))
    monkeypatch.setenv("UNSLANG_LANG", "ms")
    monkeypatch.setenv("UNSLANG_TEXT_FIELD", "variable")
    monkeypatch.setenv("UNSLANG_ID_FIELD", "")
    settings = loaded("--lang", "en")
    assert (settings.lang, settings.text_field, settings.id_field) == ("en", "variable", "file")


def test_values_take_their_settings_types(monkeypatch):
    monkeypatch.setenv("UNSLANG_STRIP", "emoji, hashtag")
    monkeypatch.setenv("UNSLANG_KEEP_POST", "false")
    monkeypatch.setenv("UNSLANG_EXPAND_ACRONYMS", "true")
    settings = loaded(
        "--mask", "url,email", "--mask", "mention", "--threshold", "0.5", "--no-expand-acronyms"
    )
    assert settings == TextSettings(
        strip=("emoji", "hashtag"), keep_post=False, mask=("url", "email", "mention"), threshold=0.5
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('langg = "en"', "no setting 'langg'; did you mean 'lang'"),
        ('threshold = "high"', "threshold can't take the value 'high'"),
        ('preset = "bert"', "choose from default, transformer, bare"),
        ("lang = en", "is not TOML"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    with pytest.raises(OptionError, match=message):
        loaded("--config", config(tmp_path, text))


def test_one_file_serves_every_command(tmp_path):
    assert loaded("--config", config(tmp_path, 'lang = "en"\nredis_prefix = "mine"')).lang == "en"


def test_a_secret_can_come_from_a_file_and_is_never_shown(tmp_path):
    (tmp_path / "password").write_text("hunter2\n")
    settings = loaded("--redis-password-file", tmp_path / "password", group=DictionarySettings)
    assert settings.redis_password == "hunter2"
    assert "hunter2" not in repr(settings)
    with pytest.raises(OptionError) as error:
        loaded("--config", config(tmp_path, "redis_password = 8675309"), group=DictionarySettings)
    assert "8675309" not in str(error.value)


@pytest.mark.parametrize(
    ("value", "cause"), [('"hunter2"', "No such file"), ('"utf-16"', "UTF-8"), ("8675309", "path")]
)
def test_a_secrets_file_that_cannot_be_read_is_refused_unquoted(tmp_path, monkeypatch, value, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "utf-16").write_text("hunter2", "utf-16")
    with pytest.raises(OptionError, match=f"redis_password_file.*{cause}") as error:
        loaded("--config", config(tmp_path, f"redis_password_file = {value}"), group=DictionarySettings)
    assert value.strip('"') not in str(error.value)


def test_no_name_means_two_settings():
    owners = defaultdict(list)
    for group in GROUPS:
        for field in dataclasses.fields(resolve_name(group)):
            owners[field.name].append(group)
    assert {name: groups for name, groups in owners.items() if len(groups) > 1} == {}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as exit:
        main([command, "--help"])
    assert exit.value.code == 0
    assert f"unslang {command}" in capsys.readouterr().out


def test_an_error_is_one_line_and_status_2(capsys):
    assert main(["explain", "hi", "--mask", "nouns"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("unslang explain: 'nouns' is not a kind of entity")


def test_the_list_of_commands_loads_no_library():
    command = [sys.executable, "-X", "importtime", "-m", "unslang_worker", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imports
    assert [name for name in ("numpy", "msgspec", "kafka", "redis") if name in imports] == []
