import codecs
import json
from importlib.resources import files

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unslang import MAX_TEXT_LENGTH, Decision, Dictionary, apply_edits
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.posts import MAX_JSON_OBJECTS, MAX_MESSAGE_BYTES
from unslang_worker.pipeline.text_settings import TextSettings

SCHEMA = json.loads(files("unslang_worker").joinpath("record.schema.json").read_text())
POST = b'{"id": "1", "text": "u r gr8"}'


@pytest.fixture(scope="module")
def process(normalizer):
    def process(*messages, **settings):
        pipeline = Pipeline(TextSettings(**settings), normalizer)
        return pipeline.process(messages, lambda index: f"at-{index}")

    return process


def records(batch):
    return [record and json.loads(record.decode()) for record in batch.records]


def test_a_record_holds_the_result_and_the_message_verbatim(process):
    message = b'{"id": 7,  "text": "u r gr8", "price": 1.10, "big": 1e999}'
    batch = process(message)
    (record,) = records(batch)
    assert (record["schema"], record["id"], record["normalized"]) == (1, "7", "you are great")
    assert batch.records[0].endswith(b'"post":' + message + b"}")


def test_a_setting_drops_the_message(process):
    batch = process(POST, b'{"delete": {"status": {"id": 2}}}', keep_post=False)
    assert ["post" in record for record in records(batch)] == [False, False]


@pytest.mark.parametrize("id", ["0", "9007199254740993", "18446744073709551617", "12.0"])
@pytest.mark.parametrize("text", ["hi", "cut \\ud83d"])
@pytest.mark.parametrize("text_field", [None, "text"])
def test_numeric_ids_stay_exact(process, id, text, text_field):
    batch = process(f'{{"id": {id}, "text": "{text}"}}'.encode(), text_field=text_field)
    assert records(batch)[0]["id"] == id


def test_a_post_without_an_id_is_named_by_its_place(process):
    batch = process(POST, b'{"text": "a", "id": null}', b'[{"text": "b"}, {"text": "c"}]')
    assert [record["id"] for record in records(batch)] == ["1", "at-1", "at-2.1", "at-2.2"]
    assert batch.origins == [0, 1, 2, 2]


def test_half_an_emoji_does_not_cost_the_post(process):
    (record,) = records(process(b'{"id": 1, "text": "u r gr8 \\ud83d", "other": "\\udc00"}'))
    assert record["normalized"] == "you are great \ud83d"
    assert record["post"] == {"id": 1, "text": "u r gr8 \ud83d", "other": "\udc00"}


def test_the_nan_that_python_writes_becomes_null(process):
    (record,) = records(process(b'{"id": 1, "text": "hi", "place": NaN}'))
    assert record["post"] == {"id": 1, "text": "hi", "place": None}


def test_deletions_and_tombstones_keep_their_place_among_posts(process):
    notice = {"delete": {"status": {"id": 5, "id_str": "5"}}}
    batch = process(POST, json.dumps(notice).encode(), None, b"\r\n", b'{"limit": {"track": 3}}', POST)
    assert records(batch)[1:3] == [{"schema": 1, "id": "5", "deleted": True, "post": notice}, None]
    assert (batch.origins, batch.deletions, batch.tombstones, len(batch.results)) == ([0, 1, 2, 5], 1, 1, 2)
    assert [(skip.index, skip.reason) for skip in batch.skips] == [(3, "keep-alive"), (4, "not-a-post")]


BAD_MESSAGES = {
    "cut off": (b'{"id": 1, "text": "sec', "not-json"),
    "bare text": (b"secret words", "not-json"),
    "Latin-1 text": (b'{"text": "secret caf\xe9"}', "not-utf8"),
    "Latin-1 in a field that is only passed on": (b'{"text": "secret", "user": "Jos\xe9"}', "not-utf8"),
    "another field": (b'{"id": 1, "body": "secret"}', "no-text"),
    "a number for a text": (b'{"id": 1, "text": 1.5}', "no-text"),
    "a bare string": (b'"secret"', "no-text"),
    "a page with one bad post": (b'{"data": [{"text": "secret"}, {"id": 2}]}', "no-text"),
    "deep": (b'{"text": "secret", "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "too-deep"),
    "long": (b'{"text": "' + b"a" * (MAX_TEXT_LENGTH + 1) + b'"}', "too-long"),
    "many": (b'{"text": "secret", "x": [' + b"{}," * MAX_JSON_OBJECTS + b"{}]}", "too-large"),
    "large": (b'{"text": "secret", "x": "' + b"a" * MAX_MESSAGE_BYTES + b'"}', "too-large"),
}


@pytest.mark.parametrize("name", BAD_MESSAGES)
def test_a_bad_message_is_rejected_alone_and_is_not_quoted(process, name):
    message, reason = BAD_MESSAGES[name]
    batch = process(POST, message, POST)
    (rejection,) = batch.rejections
    assert (rejection.index, rejection.reason, batch.origins) == (1, reason, [0, 2])
    assert "sec" not in rejection.detail


def test_a_wrong_text_field_is_told_what_fields_there_are(process):
    detail = process(b'{"id": 1, "body": "hi", "%b": ""}' % (name := "é" * 50).encode()).rejections[0].detail
    assert f"'body', '{name}'" in detail
    assert "--text-field" in detail


def test_settings_name_nested_text_and_id_fields(process):
    message = b'{"key": 9, "id": 1, "text": "no", "payload": {"body": "u r gr8"}}'
    (record,) = records(process(message, text_field="payload.body", id_field="key"))
    assert (record["id"], record["normalized"]) == ("9", "you are great")


def test_a_deletion_is_one_whichever_fields_the_settings_name(process):
    messages = b'{"key": 9, "id": 1, "body": "x", "deleted": true}', b'{"key": 8, "deleted": true}'
    batch = process(*messages, text_field="body", id_field="key")
    assert (batch.posts, batch.deleted) == ([], ["9", "8"])


@pytest.mark.parametrize(
    ("message", "normalized"),
    [
        ({"text": "u r gr8 &lt; me"}, "you are great < me"),
        ({"content": "<p>u r gr8 &amp;lt; &lt; me</p>"}, "you are great &lt; < me"),
        ({"did": "d", "commit": {"record": {"text": "u r gr8 &lt; me"}}}, "you are great &lt; me"),
    ],
)
def test_an_escape_is_undone_only_where_the_platform_made_it(process, message, normalized):
    (result,) = process(json.dumps(message).encode()).results
    assert result.normalized == apply_edits(result.text, result.edits) == normalized


def test_a_batch_gives_the_same_records_in_parts_and_keeps_no_mass_of_edits(process, monkeypatch):
    messages = [json.dumps({"id": id, "text": "u r gr8 " * 20}).encode() for id in range(5)] + [None]
    whole = process(*messages)
    monkeypatch.setattr("unslang_worker.pipeline.pipeline._PART_SIZE", 400)
    monkeypatch.setattr("unslang_worker.pipeline.pipeline._MOST_EDITS_KEPT", 10)
    parted = process(*messages)
    assert parted.records == whole.records
    kept, made = ([edit for result in batch.results for edit in result.edits] for batch in (parted, whole))
    assert [edit.rule for edit in kept] == [edit.rule for edit in made]
    assert len(set(map(id, kept))) < 5


def test_plain_text_messages_are_never_read_as_json(process):
    batch = process(b"u r gr8", POST, plain_text=True)
    assert [record["text"] for record in records(batch)] == ["u r gr8", POST.decode()]


def test_live_decisions_join_those_of_files_and_overrule_them(tmp_path):
    (tmp_path / "own.csv").write_text("lang,word,to\nen,zorp,sleep\nen,blarg,work\nen,fleem,eat\n")
    pipeline = Pipeline(TextSettings(lang="en", dictionary_files=(str(tmp_path / "own.csv"),)))
    live = {"en": {"blarg": Decision("replace", "play")}, "*": {"fleem": Decision("word")}}
    pipeline.use(Dictionary(live, 4))
    (result,) = pipeline.process([b'{"text": "zorp blarg fleem"}'], str).results
    assert (result.normalized, result.dictionary) == ("sleep play fleem", 4)
    pipeline.use(Dictionary({}, 5))
    assert pipeline.process([b'{"text": "zorp blarg fleem"}'], str).results[0].normalized == "sleep work eat"


def test_the_schema_accepts_records_and_describes_each_of_their_fields(process, request, tmp_path):
    examples = (request.config.rootpath / "examples" / "posts.jsonl").read_bytes().splitlines()
    *posts, deletion = records(process(*examples, b'{"user_delete": {"id": 2}}'))
    (terms := tmp_path / "terms.txt").write_text("guru")
    romanized = Pipeline(TextSettings(lang="kn-Latn", native_script=True, term_files=(str(terms),)))
    posts += records(romanized.process([b'{"text": "namaskara guru"}'], str))
    for record in (*posts, deletion):
        jsonschema.validate(record, SCHEMA)
    seen = {
        "post": posts,
        "deletion": [deletion],
        "edit": [edit for post in posts for edit in post["edits"]],
        "entity": [entity for post in posts for entity in post["entities"]],
    }
    for name, objects in seen.items():
        assert set().union(*objects) == set(SCHEMA["$defs"][name]["properties"])


def test_the_schema_accepts_the_records_of_real_payloads(process, data):
    messages = [line for path in data.glob("formats/*.jsonl") for line in path.read_bytes().splitlines()]
    validator = jsonschema.Draft202012Validator(SCHEMA)
    assert [validator.is_valid(record) for record in records(process(*messages))] == [True] * 144


@pytest.mark.parametrize("change", [{"schema": 2}, {"id": 1}, {"deleted": False}, {"edits": [{"start": 0}]}])
def test_the_schema_refuses_other_records(process, change):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(records(process(POST))[0] | change, SCHEMA)


KEYS = st.sampled_from(
    "id id_str text full_text extended_tweet retweeted_status referenced_tweets type data includes tweets"  # noqa: SIM905
    " content reblog account did kind commit record langs collection delete status event payload lang"
    " $type deleted body author title selftext replies children items snippet note_post spoiler_text".split()
)
LEAVES = st.none() | st.integers() | st.floats() | st.text(st.characters(), max_size=8)
VALUES = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=12
)


@given(st.lists(VALUES.map(lambda value: json.dumps(value).encode()) | st.binary() | st.none(), max_size=5))
def test_every_message_is_accounted_for_once(process, messages):
    batch = process(*messages)
    others = [each.index for each in (*batch.skips, *batch.rejections)]
    assert sorted([*set(batch.origins), *others]) == list(range(len(messages)))
    assert len(records(batch)) == len(batch.results) + batch.deletions + batch.tombstones


SIMPLE = st.fixed_dictionaries(
    {"text": st.text(st.characters(), max_size=8)},
    optional={
        "id": LEAVES | st.booleans(),
        "lang": LEAVES,
        "id_str": LEAVES,
        "full_text": LEAVES,
        "x": VALUES,
    },
)


@given(st.lists(SIMPLE.map(lambda value: json.dumps(value).encode()), max_size=3))
def test_a_record_does_not_depend_on_whether_every_field_is_decoded(process, messages):
    # A byte-order mark sends a message past the shortcut.
    assert process(*messages).records == process(*(codecs.BOM_UTF8 + each for each in messages)).records


def test_bytes_that_are_not_utf8_are_rejected_in_a_field_that_is_not_read(process):
    batch = process(POST, b'{"text": "hi", "place": "M\xfcnchen"}')
    assert (len(batch.records), [each.reason for each in batch.rejections]) == (1, ["not-utf8"])


def test_a_batch_names_the_posts_that_were_deleted(process):
    batch = process(POST, b'{"delete": {"status": {"id": 2}}}', None, b'{"user_delete": {"id": 3}}')
    assert batch.deleted == ["2", "account:3"]
    assert records(batch)[-1].items() >= {"id": "account:3", "deleted": True, "account": "3"}.items()


def test_a_cut_off_message_is_told_where_its_open_string_starts(normalizer):
    [rejection] = Pipeline(TextSettings(), normalizer=normalizer).process([b'{"text": "cut'], str).rejections
    assert rejection.detail == "not JSON: Unterminated string starting at character 10"
