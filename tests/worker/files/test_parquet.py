import csv
import datetime
import decimal
import io
import json
import subprocess
import sys
import uuid
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from unslang import MAX_TEXT_LENGTH

TEXTS = ["u r gr8", None, "=thx", "we like the qzxvk"]
NORMALIZED = ["you are great", None, "=thanks", "we like the qzxvk"]
TABLE = pa.table(
    {
        "id": pa.array([2**63 + 1, 2, None, 4], pa.uint64()),
        "text": pa.array(TEXTS, pa.large_string()),
        "lang": pa.array(["en"] * 4).dictionary_encode(),
        "at": pa.array([1, None, 3, 4], pa.timestamp("ns", "Asia/Jakarta")),
        "day": [datetime.date(2026, 1, 2)] * 4,
        "price": pa.array([decimal.Decimal("-1.50")] * 4, pa.decimal128(9, 2)),
        "score": pa.array([-0.5] * 4, pa.float32()),
        "raw": [b"\xff"] * 4,
        "key": pa.array([uuid.UUID(int=7).bytes] * 4, pa.uuid()),
        "user": [{"bio": "thx", "tags": [1, None]}, None] * 2,
        "counts": pa.array([[("a", 1)]] * 4, pa.map_(pa.string(), pa.int8())),
    },
    metadata={"owner": "us"},
)


def written(name="out.parquet"):
    return pq.read_table(name).to_pydict()


@pytest.mark.parametrize("processes", [1, 2])
def test_every_column_type_row_group_and_the_codec_are_kept(normalize, processes):
    pq.write_table(TABLE, "in.parquet", row_group_size=3, compression="zstd")
    assert normalize(f"in.parquet -o out.parquet --processes {processes}") == (0, "", "")
    table, metadata = pq.read_table("out.parquet"), pq.read_metadata("out.parquet")
    assert table.select(TABLE.column_names).equals(pq.read_table("in.parquet"), check_metadata=True)
    assert table.column_names[-3:] == ["normalized", "unslang_lang", "unknown"]
    assert table["normalized"].to_pylist() == NORMALIZED
    assert table["unknown"].to_pylist() == [[], None, [], ["qzxvk"]]
    groups = [metadata.row_group(number) for number in range(metadata.num_row_groups)]
    assert [(group.num_rows, group.column(0).compression) for group in groups] == [(3, "ZSTD"), (1, "ZSTD")]


def test_a_large_row_group_is_written_in_parts(normalize, monkeypatch):
    monkeypatch.setattr("unslang_worker.files.parquet.writing._MAX_GROUP_BYTES", 1)
    pq.write_table(pa.table({"n": range(4500), "text": ["thx"] * 4500}), "in.parquet")
    assert normalize("in.parquet -o out.parquet")[0] == 0
    assert pq.read_metadata("out.parquet").num_row_groups == 3
    assert written()["n"] == list(range(4500))


def test_a_pandas_index_and_categories_come_back(normalize):
    frame = pd.DataFrame(
        {"Clean Text": pd.Categorical(["thx", "gr8"])}, index=pd.Index(["b", "a"], name="who")
    )
    frame.to_parquet("in.parquet")
    assert normalize("in.parquet -o out.parquet")[0] == 0
    pd.testing.assert_frame_equal(pd.read_parquet("out.parquet")[["Clean Text"]], frame)
    assert written()["normalized"] == ["thanks", "great"]


def test_a_bad_row_is_reported_and_kept_and_a_deleted_one_gets_no_result(normalize):
    raw = pa.array([b"caf\xe9", b"x" * (MAX_TEXT_LENGTH + 1), b"thx", b"gr8"])
    table = pa.table({"text": raw.view(pa.string()), "deleted": [None, False, True, False]})
    pq.write_table(table, "in.parquet")
    status, _, err = normalize("in.parquet -o out.parquet")
    assert (status, "in.parquet, row 1: not UTF-8" in err, "row 2: 200,001" in err) == (1, True, True)
    output = pq.read_table("out.parquet")
    assert output.select(["text", "deleted"]).equals(table)
    assert output["normalized"].to_pylist() == [None, None, None, "great"]
    assert normalize("in.parquet -o out.parquet --fields normalized")[0] == 1
    assert written() == {
        "id": ["1", "2", "3", "4"],
        "deleted": [False, False, True, False],
        "normalized": [None, None, None, "great"],
    }


def test_fields_are_the_columns_or_with_enrich_the_added_ones(normalize):
    pq.write_table(TABLE, "in.parquet")
    assert normalize("in.parquet -o out.parquet --fields id,normalized")[0] == 0
    assert written() == {"id": [str(2**63 + 1), "2", "3", "4"], "normalized": NORMALIZED}
    assert normalize("in.parquet -o out.parquet --enrich --fields edits --text-field user.bio")[0] == 0
    assert list(written()) == [*TABLE.column_names, "edits"]
    assert [edits and edits[0]["to"] for edits in written()["edits"]] == ["thanks", None] * 2


def test_parquet_becomes_records_a_table_or_lines(normalize):
    pq.write_table(TABLE, "in.parquet")
    status, out, err = normalize("in.parquet --to jsonl")
    first = json.loads(out.splitlines()[0])
    assert (status, "row 2: the text is null" in err) == (1, True)
    assert (first["id"], first["normalized"]) == (str(2**63 + 1), "you are great")
    assert (first["post"]["user"], first["post"]["price"]) == ({"bio": "thx", "tags": [1, None]}, "-1.50")
    assert first["post"]["at"] == "1970-01-01 07:00:00.000000001+0700"
    rows = list(csv.DictReader(io.StringIO(normalize("in.parquet --to csv")[1])))
    assert [row["normalized"] for row in rows] == ["you are great", "", "'=thanks", "we like the qzxvk"]
    assert (rows[2]["text"], rows[2]["score"], rows[2]["price"]) == ("'=thx", "-0.5", "-1.50")
    assert normalize("in.parquet --to text")[1].splitlines() == [text or "" for text in NORMALIZED]


def test_messages_a_table_and_lines_become_parquet(normalize):
    message = '{"id": 1, "text": "so gr8 \\ud83d"}'
    Path("in.jsonl").write_text(f'{message}\n{{"id": 2, "deleted": true}}\n')
    assert normalize("in.jsonl -o out.parquet")[0] == 0
    made = written()
    assert (made["id"], made["deleted"], made["post"][0]) == (["1", "2"], [False, True], message)
    assert made["normalized"] == ["so great \N{REPLACEMENT CHARACTER}", None]
    Path("in.csv").write_text("id,text\n007,thx\n")
    assert normalize("in.csv -o out.parquet")[0] == 0
    assert (written()["id"], written()["normalized"]) == (["007"], ["thanks"])
    Path("in.txt").write_text("thx\n")
    assert normalize("in.txt -o out.parquet --fields normalized")[0] == 0
    assert written() == {"normalized": ["thanks"]}


def test_an_empty_file_keeps_its_schema(normalize):
    pq.write_table(TABLE.slice(0, 0), "in.parquet")
    assert normalize("in.parquet -o out.parquet")[0] == 0
    assert list(written())[-4:] == ["counts", "normalized", "unslang_lang", "unknown"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.parquet -o out.parquet --text-field body", "has no column 'body' (the columns are 'id', 'text'"),
        ("in.parquet -o out.parquet --text-field day", "holds date32[day], not text"),
        ("in.parquet -o in.parquet", "a file that this command reads"),
        ("in.parquet -o out.parquet.gz", "compresses itself"),
        ("in.parquet --from csv --to norm", "converts only to itself"),
        ("cut.parquet -o out.parquet", "cut.parquet can't be read as Parquet"),
        ("holed.parquet -o out.parquet", "holed.parquet can't be read as Parquet"),
    ],
)
def test_what_can_not_be_done_is_refused_and_leaves_no_output(normalize, arguments, message):
    pq.write_table(TABLE, "in.parquet")
    data = Path("in.parquet").read_bytes()
    Path("cut.parquet").write_bytes(data[:-20])
    Path("holed.parquet").write_bytes(data[:5] + b"\xff" * 200 + data[205:])
    status, _, err = normalize(arguments)
    assert (status, message in err) == (2, True), err
    assert not list(Path().glob("*out*"))


def test_a_pipe_is_refused(tmp_path):
    pq.write_table(TABLE, file := io.BytesIO())
    command = [sys.executable, "-m", "unslang_worker", "normalize"]
    done = subprocess.run(command, input=file.getvalue(), capture_output=True)
    assert (done.returncode, b"can't come through a pipe" in done.stderr) == (2, True)


def test_without_the_extra_the_error_gives_the_install_command(normalize, monkeypatch):
    pq.write_table(TABLE, "in.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "unslang_worker.files.parquet.converters", raising=False)
    status, _, err = normalize("in.parquet -o out/")
    assert (status, "pip install '.[parquet]'" in err) == (2, True)
