"""`fields` and `enrich`."""

import json

import pytest
from msgspec.structs import replace

from unslang import Normalizer, Options
from unslang.errors import OptionError
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.records import FIELDS
from unslang_worker.pipeline.text_settings import TextSettings

POST = b'{"id": 1, "text": "@maya u r gr8 #NotBad zqxjv"}'
DELETION = b'{"delete": {"status": {"id_str": "1"}}}'
LIKE = b'{"did": "did:plc:a", "kind": "commit", "commit": {"collection": "app.bsky.feed.like"}}'
GREAT = {"text": "u r gr8", "normalized": "you are great"}


@pytest.fixture
def process(normalizer):
    def run(*messages, **settings):
        return Pipeline(TextSettings(**settings), normalizer).process(messages, str)

    return run


@pytest.mark.parametrize("name", FIELDS)
def test_a_chosen_field_is_the_full_records(process, name):
    [full] = map(json.loads, process(POST).records)
    [small] = map(json.loads, process(POST, fields=(name,), native_script=True).records)
    assert small == {key: value for key, value in full.items() if key in ("schema", name)}


def test_a_deletion_keeps_what_says_what_to_forget(process):
    batch = process(
        DELETION, b'{"user_delete": {"id": 7}}', None, b'{"text": "gr8 \\ud83d"}', fields=("text",)
    )
    assert batch.records == [
        b'{"schema":1,"id":"1","deleted":true}',
        b'{"schema":1,"id":"account:7","deleted":true,"account":"7"}',
        None,
        b'{"schema":1,"text":"gr8 \\ud83d"}',
    ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"fields": ("normalised",)}, "no field 'normalised'; choose from id, text, normalized"),
        ({"fields": ("post",), "keep_post": False}, "--no-keep-post"),
        ({"fields": ("post",), "enrich": True}, "--enrich"),
        ({"fields": ("native",)}, "--native-script"),
    ],
)
def test_a_field_that_cannot_be_given_is_refused(settings, cause):
    with pytest.raises(OptionError, match=cause):
        TextSettings(**settings)


def test_an_enriched_message_keeps_its_bytes(process):
    own = b'{ "price": 1.10, "n": 12345678901234567890123, "text": "u r gr8" }'
    assert process(own + b"\r\n", enrich=True).records == [own[:-1] + b',"normalized":"you are great"}']


@pytest.mark.parametrize("key", ["lang", "l\\u0061ng"])
def test_a_field_of_the_users_is_never_overwritten(process, key):
    own = b'{"text": "u r gr8 \\ud83d", "%b": "mine", "unslang_lang": 2, "user": {"words": 0}}' % key.encode()
    [enriched] = process(own, enrich=True, fields=("lang", "words")).records
    assert json.loads(enriched) == json.loads(own) | {"unslang_unslang_lang": "en", "words": 3}


def test_whatever_is_no_post_passes_an_enriching_stream_as_it_came(process):
    batch = process(LIKE, DELETION, b"\r\n", None, b"junk", POST, enrich=True)
    assert (batch.records[:3], batch.record_origins) == ([LIKE, DELETION, None], [0, 1, 3, 5])


@pytest.mark.parametrize(
    "page",
    [
        lambda post: {"data": [post, post, json.loads(DELETION)], "meta": {"next": "b"}},
        lambda post: {"data": [post], "includes": {"users": [{"id": "1"}]}},
        lambda post: [post],
    ],
)
def test_a_page_stays_one_message_and_each_of_its_posts_is_enriched(process, page):
    [enriched] = process(json.dumps(page({"text": "u r gr8"})).encode(), enrich=True).records
    assert json.loads(enriched) == page(GREAT)


def test_nested_replies_stay_where_they_are(process):
    def thread(**added):
        comment = {"body": "u r gr8", "subreddit": "a", **added}
        return comment | {"replies": {"data": {"children": [{"kind": "t1", "data": comment}]}}}

    [enriched] = map(json.loads, process(json.dumps(thread()).encode(), enrich=True).records)
    [reply] = enriched["replies"]["data"]["children"]
    assert (enriched["normalized"], reply["normalized"], reply["data"]["body"]) == ("you are great",) * 2 + (
        "u r gr8",
    )


def test_a_bare_text_is_enriched_as_an_object(process):
    assert json.loads(process(b"u r gr8", enrich=True, plain_text=True).records[0]) == GREAT


SWITCHES = [name for name, default in vars(Options()).items() if default is False]
LINKED = [
    "@maya u r gr8 #NotBad http://t.co/abc",
    "(#gr8day) c u 2moro, @ppl_r_gr8: w/ #u https://example.com/u/r!",
    "RT @a f u c k #l o l @b thx",
    "aku tak tau @di ambil #rupa nya yg mana",
]


@pytest.mark.parametrize(
    "options",
    [{}, {"mask": ("url",)}, {"strip": ("hashtag",)}, *({name: True} for name in SWITCHES)],
    ids=str,
)
def test_sparing_the_entities_changes_nothing_else(options):
    normalizer, texts = Normalizer(Options(**options)), LINKED * 30  # Enough for the array path.
    spared = normalizer.normalize_many(texts, entities=False)
    full = normalizer.normalize_many(texts)
    assert full[0].entities
    assert spared == [replace(result, entities=[]) for result in full]


def test_nor_does_it_in_real_tweets(normalizer, data):
    texts = (data / "en/tweets.bench.txt").read_text("utf-8").split("\n")[:5000]
    full = [replace(result, entities=[]) for result in normalizer.normalize_many(texts)]
    assert normalizer.normalize_many(texts, entities=False) == full


@pytest.mark.parametrize(("fields", "spared"), [((), False), (("entities",), False), (("id",), True)])
def test_entities_are_spared_only_when_unwritten_and_no_queue_needs_them(normalizer, fields, spared):
    pipeline = Pipeline(TextSettings(fields=fields), normalizer)
    assert pipeline.process([POST], str).results[0].entities
    pipeline.spare_unwritten_fields()
    assert (pipeline.process([POST], str).results[0].entities == []) == spared
