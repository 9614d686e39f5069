"""No command writes over a file that it reads, or writes one format under another's name."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from unslang_worker.cli.main import main

FILES = {
    "x.csv": "id,text\n1,u r gr8\n",
    "d.csv": "word,to\nzorp,sleep\n",
    "t.txt": "zorp\n",
    "a.norm": "u\tyou\n",
    "settings": 'dictionary_files = ["d.csv"]\n',
    "pack/pack.json": "{}",
    "pack/words.txt": "zorp\n",
    "pack/forms.json": "{}",
    "model/model.json": "{}",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Each test also shows that every file is still as it was."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("unslang_worker.cli.normalize.collect_garbage_rarely", lambda: None)
    for name, content in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(content)
    os.symlink("d.csv", "soft.csv")
    os.link("d.csv", "hard.csv")
    yield
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.mark.parametrize(
    "command",
    [
        "normalize x.csv --dictionary d.csv -o d.csv",
        "normalize x.csv --dictionary d.csv -o soft.csv",
        "normalize x.csv --dictionary soft.csv -o hard.csv",
        "normalize x.csv --terms t.txt -o t.txt",
        "normalize x.csv --config settings -o settings",
        "normalize x.csv --config settings -o d.csv",
        "normalize x.csv --redis-password-file t.txt -o t.txt",
        "normalize x.csv --pack pack -o pack/words.txt",
        "normalize x.csv t.txt -o .",
        "normalize pack/words.txt -o pack",
        "normalize pack/words.txt --dictionary soft.csv -o hard.csv",
        "dictionary export unslang.db",
        "dictionary export unslang.db-wal",
        "dictionary export settings --config settings",
        "train --lang de --corpus a.norm --vocabulary pack/forms.json --out pack",
        "transliterate --train d.csv --model model --out model",
    ],
)
def test_an_output_that_the_command_reads_is_refused(command, capfd):
    assert main(command.split()) == 2
    assert "a file that this command reads" in capfd.readouterr().err


def test_a_file_that_a_variable_names_is_no_output(monkeypatch):
    monkeypatch.setenv("UNSLANG_DICTIONARY_FILES", "hard.csv, x.csv")
    assert main(["normalize", "t.txt", "-o", "d.csv"]) == 2


@pytest.mark.parametrize(
    "command",
    [
        "normalize -o x.csv < x.csv",
        "normalize x.csv >> x.csv",
        "digest < t.txt >> t.txt",
        "evaluate a.norm >> a.norm",
        "transliterate --to kn t.txt >> t.txt",
        "gloss --to kn t.txt --bilingual d.csv >> d.csv",
        "explain zorp --dictionary d.csv >> d.csv",
    ],
)
def test_the_shells_redirections_are_checked_too(command):
    shell = ["sh", "-c", f'ulimit -f 100; exec "$0" -m unslang_worker {command}', sys.executable]
    done = subprocess.run(shell, capture_output=True, text=True)
    assert (done.returncode, "a file that this command reads" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "command",
    [
        "normalize x.csv -o out.xlsx",
        "normalize x.csv -o out.Feather",
        "normalize x.csv -o out.tar.gz",
        "dictionary export out.xlsx",
        "dictionary export out.parquet",
        "dictionary export out.csv.gz",
    ],
)
def test_a_name_that_promises_another_format_is_refused(command, capfd):
    assert main(command.split()) == 2
    assert ".csv" in capfd.readouterr().err
    assert not list(Path().glob("out.*"))
