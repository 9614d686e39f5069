import gzip
import random

import pytest

from unslang import Normalizer, Options
from unslang.errors import CorpusError
from unslang.training import tables
from unslang.training.corpora import lines
from unslang_worker.cli.main import main

letters = random.Random(0)
NOUNS, VERBS = (
    [
        "".join(letters.choice("bdgklmnprstv") + letters.choice("aeiou") for _ in range(3)) + end
        for _ in range(40)
    ]
    for end in ("on", "ar")
)


def sentence(choose):
    """`ke` is a noun, and follows `ta`. `keluna` joins two clauses."""
    first, second = (f"ta {choose.choice([*NOUNS, 'ke', 'ke'])} {choose.choice(VERBS)}" for _ in range(2))
    return f"{first} {choose.choice(['keluna', 'sobra', 'mirel'])} {second}"


def test_any_language_learns_from_plain_text_where_a_short_form_is_a_word(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "AMPLE_TEXT", 100_000)
    choose = random.Random(1)
    careful = [f"{sentence(choose).capitalize()}." for _ in range(4000)]
    hurried = [sentence(choose).replace("keluna", choose.choice(["ke", "keluna"])) for _ in range(4000)]
    (tmp_path / "text.txt.gz").write_bytes(gzip.compress("\n".join(careful + hurried).encode()))
    (tmp_path / "labels.tsv").write_text("ke\tmaybe\tkeluna\n")
    (tmp_path / "words.txt").write_text("\n".join([*NOUNS, *VERBS, "ta", "ke", "keluna", "sobra", "mirel"]))
    files = {"--text": "text.txt.gz", "--labels": "labels.tsv", "--vocabulary": "words.txt", "--out": "pack"}
    assert (
        main(["train", "--lang", "qaa", *(f"{flag}={tmp_path / name}" for flag, name in files.items())]) == 0
    )

    normalizer = Normalizer(Options(lang="qaa", packs=(tmp_path / "pack",)))
    assert normalizer.pack("qaa").context is not None
    posts = [sentence(choose) for _ in range(200)]
    results = normalizer.normalize_many(post.replace("keluna", "ke") for post in posts)
    assert sum(result.normalized == post for result, post in zip(results, posts, strict=True)) >= 195
    assert sum("keluna" in post for post in posts) > 40


def test_a_damaged_archive_is_named(tmp_path):
    (tmp_path / "text.gz").write_bytes(gzip.compress(b"a line\n" * 1000)[:-20])
    with pytest.raises(CorpusError, match=r"text\.gz can't be unpacked"):
        list(lines(tmp_path / "text.gz"))
