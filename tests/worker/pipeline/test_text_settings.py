import dataclasses
import json
from hashlib import sha256

import msgspec
import pytest

from unslang import Decision, Dictionary, Options
from unslang.errors import OptionError
from unslang.text_settings import build_normalizer, combine
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings

POST = "@maya u r gr8! #win https://example.org/a 🎉"


def test_every_option_of_the_library_is_a_setting():
    values = {
        "lang": "en",
        "languages": ("en",),
        "packs": ("here",),
        "threshold": 0.5,
        "expand_acronyms": True,
        "mask": ("url",),
        "strip": ("emoji",),
        "strip_special": True,
        "enchant": ("en_GB",),
        "keep_disguises": True,
        "split_hashtags": True,
        "name_emoji": True,
        "replace_surrogates": True,
    }
    assert dataclasses.asdict(TextSettings(**values).options()) == values
    assert TextSettings().options() == Options()


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("default", "@maya you are great! #win https://example.org/a 🎉"),
        ("transformer", "@user you are great! #win http 🎉"),
        ("bare", "you are great win"),
    ],
)
def test_presets_give_what_models_expect(preset, expected):
    assert build_normalizer(TextSettings(preset=preset)).normalize(POST).normalized == expected


def test_a_kind_named_in_a_setting_overrules_the_preset():
    options = TextSettings(preset="transformer", strip=("url",)).options()
    assert (options.mask, options.strip) == (("mention",), ("url",))


def test_files_add_short_forms_and_protect_terms(tmp_path):
    (tmp_path / "own.csv").write_text("zorp,sleep\n")
    (tmp_path / "terms.txt").write_text("u r late\n")
    settings = TextSettings(
        lang="en", dictionary_files=(str(tmp_path / "own.csv"),), term_files=(str(tmp_path / "terms.txt"),)
    )
    assert (
        build_normalizer(settings).normalize("u r gr8, zorp. u r late").normalized
        == "you are great, sleep. u r late"
    )


@pytest.mark.parametrize("tag", ["en-US", "EN_gb", "eng", "en-Latn", "all"])
def test_an_entry_applies_however_its_language_is_written(tmp_path, tag):
    (tmp_path / "own.csv").write_text(f"{tag},zorp,replace,sleep\n")
    normalizer = build_normalizer(TextSettings(lang="en", dictionary_files=(str(tmp_path / "own.csv"),)))
    assert normalizer.normalize("time to zorp").normalized == "time to sleep"


def test_a_region_joins_its_language_unless_it_has_a_pack():
    nap, rest = Decision("replace", "nap"), Decision("replace", "rest")
    live = Dictionary({"en": {"zorp": nap}, "en-US": {"zorp": rest, "blorp": rest}, "en-GB": {"kip": nap}})
    entries = combine(Dictionary(), live, ("en", "en-GB")).entries
    assert entries == {"en": {"zorp": nap, "blorp": rest}, "en-GB": {"kip": nap}}


def test_a_damaged_tag_in_redis_stops_no_worker():
    live = Dictionary({"not a tag": {"zorp": Decision("word")}})
    assert combine(Dictionary(), live, ("en",)).entries == live.entries


def test_plain_text_has_no_fields_to_name():
    with pytest.raises(OptionError, match="no fields"):
        TextSettings(plain_text=True, text_field="body")


def test_a_record_names_the_files_that_made_it(tmp_path):
    own, terms = tmp_path / "own.csv", tmp_path / "terms.txt"
    own.write_text("zorp,sleep\n")
    terms.write_text("gg wp\n")

    def record(**files):
        pipeline = Pipeline(TextSettings(lang="en", **files))
        pipeline.use(Dictionary(version=3))
        return json.loads(pipeline.process([b'{"text": "hi"}'], str).records[0])

    assert record(dictionary_files=(str(own),), term_files=(str(terms),))["dictionary_files"] == [
        f"{file.name}@{sha256(file.read_bytes()).hexdigest()[:10]}" for file in (terms, own)
    ]
    assert "dictionary_files" not in record()


def test_bare_keeps_a_hashtags_words_and_names_emoji_on_request():
    bare = build_normalizer(TextSettings(preset="bare", name_emoji=True))
    assert (
        bare.normalize("#terrible service, #NeverAgain 🎉").normalized
        == "terrible service Never Again party popper"
    )


def test_replacing_surrogates_leaves_none_in_a_record():
    message = rb'{"id": "a\udc00", "text": "thx \ud83d\ude02 \ud83d", "path": "c:\\ud83d", "bio": "\uD83D"}'
    [record] = Pipeline(TextSettings(replace_surrogates=True)).process([message], str).records
    fields = msgspec.json.decode(record)  # As strict as PyArrow.
    assert (fields["id"], fields["text"], fields["normalized"]) == (
        "a\ufffd",
        "thx 😂 \ufffd",
        "thanks 😂 \ufffd",
    )
    assert (fields["post"]["path"], fields["post"]["bio"]) == ("c:\\ud83d", "\ufffd")


def test_entries_of_files_that_have_no_effect_are_reported(tmp_path, caplog):
    own, terms = tmp_path / "own.csv", tmp_path / "terms.txt"
    own.write_text("lang,word,action,to\n*,😂,replace,lol\n*,gg,replace,good game\nen,house,fallback,home\n")
    terms.write_text("gg\nwp\n")
    build_normalizer(TextSettings(dictionary_files=(str(own),), term_files=(str(terms),)))
    assert [message.split()[1] for message in caplog.messages] == ["'gg'", "'😂'", "'house'"]


def test_a_files_entry_that_the_live_dictionary_overrules_is_reported_once(tmp_path, caplog):
    (tmp_path / "own.csv").write_text("zorp,sleep\nblorp,eat\n")
    pipeline = Pipeline(TextSettings(dictionary_files=(str(tmp_path / "own.csv"),)))
    for _ in range(2):
        pipeline.use(Dictionary.of({"zorp": "wake", "blorp": "eat"}))
    assert [message.split()[1] for message in caplog.messages] == ["'zorp'"]
