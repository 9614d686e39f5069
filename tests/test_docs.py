"""The manual's examples give what it shows, and what it names exists."""

import dataclasses
import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

from tests.parsers import options, parser_of
from unslang_worker.cli.main import COMMANDS
from unslang_worker.settings import GROUPS

ROOT = Path(__file__).parents[1]
NOTES = ["filters", "normalizer", "worker", "recipes", "tests/deploy", "tests/worker/stream"]
PAGES = [*(ROOT / folder / "README.md" for folder in (".", *NOTES)), *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
SETTINGS = [field for group in GROUPS for field in dataclasses.fields(resolve_name(group))]
NEEDS_NO_SERVER = re.compile(r"unslang (normalize|explain|transliterate|gloss|digest)\b")


def blocks(page, language):
    return [code for found, code in FENCE.findall(page.read_text("utf-8")) if found == language]


def prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def code(page):
    """Each inline span and each line of a shell example."""
    examples = "".join(blocks(page, "sh") + blocks(page, "console")).replace("\\\n", "")
    return re.findall(r"`([^`]+)`", prose(page)) + examples.splitlines()


def shell(command, folder=ROOT):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("UNSLANG_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = command.replace(".venv/bin/", "")
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: str(page.relative_to(ROOT))
)
def test_python_examples_hold(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    uses_spark = any("spark." in example for example in blocks(page, "python"))
    names = {"spark": request.getfixturevalue("spark")} if uses_spark else {}
    for example in blocks(page, "python"):
        if example.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(example, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs
        else:
            exec(example, names)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        pytest.param(command, shown, id=command)
        for page in PAGES
        for session in blocks(page, "console")
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
        if NEEDS_NO_SERVER.search(command)
    ],
)
def test_commands_print_what_is_shown(command, shown):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    printed = shell(command)
    assert doctest.OutputChecker().check_output(shown, printed, flags), printed


def test_the_record_that_is_shown_is_the_one_that_is_written():
    page = ROOT / "docs" / "record.md"
    records = [json.loads(blocks(page, "json")[0]), json.loads(shell(blocks(page, "sh")[0]))]
    for record in records:
        del record["pack"], record["edits"][0]["confidence"]
    assert records[0] == records[1]


def test_the_backfill_that_is_shown_runs(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "unslang.toml").write_text('preset = "transformer"')
    shell("set -e\n" + blocks(ROOT / "docs" / "input.md", "sh")[-1], tmp_path)
    assert (tmp_path / "normalized" / "2026" / "posts.parquet").exists()
    assert "@user" in (tmp_path / "normalized" / "posts.jsonl").read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_and_their_anchors_resolve():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_paths_that_are_named_exist():
    folders = "benchmarks|deploy|docs|examples|filters|normalizer|recipes|scripts|tests|worker"
    named = {
        path
        for page in PAGES
        for text in code(page)
        for path in re.findall(rf"(?<![\w/.-])(?:{folders})/[a-z_][\w./*-]*", text)
        if path.islower()  # Capitals mark a placeholder.
    }
    assert named
    assert sorted(path for path in named if not any(ROOT.glob(path))) == []


def test_the_flags_that_are_named_exist():
    known = set()
    for command in COMMANDS:
        known.update(*(action.option_strings for action in options(parser_of(command))))
    named = {
        flag
        for page in PAGES
        for text in code(page)
        for command in re.findall(r"(?:^--|(?:^|\$ |\| |bin/)unslang )[^|#]*", text)
        for flag in re.findall(r"--[a-z][a-z-]*", command)
    }
    assert named - known <= {"--scale"}  # Compose's.
    assert "--lang" in named


def test_the_variables_that_are_named_are_settings():
    known = {f"UNSLANG_{field.name.upper()}{suffix}" for field in SETTINGS for suffix in ("", "_FILE")}
    named = {name for page in PAGES for name in re.findall(r"UNSLANG_[A-Z_]+", page.read_text("utf-8"))}
    assert named - known <= {"UNSLANG_CONFIG", "UNSLANG_DATA"}
    assert "UNSLANG_REDIS_URL" in named
