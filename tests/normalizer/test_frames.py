import io
import os
import pickle
import subprocess
import sys

import dask.dataframe
import msgspec
import narwhals as nw
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from unslang import MAX_TEXT_LENGTH, Dictionary, Result, frames
from unslang.arrow import TYPES
from unslang.errors import BadValueError, OptionError
from unslang.frames import normalize_frame

KINDS = pytest.mark.parametrize(
    "kind", [pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "arrow"]
)
TEXTS = ["u r gr8 #SoHappy", None, "", "we like the qzxvk"]


def columns(frame):
    return nw.from_native(frame).to_arrow().to_pydict()


@KINDS
def test_a_table_comes_back_in_its_kind_with_three_columns_and_its_nulls(kind, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", 3)
    frame = kind({"id": [1, 2, 3, 4], "text": TEXTS})
    done = normalize_frame(frame, "text")
    assert type(done) is type(frame)
    assert list(columns(frame)) == ["id", "text"]
    made = columns(done)
    assert list(made) == ["id", "text", "normalized", "lang", "unknown"]
    assert made["normalized"] == ["you are great #SoHappy", None, "", "we like the qzxvk"]
    assert made["unknown"] == [[], None, [], ["qzxvk"]]
    assert made["lang"][:2] == ["en", None]


@KINDS
def test_every_field_of_a_result_comes_on_request(kind, normalizer):
    assert ["text", *TYPES] == list(Result.__struct_fields__)
    made = columns(normalize_frame(kind({"text": TEXTS}), "text", normalizer, fields=TYPES))
    result = msgspec.json.decode(msgspec.json.encode(normalizer.normalize(TEXTS[0])))
    assert {name: column[0] for name, column in made.items()} == result
    assert result["edits"]
    assert result["entities"]
    assert {column[1] for column in made.values()} == {None}


@KINDS
@pytest.mark.parametrize("texts", [[], [None, None]])
def test_a_table_without_any_text_still_gets_its_columns(kind, texts):
    assert columns(normalize_frame(kind({"text": texts}), "text"))["unknown"] == texts


@KINDS
def test_a_language_column_is_the_hint_and_is_not_overwritten(kind, normalizer):
    hints = ["en", "es", None]
    expected = [normalizer.normalize("no", hint).lang for hint in hints]
    assert expected[0] != expected[1]
    frame = kind({"text": ["no"] * 3, "lang": hints, "tag": hints[::-1]})
    made = columns(normalize_frame(frame, "text"))
    assert (made["lang"], made["unslang_lang"]) == (hints, expected)
    assert columns(normalize_frame(frame, "text", lang_column="tag"))["unslang_lang"] == expected[::-1]
    assert columns(normalize_frame(frame, "text", lang_column=False))["unslang_lang"] == [expected[2]] * 3


@pytest.mark.parametrize("dtype", [object, "str", "string", "category", pd.ArrowDtype(pa.string())])
def test_pandas_keeps_its_index_and_the_result_can_be_saved(dtype):
    index = pd.MultiIndex.from_tuples([("b", 1), ("b", 1), ("a", 2)], names=["who", "n"])
    frame = pd.DataFrame({"text": pd.Series(["gr8", None, "thx"], index, dtype)})
    frame.attrs["source"] = "x"
    done = normalize_frame(frame, "text", fields=["normalized", "unknown", "edits"])
    assert done.attrs == {"source": "x"}
    pd.testing.assert_frame_equal(done[["text"]], frame)
    assert done["normalized"].fillna("-").tolist() == ["great", "-", "thanks"]
    assert pd.read_parquet(io.BytesIO(done.to_parquet()))["edits"].iloc[2][0]["to"] == "thanks"


def test_pandas_may_have_numbers_for_names_any_kind_of_null_and_half_an_emoji():
    frame = pd.DataFrame({0: ["so gr8 \ud83d", float("nan"), pd.NA, pd.NaT]}, dtype=object)
    assert normalize_frame(frame, 0)["normalized"].tolist() == ["so great \ud83d", None, None, None]


def test_bad_values_are_named_by_row_or_become_null_with_a_warning():
    frame = pd.DataFrame({"text": ["gr8", 7, "x" * (MAX_TEXT_LENGTH + 1)]}, index=["a", "b", "c"])
    with pytest.raises(
        BadValueError, match=r"row 1 \(index b\): a value of type int.*row 2 .*200,001"
    ) as caught:
        normalize_frame(frame, "text")
    assert pickle.loads(pickle.dumps(caught.value)).rows == [1, 2]
    with pytest.warns(UserWarning, match="row 1"):
        assert normalize_frame(frame, "text", errors="warn")["normalized"].tolist() == ["great", None, None]


def test_mistakes_say_what_to_do():
    frame = pl.DataFrame({"body": ["gr8"]})
    with pytest.raises(OptionError, match="no column named 'text'; the columns are 'body'"):
        normalize_frame(frame, "text")
    with pytest.raises(OptionError, match="choose from normalized"):
        normalize_frame(frame, "body", fields=["edit"])
    with pytest.raises(TypeError, match="Collect a lazy frame"):
        normalize_frame(frame.lazy(), "body")


def test_only_long_work_shows_progress(capsys, monkeypatch):
    frame = pa.table({"text": TEXTS})
    monkeypatch.setattr(frames, "_SECONDS_BEFORE_PROGRESS", 60)
    normalize_frame(frame, "text")
    monkeypatch.setattr(frames, "_SECONDS_BEFORE_PROGRESS", 0)
    normalize_frame(frame, "text", progress=False)
    assert capsys.readouterr().err == ""
    normalize_frame(frame, "text")
    assert "4/4" in capsys.readouterr().err


def test_dask_maps_partitions_in_other_processes(normalizer):
    own = normalizer.with_dictionary(Dictionary.of({"zorp": "sleep"}))
    frame = dask.dataframe.from_pandas(pd.DataFrame({"text": ["u need zorp", None] * 2}), npartitions=2)
    done = frame.map_partitions(normalize_frame, "text", own).compute(scheduler="processes", num_workers=1)
    assert done["normalized"].fillna("-").tolist() == ["you need sleep", "-"] * 2
    assert done["unknown"].tolist() == [[], None] * 2


DATASETS = """
import datasets, unslang
from unslang.frames import normalize_frame

normalizer = unslang.Normalizer(dictionary=unslang.Dictionary.of({"zorp": "sleep"}))
posts = datasets.Dataset.from_dict({"text": ["u need zorp", None] * 2}).with_format("arrow")
runs = [
    posts.map(lambda table: normalize_frame(table, "text", normalizer), batched=True, num_proc=n)
    for n in (2, None)
]
print(runs[0].to_dict()["normalized"], runs[0].to_dict() == runs[1].to_dict())
"""


def test_hugging_face_datasets_map_in_several_processes(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", DATASETS], env=os.environ | offline, capture_output=True, text=True
    )
    assert done.stdout == f"{['you need sleep', None] * 2} True\n", done.stderr
    assert "couldn't be hashed" not in done.stderr
