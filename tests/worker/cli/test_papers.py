"""`unslang transliterate`, `gloss` and `digest`."""

import json
import subprocess
import sys

import pytest

from unslang_worker.cli.main import main

POST = "the council voted to close three libraries"


@pytest.fixture
def unslang(tmp_path, capsys, monkeypatch):
    """Runs a command on a file with `content`, giving its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)

    def run(command, content=None, name="input.txt"):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(command.split() + [name] * (content is not None))
        return status, *capsys.readouterr()

    return run


def test_transliterate_keeps_lines_in_step_past_blank_and_bad_ones(unslang):
    status, out, err = unslang("transliterate --to kn", b"\xef\xbb\xbfguru\r\n\r\n\xff\r\nramesh")
    assert (status, out) == (1, "ಗುರು\n\n\nರಮೇಶ್\n")
    assert "line 3" in err


def test_transliterate_answers_each_line_of_a_pipe_at_once():
    command = [sys.executable, "-m", "unslang_worker", "transliterate", "--to", "te"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for latin, native in (("meeru", "మీరు"), ("telugu", "తెలుగు")):
            process.stdin.write(f"{latin}\n".encode())
            assert process.stdout.readline().decode() == f"{native}\n"
    assert process.returncode == 0


def test_transliterate_gives_the_n_best_as_text_and_as_json(unslang):
    best = unslang("transliterate --to kn -n 3", "kali\n")[1].rstrip("\n").split("\t")
    line = json.loads(unslang("transliterate --to kn -n 3 --json", "kali\n")[1])
    assert len(set(best)) == 3
    assert [spelling["text"] for spelling in line["words"][0]["spellings"]] == best
    assert line["native"] == best[0]


def test_a_model_adapted_to_a_users_pairs_gives_them_and_still_knows_other_words(unslang):
    assert unslang("transliterate --out mine --train", "Mysore\tಮೈಸೂರು\n", "pairs.tsv")[0] == 0
    assert unslang("transliterate --to kn --model mine", "mysore guru\n")[1] == "ಮೈಸೂರು ಗುರು\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("transliterate", "--to kn"),
        ("transliterate --to kn -n 11", "from 1 to 10"),
        ("transliterate --train pairs.tsv", "--out"),
        ("gloss --to kn --no-starter", "--bilingual"),
        ("gloss --to kn --bilingual none.tsv", "none.tsv"),
        ("digest --since yesterday", "not a time"),
        ("digest --since 1h --until 2h", "earlier"),
        ("digest --topics 0", "from 1"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(unslang, command, cause):
    status, out, err = unslang(command)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_gloss_takes_a_post_too_short_to_tell_for_english(unslang):
    lines = unslang("gloss --to kn --json", "gud mrng\nnaanu ivattu office ge hogtini guru\n")[1].splitlines()
    assert [json.loads(line)["lang"] for line in lines] == ["en", "kn-Latn"]


def test_native_script_is_refused_where_the_output_has_no_place_for_it(tmp_path, capsys):
    (tmp_path / "posts.txt").write_text("naanu guru\n")
    assert main(["normalize", "--native-script", str(tmp_path / "posts.txt")]) == 2
    assert "--to jsonl" in capsys.readouterr().err


def test_gloss_uses_the_users_short_forms_and_dictionary(unslang, tmp_path):
    (tmp_path / "forms.csv").write_text("zb,zebra\n")
    (tmp_path / "mine.tsv").write_text("zebra\tಜೀಬ್ರಾ\n", "utf-8")
    command = "gloss --to kn --lang en --dictionary forms.csv --bilingual mine.tsv"
    assert unslang(command, "my zb\n\nthe giraffe\n")[1] == "ನನ್ನ ಜೀಬ್ರಾ\n\n[giraffe]\n"
    assert json.loads(unslang(f"{command} --json", "my zb\n")[1])["normalized"] == "my zebra"


@pytest.mark.parametrize(
    ("name", "content", "ids"),
    [
        ("posts.txt", f"{POST}\n\n{POST}\n{POST}\n", ["1", "3", "4"]),
        ("posts.csv", f"id,text\na,{POST}\nb,{POST}\nc,{POST}\n", ["a", "b", "c"]),
        (
            "posts.jsonl",
            "".join(json.dumps({"id": id, "text": f"{POST} \ud83d"}) + "\n" for id in range(7, 11))
            + '{"delete": {"status": {"id_str": "8"}}}\n',
            ["7", "9", "10"],
        ),
    ],
)
def test_digest_reads_each_format_and_gives_ids(unslang, name, content, ids):
    status, out, _ = unslang("digest --json", content, name)
    assert (status, [topic["ids"] for topic in json.loads(out)["topics"]]) == (0, [ids])


def test_digest_leaves_out_a_removed_accounts_posts_and_a_deleted_posts_retweets(unslang):
    messages = [{"id": id, "text": POST, "user": {"id": 70 + id}} for id in range(1, 5)]
    messages += [{"id": 5, "text": "RT", "retweeted_status": {"id": 9, "text": POST}}]
    messages += [{"user_delete": {"id": 72}}, {"id": 9, "deleted": True}]
    out = unslang("digest --json", "".join(json.dumps(each) + "\n" for each in messages), "posts.jsonl")[1]
    assert [topic["ids"] for topic in json.loads(out)["topics"]] == [["1", "3", "4"]]


def test_digest_shows_a_post_without_obeying_its_control_characters(unslang):
    _, out, _ = unslang("digest", f"{POST} \x1b[2J\n" * 4)
    assert "4 posts (100.0%), 1 distinct" in out
    assert "(4 times)" in " ".join(out.split())
    assert "\x1b" not in out


def test_digest_of_nothing_says_so(unslang):
    assert unslang("digest", "")[:2] == (0, "0 posts, 0 distinct: 0 topics, and 0 posts in none\n")
