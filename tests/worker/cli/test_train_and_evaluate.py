import random
import re
import subprocess
import sys

import pytest

from unslang import Normalizer, Options
from unslang.pack.storage import read_manifest
from unslang_worker.cli.main import main


def made_up_language(seed, posts):
    """A corpus in which people drop a word's last vowel, or draw it out."""
    letters = random.Random(0)
    words = [
        "".join(letters.choice("bdgklmnprstv") + letters.choice("aeiou") for _ in range(4))
        for _ in range(400)
    ]
    choose = random.Random(seed)
    lines = []
    for _ in range(posts):
        for word in choose.choices(words, k=8):
            lines.append(f"{choose.choices([word, word[:-1], word + word[-1] * 3], [8, 1, 1])[0]}\t{word}")
        lines.append("")
    return "\n".join(lines)


def error_reductions(output):
    return [
        float(re.search(rf"^{row} +(-?[\d.]+)", output, re.MULTILINE)[1])
        for row in ("unslang", "most frequent replacement")
    ]


def test_a_new_language_needs_one_file_and_trains_reproducibly(tmp_path, capsys):
    (tmp_path / "train.norm").write_text(made_up_language(1, 250))
    (tmp_path / "dev.norm").write_text(made_up_language(2, 60))
    for out in ("first", "second"):
        # In separate processes, whose sets have different orders.
        command = ["train", "--lang", "qaa", "--corpus", tmp_path / "train.norm", "--out", tmp_path / out]
        subprocess.run([sys.executable, "-m", "unslang_worker", *command], check=True)
    assert read_manifest(tmp_path / "first") == read_manifest(tmp_path / "second")
    assert main(["evaluate", str(tmp_path / "dev.norm"), "--pack", str(tmp_path / "first")]) == 0
    ours, baseline = error_reductions(capsys.readouterr().out)
    assert ours > baseline + 20


def test_a_shipped_pack_is_extended_by_sentences_words_and_decisions(tmp_path):
    (tmp_path / "pairs.tsv").write_text(
        "the zqx is here\tThe zeppelin is here\nwe saw a zqx\tWe saw a zeppelin\n"
    )
    (tmp_path / "words.tsv").write_text("flgl\tflurgle\n")
    # A language's own entry holds, wherever the one for every language stands.
    decisions = "lang,word,action,to\nen,thx,word,\nen,brgl,replace,bagel\n*,brgl,replace,burglar\n"
    (tmp_path / "decisions.csv").write_text(decisions)
    files = {
        "--corpus": "pairs.tsv",
        "--word-pairs": "words.tsv",
        "--decisions": "decisions.csv",
        "--out": "pack",
    }
    assert (
        main(["train", "--extend", "en", *(f"{flag}={tmp_path / name}" for flag, name in files.items())]) == 0
    )
    result = Normalizer(Options(packs=(tmp_path / "pack",))).normalize(
        "thx, pls put the brgl and the flgl in my zqx"
    )
    assert result.normalized == "thx, please put the bagel and the flurgle in my zeppelin"


def test_fallbacks_and_entries_that_match_case_are_not_learned(tmp_path, capsys):
    (tmp_path / "words.tsv").write_text("stp\ts'il te plaît\n")
    (tmp_path / "decisions.csv").write_text(
        "lang,word,action,to,match_case\nfr,bcp,replace,beaucoup,\nfr,mrc,fallback,merci,\n"
        "fr,kdo,replace,cadeau,yes\n"
    )
    files = {"--word-pairs": "words.tsv", "--decisions": "decisions.csv", "--out": "fr"}
    assert (
        main(["train", "--lang", "fr", *(f"{flag}={tmp_path / name}" for flag, name in files.items())]) == 0
    )
    assert "fallbacks and entries that match case are not learned (2)" in capsys.readouterr().err
    normalizer = Normalizer(Options(packs=(tmp_path / "fr",)))
    assert set(normalizer.short_forms("fr")) == {"stp", "bcp"}
    assert normalizer.normalize("mrc bcp pour le kdo", "fr").normalized == "mrc beaucoup pour le kdo"


def test_word_pairs_alone_make_a_pack(tmp_path):
    (tmp_path / "words.tsv").write_text("bcp\tbeaucoup\nstp\ts'il te plaît\n")
    assert (
        main(
            [
                "train",
                "--lang",
                "fr",
                "--word-pairs",
                str(tmp_path / "words.tsv"),
                "--out",
                str(tmp_path / "fr"),
            ]
        )
        == 0
    )
    normalizer = Normalizer(Options(packs=(tmp_path / "fr",)))
    assert normalizer.normalize("merci bcp pour le cadeau").normalized == "merci beaucoup pour le cadeau"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--lang", "de", "--out", "{}/pack"], "nothing to learn from"),
        (["--corpus", "{}/a.norm", "--out", "{}/pack"], "--lang de"),
        (["--lang", "de", "--corpus", "{}/a.norm", "--out", "{}"], "holds other files"),
        (["--lang", "de", "--corpus", "{}/a.norm", "--out", "{}/pack"], "a.norm, line 2"),
    ],
)
def test_training_names_what_is_wrong(tmp_path, capsys, arguments, message):
    (tmp_path / "a.norm").write_text("hab\thabe\nnich nicht\n")
    assert main(["train", *(argument.format(tmp_path) for argument in arguments)]) == 2
    assert message in capsys.readouterr().err


def test_the_shipped_english_pack_beats_the_baseline_on_posts_it_never_saw(data, capsys):
    assert main(["evaluate", str(data / "en" / "owoputi.norm")]) == 0
    ours, baseline = error_reductions(capsys.readouterr().out)
    assert ours > baseline + 15


def test_no_corpus_teaches_an_english_pack_to_change_protected_words(tmp_path):
    (tmp_path / "a.norm").write_text("my\tmy\nmum\tmom\nluvs\tloves\ncolour\tcolor\n\n" * 20)
    assert (
        main(["train", "--lang", "en", "--corpus", str(tmp_path / "a.norm"), "--out", str(tmp_path / "en")])
        == 0
    )
    normalizer = Normalizer(Options(packs=(tmp_path / "en",)))
    assert normalizer.normalize("my mum luvs colour").normalized == "my mum loves colour"
