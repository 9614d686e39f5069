"""Fuzzes the readers and the normalizer with atheris: `python -m tests.fuzz [libFuzzer flags]`.

It runs for ten minutes unless given -max_total_time. An input that fails is saved as crash-* or timeout-*;
pass that file to see the failure again.
"""

import io
import json
import os
import sys
import tempfile
from contextlib import suppress
from itertools import chain
from pathlib import Path

try:
    import atheris
except ModuleNotFoundError:
    # No extra has it: on a platform without its wheel, building it needs Clang, and the install would fail.
    sys.exit("fuzzing needs atheris: .venv/bin/pip install atheris")

with atheris.instrument_imports(include=["unslang", "unslang_filters", "unslang_worker"]):
    import unslang.pretokenized  # noqa: F401  Otherwise imported late, and not instrumented.
    from unslang import Dictionary, apply_edits
    from unslang.entries import updated
    from unslang.entry_files import parse_entries, to_csv
    from unslang.errors import OptionError
    from unslang_worker.files.converters import make_converter
    from unslang_worker.files.formats import detect_format
    from unslang_worker.files.input_file import InputError, InputFile
    from unslang_worker.pipeline.pipeline import Pipeline
    from unslang_worker.pipeline.text_settings import TextSettings

PIPELINES = [
    Pipeline(TextSettings()),
    Pipeline(TextSettings(preset="transformer", expand_acronyms=True, text_field="data.text")),
    Pipeline(TextSettings(preset="bare", lang="en", plain_text=True)),
]
SEEDS = [
    b'{"id":1,"text":"u r gr8 \\ud83d","lang":"en","retweeted_status":{"extended_tweet":{"full_text":"a"}}}',
    b'{"data":[{"id":"1","text":"a","referenced_tweets":[{"type":"retweeted","id":"2"}]},{"text":"b"}],'
    b'"includes":{"tweets":[{"id":"2","note_tweet":{"text":"c"},"author_id":"3"}],"users":[{"id":"3"}]}}',
    b'{"event":"update","payload":"{\\"content\\":\\"<p>a&amp;b<br></p>\\",\\"reblog\\":null}"}',
    b'{"did":"d","kind":"commit","commit":{"operation":"delete","collection":"app.bsky.feed.post",'
    b'"rkey":"k","record":{"text":"a","langs":["en"]}}}\n{"delete":{"status":{"id":1.5}}}',
    b'{"$type":"message","payload":{"did":"d","collection":"app.bsky.feed.post","record":{"text":"&lt;"}}}',
    b'{"data":{"children":[{"data":{"body":"a","author":"b","replies":[{"title":"c","selftext":"d"}]}}]}}',
    b'{"items":[{"snippet":{"textDisplay":"<b>a"},"replies":{"comments":[{"content":"b","deleted":true}]}}]}',
    b'window.YTD.tweets.part0 = [{"tweet":{"full_text":"a"}},{"user_delete":{"id":1}}]',
    b'[\n {"text": "a", "x": NaN},\n {"text": "b"}\n]',
    b'\xef\xbb\xbfTitle\r\nid;text;lang\r\n1;"u ""r""\r\ngr8";en\r\n',
    b"lang,word,action,to\nen,'=a,replace,b\n*,c,name,\n",
    b"u\tyou\nsome\nthing\n\n@a\n",
    "RT @a@b.org: Sooo ur GR8 &lt;3 don’t #NotHappy $X 2moro x.com/a :-) 👩‍💻 U.S. 5kg İ w/ idk…".encode(),
]


def check_results(results):
    for result in results:
        assert apply_edits(result.text, result.edits) == result.normalized
        bounds = [0, *(at for edit in result.edits for at in (edit.start, edit.end)), len(result.text)]
        assert bounds == sorted(bounds)
        assert all(0 <= entity.start < entity.end <= len(result.text) for entity in result.entities)


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


def check_record(record):
    with suppress(RecursionError):
        assert json.loads(record.decode(), parse_constant=refuse_constant, parse_int=str)["id"]


def fuzz_message(pipeline, data):
    batch = pipeline.process([data], str)
    assert len({*batch.origins}) + len(batch.skips) + len(batch.rejections) == 1
    check_results(batch.results)
    for record in batch.records:
        check_record(record)
    for rejection in batch.rejections:
        assert rejection.detail.isprintable()


def fuzz_file(pipeline, data, name, to):
    reading, writing = os.pipe()
    os.write(writing, data)
    os.close(writing)
    with io.BufferedReader(io.FileIO(reading)) as file, suppress(InputError):
        input_file = InputFile(file, name)
        converter = make_converter(input_file, pipeline, detect_format(name, input_file.head), to)
        converter.header()
        for output, part, _, _ in chain.from_iterable(map(converter.convert, converter.chunks())):
            check_results(part.results)
            for record in output.splitlines() if to == "jsonl" else ():
                check_record(record)


def fuzz_entries(data, terms):
    try:
        entries = parse_entries(data, "own.csv", terms=terms)
    except OptionError:
        return
    again = parse_entries(to_csv(updated(Dictionary(), entries, 0)), "own.csv")
    assert set(again) == set(entries)


TARGETS = [
    *(lambda data, pipeline=pipeline: fuzz_message(pipeline, data) for pipeline in PIPELINES),
    *(
        lambda data, name=name, to=to: fuzz_file(PIPELINES[0], data, name, to)
        for name in ("posts", "posts.json", "posts.csv", "posts.tsv", "posts.norm")
        for to in (None, "jsonl")
    ),
    lambda data: fuzz_entries(data, terms=False),
    lambda data: fuzz_entries(data, terms=True),
]


def fuzz(data):
    if data:
        TARGETS[data[0] % len(TARGETS)](data[1:])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for target in range(len(TARGETS)):
            for number, seed in enumerate(SEEDS):
                Path(folder, f"{target}-{number}").write_bytes(bytes([target]) + seed)
        corpus = [folder] if all(flag.startswith("-") for flag in sys.argv[1:]) else []
        defaults = ["-max_total_time=600", "-timeout=10", "-max_len=4096"]
        atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:], *corpus], fuzz)
        atheris.Fuzz()
