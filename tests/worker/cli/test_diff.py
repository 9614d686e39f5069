import gzip
import json

import pytest

from unslang import Edit, apply_edits
from unslang_worker.cli.main import main


def record(id, text, *edits, **fields):
    """Each edit is what is written, which is found in the text, and what it becomes."""
    made = [Edit(text.index(old), text.index(old) + len(old), to, "test", 1) for old, to in edits]
    spans = [{"start": edit.start, "end": edit.end, "to": edit.to} for edit in made]
    return {"id": id, "text": text, "normalized": apply_edits(text, made), "edits": spans} | fields


@pytest.fixture
def diff(tmp_path, capfd):
    def run(before, after, *flags, status=0):
        for name, records in (("before", before), ("after", after)):
            lines = [each if isinstance(each, str) else json.dumps(each) for each in records]
            (tmp_path / name).write_text("\n".join(lines))
        assert main(["diff", str(tmp_path / "before"), str(tmp_path / "after"), *flags]) == status
        return capfd.readouterr()

    return run


def changes(output):
    return [(c["word"], c["before"], c["after"], c["posts"]) for c in json.loads(output.out)["changes"]]


def test_changes_are_grouped_by_word_and_replacement_commonest_first(diff):
    before = [
        record("1", "😀 thx, ur late", ("thx", "thanks"), ("ur", "you're")),
        record("2", "Ur cat \ud83d"),
        record("3", "ur dog, UR bird"),
        record("4", "some thng", ("thng", "thing")),
        record("5", "all is well", lang="en"),
    ]
    after = [
        record("5", "all is well", lang="de"),
        record("4", "some thng", ("some thng", "something")),
        record("3", "ur dog, UR bird", ("ur", "your"), ("UR", "YOUR")),
        record("2", "Ur cat \ud83d", ("Ur", "Your")),
        record("1", "😀 thx, ur late", ("thx", "thanks"), ("ur", "your")),
    ]
    output = diff(before, after, "--json")
    assert changes(output) == [
        ("ur", "ur", "your", 2),
        ("some thng", "some thing", "something", 1),
        ("ur", "you're", "your", 1),
    ]
    found = json.loads(output.out)
    assert (found["posts"], found["changed"], found["other_language"]) == (5, 4, 1)
    assert found["changes"][2]["examples"] == [
        {"id": "1", "before": "😀 thanks, you're late", "after": "😀 thanks, your late"}
    ]
    text = diff(before, after, "--limit", "1").out
    assert text.startswith("4 of 5 posts changed (80.00%).")
    assert all(part in text for part in ("2  ur: (as written) -> your", "+ Your cat", "2 rarer changes"))


def test_posts_without_a_partner_are_counted_and_deletions_passed_over(diff):
    gone = {"id": "1", "deleted": True}
    before = [gone, record("1", "a"), record("1", "a"), record("2", "b"), record("3", "c")]
    after = [record("1", "a"), record("2", "another"), "null", record("4", "d")]
    found = json.loads(diff(before, after, "--json").out)
    counts = [found[name] for name in ("posts", "changed", "other_text", "only_before", "only_after")]
    assert counts == [1, 0, 1, 2, 1]


def test_records_without_edits_are_compared_word_by_word(diff):
    before, after = (
        [{"id": "1", "normalized": "idk what ur on"}],
        [{"id": "1", "normalized": "no idea what your on"}],
    )
    assert changes(diff(before, after, "--json")) == [("idk", "idk", "no idea", 1), ("ur", "ur", "your", 1)]


def test_a_bad_line_is_reported_and_a_file_of_raw_posts_refused(diff):
    good = record("1", "a \x1b[2J b")
    output = diff([good, "{", '{"id": "2"}'], [record("1", good["text"], ("b", "c"))], status=1)
    assert ("line 2" in output.err, "line 3" in output.err, "\x1b" in output.out) == (True, True, False)
    assert "holds no records" in diff([{"id": "1", "text": "a"}], [good], status=2).err


def test_it_shows_what_a_dictionary_does_to_what_normalize_writes(tmp_path, capfd):
    (tmp_path / "posts.txt").write_text("we need some zorblax\nall is well\n")
    (tmp_path / "own.csv").write_text("word,action,to\nzorblax,fallback,sleep\n")
    files = [str(tmp_path / name) for name in ("before.jsonl", "after.jsonl")]
    for file, flags in zip(files, ([], ["--dictionary", str(tmp_path / "own.csv")]), strict=True):
        assert main(["normalize", str(tmp_path / "posts.txt"), "--lang", "en", "-o", file, *flags]) == 0
    (tmp_path / "after.gz").write_bytes(gzip.compress((tmp_path / "after.jsonl").read_bytes()))
    assert main(["diff", files[0], str(tmp_path / "after.gz"), "--json"]) == 0
    assert changes(capfd.readouterr()) == [("zorblax", "zorblax", "sleep", 1)]
