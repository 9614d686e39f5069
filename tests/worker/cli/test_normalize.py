"""`unslang normalize` on files, called in this process."""

import csv
import gzip
import io
import json
from typing import NamedTuple

import pytest

from unslang import MAX_TEXT_LENGTH
from unslang_worker.cli import normalize as command
from unslang_worker.cli.main import main
from unslang_worker.pipeline import pipeline
from unslang_worker.pipeline.posts import MAX_MESSAGE_BYTES

POSTS = [{"id": "1380242611781386245", "text": "u r gr8"}, {"id": "2", "text": "thank you, café"}]
EXPECTED = [("1380242611781386245", "you are great"), ("2", "thank you, café")]
FIRST, SECOND = (json.dumps(post, ensure_ascii=False) for post in POSTS)
ID = POSTS[0]["id"]
CSV = f'id,text\n{ID},u r gr8\n2,"thank you, café"\n'
PHOTOS = "id,type,caption\n17,photo,u r gr8\n18,text,thx ppl\n19,photo,c u\n"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def pairs(self):
        return [(record["id"], record["normalized"]) for record in map(json.loads, self.out.splitlines())]

    def rows(self, delimiter=","):
        return list(csv.reader(io.StringIO(self.out, newline=""), delimiter=delimiter))


@pytest.fixture
def normalize(tmp_path, capfd, monkeypatch, normalizer):
    # Loading the packs once, not for each case, is what keeps these quick.
    monkeypatch.setattr(pipeline, "build_normalizer", lambda settings: normalizer)
    monkeypatch.setattr(command, "collect_garbage_rarely", lambda: None)
    monkeypatch.chdir(tmp_path)

    def normalize(name, content, *flags):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Run(main(["normalize", name, *flags]), *capfd.readouterr())

    return normalize


SAVED = {
    "clean.jsonl": f"{FIRST}\n{SECOND}\n",
    "windows.jsonl": f"\ufeff{FIRST}\r\n\r\n{SECOND}",
    "joined.jsonl": f"\ufeff{FIRST}\n\ufeff{SECOND}\n",
    "collected.txt": f"\n{FIRST}\n{SECOND}\n",
    "packed.jsonl.gz": gzip.compress(f"{FIRST}\n".encode()) + gzip.compress(f"{SECOND}\n".encode()),
    "array.json": json.dumps(POSTS),
    "indented.JSON": json.dumps(POSTS, indent=2).replace("\n", "\r\n"),
    "objects.json": "\n".join(json.dumps(post, indent=2) for post in POSTS),
    "wrapped.json": json.dumps({"posts": POSTS}, indent=2),
    "tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": post} for post in POSTS], indent=2),
    "2013_01.js": f"Grailbird.data.tweets_2013_01 = \n [ {FIRST}, {SECOND} ];",
    "clean.csv": CSV,
    "described.csv": CSV.replace("id,text", "tweet_id,Text Tweet"),
    "described": CSV.replace("id,text", "Id,cleanComment"),
    "dated.csv": f"Tweets, March\nSaved,2024-03-01\n\n{CSV}",
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "unnamed": CSV,
    "mac.csv": CSV.replace("\n", "\r"),
    "excel.csv": f"\ufeffTweets;\r\n;\r\nTweet ID;TEXT\r\n{ID};u r gr8\r\n;\r\n2;thank you, café\r\n",
    "doubled.csv": f"Saved today\n\n{CSV}".replace("\n", "\r\r\n"),
    "titled.csv": f"Tweet\n\n{CSV}",
    "typed.csv": f'id, text\n{ID}, u r gr8\n2, "thank you, café"\n',
    "joined.csv": f'id,text\n{ID},u r gr8\nid,text\n2,"thank you, café"\n',
    "clean.tsv": f"text\tid\nu r gr8\t{ID}\nthank you, café\t2\n",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_ones_result(normalize, name):
    run = normalize(name, SAVED[name], "--to", "jsonl")
    assert (run.status, run.err, run.pairs()) == (0, "", EXPECTED)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_as_the_cause_and_can_be_given(normalize, encoding):
    refused = normalize("posts.csv", CSV.encode(encoding))
    assert refused.status > 0
    assert "--encoding" in refused.err
    assert (
        normalize("posts.csv", CSV.encode(encoding), "--encoding", encoding, "--to", "jsonl").pairs()
        == EXPECTED
    )


def test_text_gives_a_line_for_each_line(normalize):
    run = normalize("posts.txt", b"[sigh] u r gr8\r\n\r\ncaf\xe9\nthank\ryou\n{hugs}")
    assert run.out == "[sigh] you are great\n\n\nthank\ryou\n{hugs}\n"
    assert run.status == 1
    assert "posts.txt, line 3: not UTF-8" in run.err


def test_a_post_without_an_id_is_named_by_its_line(normalize):
    assert normalize("posts.txt", "\nu r gr8\n", "--to", "jsonl").pairs() == [("2", "you are great")]


def test_a_table_keeps_its_cells_and_delimiter_and_gains_columns(normalize):
    run = normalize("posts.csv", 'Lang;Text;n\nen;"u r gr8\r\nthank ""you""";007\nen;;8\n')
    header, first, second = run.rows(";")
    assert header == ["Lang", "Text", "n", "normalized", "unslang_lang", "unknown"]
    assert first == ["en", 'u r gr8\r\nthank "you"', "007", 'you are great\r\nthank "you"', "en", ""]
    assert second[:4] == ["en", "", "8", ""]


def test_a_rows_record_keeps_every_cell(normalize):
    run = normalize("posts.csv", "text,tag,tag\nhello,a,b\n", "--to", "jsonl")
    assert json.loads(run.out)["post"] == {"text": "hello", "tag.2": "a", "tag.3": "b"}


def test_a_table_without_a_header_is_read_by_column_number(normalize):
    assert "--text-field" in normalize("posts.tsv", "positive\tu r gr8\n").err
    run = normalize("posts.tsv", "positive\tu r gr8\n", "--text-field", "2")
    assert run.out == "positive\tu r gr8\tyou are great\ten\t\n"


@pytest.mark.parametrize(
    ("content", "flags", "texts"),
    [
        ("1,hello\n2,there\n1,2\n", ["--text-field", "2"], ["hello", "there", "2"]),
        ("Tweet\ndate,text\ntoday,hello\n", [], ["hello"]),
        ("tweet\nnice, post\ntweet\n", [], ["nice, post", "tweet"]),
        ("Tweets\nSentiment,Text Tweet\ngood,hi\n", [], ["hi"]),
        ("Tweets, March\ntext,label\nhi,good\n", [], ["hi"]),
        (",text\n0,hi\n1,there\n", [], ["hi", "there"]),
        ("text,2019,2020\nhi there,1,2\n", [], ["hi there"]),
        ("retweet_count,Tweet URL,context,tweet_content\n1,x.com/1,a,hi\n", [], ["hi"]),
        (PHOTOS, ["--text-field", "caption"], ["u r gr8", "thx ppl", "c u"]),
        (PHOTOS, ["--text-field", "3"], ["u r gr8", "thx ppl", "c u"]),
        ("no,isi\n1,hi\n", ["--text-field", "2"], ["hi"]),
        ("18,text,thx ppl\n19,photo,c u\n", ["--text-field", "3"], ["thx ppl", "c u"]),
        ("text,thx\nphoto,c u\n", ["--text-field", "2"], ["thx", "c u"]),
        ("NA,hi\n2,there\n", ["--text-field", "2"], ["hi", "there"]),
    ],
)
def test_neither_a_row_nor_a_title_is_taken_for_the_header(normalize, content, flags, texts):
    run = normalize("posts.csv", content, "--to", "jsonl", *flags)
    assert [json.loads(line)["text"] for line in run.out.splitlines()] == texts


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (PHOTOS, []),
        (PHOTOS, ["--text-field", "text"]),
        (PHOTOS.replace("\n", "\n\n"), []),
        ("kind,caption\nphoto,hi\ncomment,yo\n", []),
        ("18,text,thx ppl\n19,photo,c u\n", []),
        ("text,thx ppl\nphoto,c u\n", []),
        ("good,nice tweet\nbad,no way\n", []),
        ("caption\nhi\ntext\nbye\n", []),
        ("text me later\nc u\n", []),
        ("Tweets\nid,caption\n1,hi\n2,yo\n", []),
        ("tweet_id,tweet_type,caption\n1,photo,hi\n", []),
        ("raw_text,clean_text\nHi!,hi\n", []),
    ],
)
def test_a_table_with_no_sure_text_column_is_refused(normalize, content, flags):
    run = normalize("posts.csv", content, *flags)
    assert (run.status, run.out) == (2, "")
    assert "--text-field" in run.err


def test_a_name_in_the_list_of_columns_can_be_pasted_back(normalize):
    name = "Qu'a écrit la personne interrogée"
    content = "a," * 20 + f"{name}\n" + "1," * 20 + "u r gr8\n"
    assert name in normalize("posts.csv", content).err
    assert normalize("posts.csv", content, "--text-field", name, "--to", "text").out == "you are great\n"


def test_a_row_marked_deleted_is_no_live_post(normalize):
    content = "id,deleted,text\n1,TRUE,u r gr8\n2,,u r gr8\n"
    records = map(json.loads, normalize("posts.csv", content, "--to", "jsonl").out.splitlines())
    assert [(each["id"], "deleted" in each) for each in records] == [("1", True), ("2", False)]
    assert [row[3] for row in normalize("posts.csv", content).rows()] == ["normalized", "", "you are great"]


def test_a_table_that_is_normalized_in_parts_keeps_its_rows_together(normalize, monkeypatch):
    whole = normalize("posts.csv", CSV)
    monkeypatch.setattr(pipeline, "_PART_SIZE", 30)
    assert normalize("posts.csv", CSV) == whole


def test_commas_in_a_table_of_one_column_are_text(normalize):
    assert normalize("posts.csv", "text\nthank you, café\n").rows()[1][:2] == ["thank you, café"] * 2


def test_quotation_marks_in_unquoted_tsv_swallow_no_rows(normalize):
    texts = ['"open', "middle", 'shut"', '"So" she said', '"never shut']
    content = "id\ttext\n" + "".join(f"{number}\t{text}\n" for number, text in enumerate(texts))
    run = normalize("posts.tsv", content, "--to", "jsonl")
    assert [json.loads(line)["text"] for line in run.out.splitlines()] == texts


def test_cells_that_we_write_are_no_formulas(normalize):
    texts = ["=1+1", "-2+3", "@SUM(1)", "@a |b", "@maya hello (again)"]
    content = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    escaped = [row[2] for row in normalize("posts.jsonl", content, "--to", "csv").rows()[1:]]
    assert escaped == ["'=1+1", "'-2+3", "'@SUM(1)", "'@a |b", "@maya hello (again)"]
    assert normalize("posts.csv", "text\n=1+1\n").rows()[1][1] == "'=1+1"
    assert normalize("posts.csv", "text\n=1+1\n", "--no-escape-formulas").rows()[1][1] == "=1+1"


def test_a_deletion_is_kept_in_a_table(normalize):
    run = normalize("posts.jsonl", '{"delete": {"status": {"id": 5}}}\n', "--to", "csv")
    assert [row[:2] for row in run.rows()] == [["id", "deleted"], ["5", "true"]]


def test_norm_is_normalized_from_its_first_column_alone(normalize):
    run = normalize("posts.norm", "u\tWRONG\nr\t\ngr8\n\nthank\tx\nyou\n")
    assert run.out == "u\tyou\nr\tare\ngr8\tgreat\n\nthank\tthank\nyou\tyou\n"


BAD = {
    "cut.jsonl": (f'{FIRST}\n{{"id": 3, "te\n{SECOND}\n', "line 2: not JSON"),
    "first.jsonl": (f'{{"id": 3,\n{FIRST}\n{SECOND}\n', "line 1: not JSON"),
    "null.jsonl": (f'{FIRST}\n\n{{"text": null}}\n{SECOND}\n', "line 3: the field 'text' is not a string"),
    "huge.jsonl": (f"{FIRST}\n{'x' * 2 * MAX_MESSAGE_BYTES}\n{SECOND}\n", "line 2: larger than the limit"),
    "item.json": (
        f'[\n {FIRST},\n {{"text": "a"b",\n  "x":\n  {{"text": "c"}}}},\n {SECOND}\n]',
        "line 3: not JSON",
    ),
    "deep.json": (f"[\n{FIRST},\n{'[' * 100_000}\n{SECOND}\n]", "line 3: the JSON is nested too deeply"),
    "comment.json": (f"// saved today\n{json.dumps(POSTS, indent=2)}", "line 1: not JSON"),
    "cut.json": (f"[\n{FIRST},\n{SECOND},\n", "line 4: the array has no closing ]"),
    "comma.csv": (CSV.replace("\n2,", "\n3,yes, no\n2,"), "line 3: 3 cells under 2 columns"),
    "quote.csv": (CSV.replace("text\n", 'text\n3,"yes\n'), "line 2: a quotation mark is not closed"),
    "short.csv": (CSV + "3\n", "line 4: the row ends before the column 'text'"),
    "rounded.csv": (CSV + "1.38024E+18,hi\n", "line 4: a spreadsheet has rounded the id"),
    "long.csv": (CSV + f"3,{'a' * (MAX_TEXT_LENGTH + 1)}\n", "line 4: 200,001 characters"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_line_is_reported_and_costs_only_itself(normalize, name):
    content, message = BAD[name]
    run = normalize(name, content, "--to", "jsonl")
    assert (run.status, run.pairs()) == (1, EXPECTED)
    assert f"{name}, {message}" in run.err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("posts.xlsx", b"PK\x03\x04rest", "workbook"),
        ("posts.csv", "id,words\n1,hi\n", "no column 'text' (its first row is 'id', 'words')"),
        ("posts.csv", "id,kind,words\n1,post,hi\n", "no column 'text'"),
        ("posts.csv", "text,Text\na,b\n", "two columns named"),
        ("posts.csv", "", "is empty"),
        ("posts.gz", b"\x1f\x8bjunk and more junk", "damaged or unfinished gzip"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(normalize, name, content, message):
    run = normalize(name, content)
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_an_unfinished_gzip_file_gives_what_it_has(normalize):
    run = normalize("posts.jsonl.gz", gzip.compress(f"{FIRST}\n{SECOND}\n".encode())[:-6])
    assert (run.status, run.pairs()) == (2, EXPECTED)


def test_the_output_file_takes_its_format_from_its_name_and_is_never_the_input(normalize, tmp_path):
    assert normalize("posts.csv", "\ufeff" + CSV, "-o", "out.tsv").status == 0
    assert (tmp_path / "out.tsv").read_text("utf-8").startswith("\ufeffid\ttext\tnormalized")
    assert normalize("posts.csv", CSV, "-o", "./posts.csv").status == 2
    assert (tmp_path / "posts.csv").read_text("utf-8") == CSV


@pytest.mark.parametrize(
    ("name", "content", "written"),
    [("a.jsonl", '{"text": "gr8"}', "great\n"), ("a.norm", "gr8\n", "gr8\tgreat\n")],
)
def test_an_output_named_txt_holds_text(normalize, tmp_path, name, content, written):
    assert normalize(name, content, "-o", "out.txt").status == 0
    assert (tmp_path / "out.txt").read_text("utf-8") == written


@pytest.mark.parametrize(
    ("name", "message"), [("gone.csv", "normalize: gone.csv: No such file"), ("u r gr8", "standard input")]
)
def test_a_missing_file_is_named(normalize, capfd, name, message):
    assert main(["normalize", name]) == 2
    assert message in capfd.readouterr().err


def test_the_bare_command_lists_the_commands(capfd):
    assert main([]) == 2
    assert "normalize a file" in capfd.readouterr().err


def test_the_summary_agrees_with_the_records(normalize):
    run = normalize("posts.txt", "u r gr8 at the qzxvk\nthe qzxvk is here\n", "--to", "jsonl", "--summary")
    records = [json.loads(line) for line in run.out.splitlines()]
    assert f"OOV rate: {sum(record['oov'] for record in records) / 10:.1%} of 10 words" in run.err
    assert "Top unknown words: qzxvk (2)" in run.err


GONE = '{"id": "3", "deleted": true}'


@pytest.mark.parametrize(
    ("name", "content", "flags", "expected"),
    [
        ("a.jsonl", FIRST, "--fields normalized", ['{"schema":1,"normalized":"you are great"}']),
        ("a.txt", "u r gr8", "--fields id,words", ['{"schema":1,"id":"1","words":3}']),
        ("a.jsonl", f"{FIRST}\n{GONE}", "--enrich", [FIRST[:-1] + ',"normalized":"you are great"}', GONE]),
        (
            "a.jsonl",
            f"{FIRST}\n{GONE}",
            "--fields words --to csv",
            ["id,deleted,words", f"{ID},,3", "3,true,"],
        ),
        ("a.csv", "id,text\n1,u r gr8", "--fields normalized,id", ["normalized,id", "you are great,1"]),
        ("a.csv", "id,text\n1,=1 zqxjv", "--fields text,unknown", ["text,unknown", "'=1 zqxjv,zqxjv"]),
        (
            "a.csv",
            "id,text\n1,u r gr8",
            "--enrich --fields id,oov",
            ["id,text,unslang_id,oov", "1,u r gr8,1,3"],
        ),
    ],
)
def test_chosen_fields_in_each_format(normalize, name, content, flags, expected):
    run = normalize(name, content + "\n", *flags.split())
    assert (run.status, run.out.splitlines()) == (0, expected)


@pytest.mark.parametrize("flags", ["--fields id --to text", "--enrich --to csv"])
def test_an_output_without_room_for_the_fields_is_refused(normalize, flags):
    run = normalize("a.jsonl", FIRST, *flags.split())
    assert (run.status, "--to jsonl" in run.err) == (2, True)
