import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from unslang.errors import BadValueError, OptionError
from unslang.sklearn import TextNormalizer

# `check_estimator` feeds numbers, so it passes over a transformer of texts. These are its checks that don't.
CHECKS = [
    "check_estimator_cloneable",
    "check_estimator_repr",
    "check_estimator_tags_renamed",
    "check_valid_tag_types",
    "check_mixin_order",
    "check_no_attributes_set_in_init",
    "check_parameters_default_constructible",
    "check_get_params_invariance",
    "check_set_params",
    "check_do_not_raise_errors_in_init_or_set_params",
]


@pytest.mark.filterwarnings("ignore:Can't test estimator")
@pytest.mark.parametrize("check", CHECKS)
def test_scikit_learns_checks_pass(check):
    estimator_checks.check_estimator(TextNormalizer())
    getattr(estimator_checks, check)("TextNormalizer", TextNormalizer())


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series, pl.Series, pa.array])
def test_any_sequence_of_texts_gives_a_list_fitted_or_not(kind):
    texts = ["u r gr8", None]
    assert TextNormalizer().transform(kind(texts)) == ["you are great", None]
    assert TextNormalizer().fit_transform(kind(texts)) == ["you are great", None]


def test_it_serves_in_a_column_transformer():
    frame = pd.DataFrame({"title": ["gr8", "thx"], "body": ["c u tmrw", None]})
    whole = make_column_transformer((TextNormalizer(), ["title", "body"]))
    assert whole.fit_transform(frame).tolist() == [["great", "see you tomorrow"], ["thanks", None]]
    words = make_column_transformer((make_pipeline(TextNormalizer(), CountVectorizer()), "title")).fit(frame)
    assert words.get_feature_names_out().tolist() == ["pipeline__great", "pipeline__thanks"]


def test_a_grid_search_with_several_jobs_varies_its_settings():
    texts, labels = ["@anna u r gr8", "@bert u r gr8"] * 4, [0, 1] * 4
    model = make_pipeline(TextNormalizer(), CountVectorizer(), MultinomialNB())
    grid = {"textnormalizer__preset": ["transformer", "default"]}
    search = GridSearchCV(model, grid, cv=2, n_jobs=2, error_score="raise").fit(texts, labels)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    assert "great" in search.best_estimator_[1].vocabulary_


def test_a_saved_model_holds_the_dictionary_of_its_settings(tmp_path):
    (tmp_path / "own.csv").write_text("word,to\nzorp,sleep\n")
    (tmp_path / "unslang.toml").write_text(f'dictionary_files = ["{tmp_path}/own.csv"]')
    saved = pickle.dumps(TextNormalizer(config=tmp_path / "unslang.toml").fit([]))
    (tmp_path / "own.csv").unlink()
    assert pickle.loads(saved).transform(["u need zorp"]) == ["you need sleep"]


def test_mistakes_say_what_to_do(normalizer):
    with pytest.raises(ValueError, match="put it in a list"):
        TextNormalizer().transform("u r gr8")
    with pytest.raises(BadValueError, match="row 1: a value of type bytes"):
        TextNormalizer().transform(["gr8", b"gr8"])
    with pytest.raises(OptionError, match="either it or preset"):
        TextNormalizer(normalizer, preset="bare").fit([])
