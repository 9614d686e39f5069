import json

import jsonschema
import pytest

from tests.worker.pipeline.test_pipeline import SCHEMA
from unslang import Result
from unslang_worker.pipeline.native_script import LONGEST_POST, native_forms
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings


def record(text, **settings):
    messages = [None, b'{"delete": {"status": {"id": 1}}}', json.dumps({"text": text}).encode()]
    return json.loads(Pipeline(TextSettings(**settings)).process(messages, str).records[-1])


def test_a_romanized_post_gains_its_native_form_only_when_asked():
    text = "meeru ela unnaru @ravi https://example.org \ud83d"
    made = record(text, lang="te-Latn", native_script=True, preset="transformer")
    jsonschema.validate(made, SCHEMA)
    assert (made["text"], made["native"]) == (text, "మీరు ఎలా ఉన్నారు @user http \ud83d")
    assert "native" not in record(text, lang="te-Latn")


@pytest.mark.parametrize(
    ("lang", "text", "native"),
    [("kn-Latn", "guru", "ಗುರು"), ("en", "guru", None), ("kn-Latn", "a " * LONGEST_POST, None)],
    ids=["romanized", "english", "too long"],
)
def test_each_post_of_a_batch_is_written_by_its_own_language(lang, text, native):
    posts = [("te-Latn", "meeru"), (lang, text), ("kn-Latn", "naanu")]
    results = [Result(text, text, lang, [], [], [], 1, 0, "", 0) for lang, text in posts]
    assert native_forms(results) == ["మీరు", native, "ನಾನು"]
