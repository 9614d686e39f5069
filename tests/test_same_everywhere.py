"""The same posts and settings give the same text through every interface."""

import json
import os
import subprocess
from contextlib import closing
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import unslang.frames
import unslang.spark
from tests.worker.stream.line import Line
from tests.worker.stream.process import command
from unslang import load_normalizer
from unslang.sklearn import TextNormalizer

CASES = (Path(__file__).parent / "normalizer" / "engine" / "cases.jsonl").read_text("utf-8").splitlines()
TEXTS = [
    "@maya u wot m8? u need zorp idk https://example.org/a",
    "sy x tau la, jgn mcm tu",
    "gw gak tau, yg penting udh makan",
    "two\nlines &amp; a caf\xe9 \N{PARTY POPPER} #SoHappy",
    "",
    *(json.loads(line)["text"] for line in CASES),
]


@pytest.mark.servers
def test_every_interface_gives_the_same_text(tmp_path, monkeypatch, spark):
    monkeypatch.chdir(tmp_path)
    Path("own.csv").write_text("word,to\nzorp,sleep\n")
    Path("terms.txt").write_text("u wot m8\n")
    Path("unslang.toml").write_text(
        'preset = "transformer"\nexpand_acronyms = true\ndelivery = "at-least-once"\n'
        'dictionary_files = ["own.csv"]\nterm_files = ["terms.txt"]\n'
    )
    posts = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
    messages = [json.dumps(post).encode() for post in posts]
    found = {}

    with closing(Line(os.environ["UNSLANG_KAFKA_BOOTSTRAP_SERVERS"], tmp_path, partitions=1)) as line:
        line.send(*messages)
        line.drained(line.start(config="unslang.toml"))
        found["Kafka"] = [json.loads(message.value())["normalized"] for message in line.read(line.output)]

    Path("posts.jsonl").write_bytes(b"\n".join(messages))
    pq.write_table(pa.Table.from_pylist(posts), "posts.parquet", row_group_size=7)
    backfill = command("normalize posts.jsonl posts.parquet -o out", {"config": "unslang.toml"})
    subprocess.run(**backfill, check=True)
    found["file"] = [
        json.loads(line)["normalized"] for line in Path("out/posts.jsonl").read_bytes().splitlines()
    ]
    found["Parquet"] = pq.read_table("out/posts.parquet")["normalized"].to_pylist()

    normalizer = load_normalizer("unslang.toml")
    for name, kind in {"pandas": pd.DataFrame, "Polars": pl.DataFrame}.items():
        found[name] = unslang.frames.normalize_frame(kind(posts), "text", normalizer)["normalized"].to_list()
    found["scikit-learn"] = TextNormalizer(config="unslang.toml").fit_transform(TEXTS)
    rows = unslang.spark.normalize_frame(spark.createDataFrame(posts), "text", normalizer).collect()
    found["Spark"] = [row.normalized for row in rows]

    expected = [normalizer.normalize(text).normalized for text in TEXTS]
    assert expected[0] == "@user u wot m8? you need sleep i don't know http"
    assert found == dict.fromkeys(found, expected)
