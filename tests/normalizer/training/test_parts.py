import lightgbm
import numpy as np
import pytest

from unslang.errors import CorpusError
from unslang.pack.columns import FEATURES
from unslang.training.alignment import align
from unslang.training.corpora import read_corpus, read_labels
from unslang.training.evaluation import Score, word_errors_removed
from unslang.training.fitting import PARAMETERS, to_ranker


@pytest.mark.parametrize(
    ("raw", "rewritten", "normal"),
    [
        ("nice 2b here", "Nice to be here.", ["nice", "to be", "here"]),
        ("c u 2nite!", "See you tonight", ["see", "you", "tonight", "!"]),
        ("want some thing", "I want something", ["want", "something", ""]),
        ("that film rocks dude", "That film is excellent", ["that", "film", None, None]),
    ],
)
def test_sentence_pairs_are_aligned_by_spelling(raw, rewritten, normal):
    assert [to for _, to in align(raw, rewritten)] == normal


def test_the_ranker_scores_as_lightgbm_does():
    random = np.random.default_rng(0)
    rows = random.integers(0, 256, (3000, len(FEATURES)), np.uint8)
    right = (rows[:, 0] > rows[:, 5]) ^ (rows[:, 9] % 2 == 0) | (rows[:, 20] == 0)
    booster = lightgbm.train(PARAMETERS, lightgbm.Dataset(rows.astype(float), right.astype(float)), 30)
    ranker = to_ranker([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], len(FEATURES))
    assert ranker.confidences(rows) == pytest.approx(booster.predict(rows.astype(float)), abs=0.001)


def test_the_measures_are_the_shared_tasks():
    score = Score()
    for row in [
        "u you you",
        "r are are",
        "b be be",
        "ur your you're",
        "gr8 great gr8",
        "2 2 to",
        "cat cat cat",
    ]:
        score.add(*row.split())
    assert (score.err, score.precision, score.recall, score.detection_f1) == (2 / 5, 3 / 5, 3 / 5, 4 / 5)


def test_word_errors_ignore_case_and_punctuation():
    assert word_errors_removed([("c u at 8", "See you at 8!")], ["c YOU at 8."]) == 0.5


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.norm", b"u\tyou\n\nr are\n", "line 3: expected a token"),
        ("a.norm", b"u\tyou\ncaf\xe9\tcafe\n", "line 2: not UTF-8"),
        ("a.tsv", b"c u\tsee you\ta third column\n", "line 1"),
        ("a.norm", b"\n", "empty"),
    ],
)
def test_a_bad_corpus_is_refused_by_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CorpusError, match=message):
        read_corpus(tmp_path / name)


def test_a_corpus_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "a.norm").write_bytes(b"\xef\xbb\xbfu\tyou\r\nr\tare\r\n\r\n\r\nok\tok")
    assert read_corpus(tmp_path / "a.norm") == [[("u", "you"), ("r", "are")], [("ok", "ok")]]


def test_a_bad_label_is_refused_by_line(tmp_path):
    (tmp_path / "labels.tsv").write_text("bae\tslang\ntmrw\tfixx\ttomorrow\n")
    with pytest.raises(CorpusError, match="line 2: 'fixx'"):
        read_labels(tmp_path / "labels.tsv")
