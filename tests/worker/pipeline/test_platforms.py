import codecs
import json

import pytest

from unslang_worker.pipeline.messages import MessageReader
from unslang_worker.pipeline.posts import Deletion, Post

DID = "did:plc:abc"
BLUESKY_ID = f"at://{DID}/app.bsky.feed.post/3k"


def read(message):
    """What a message holds, after checking that it is the same when every field is decoded."""
    encoded = message if isinstance(message, bytes) else json.dumps(message).encode()
    found = MessageReader().read(encoded)
    assert MessageReader().read(codecs.BOM_UTF8 + encoded) == found
    return found


def jetstream(operation, collection="app.bsky.feed.post", **record):
    commit = {"operation": operation, "collection": collection, "rkey": "3k", "record": record}
    return {"did": DID, "kind": "commit", "commit": commit}


def current(event):
    """An older Jetstream event in today's form."""
    kind = f"network.bsky.jetstream.subscribeEvents#{event['kind']}"
    flat = event.get("commit") or {event["kind"]: event[event["kind"]]}
    return {"$type": "message", "payload": {"$type": kind, "did": DID, **flat}}


def youtube(id, **snippet):
    return {"kind": "youtube#comment", "id": id, "snippet": snippet}


def status(content, **more):
    return {"id": "1", "content": content, "account": {"id": "9"}, "language": "en", "reblog": None} | more


RETWEET_V2 = {"id": "1", "text": "RT @a: cu…", "referenced_tweets": [{"type": "retweeted", "id": "2"}]}
REPOST = {"id": "1", "text": "RT @a: cu…", "referenced_posts": [{"type": "retweeted", "id": "2"}]}
POSTS = {
    "plain": ({"id": 1, "text": "hi", "data": [1], "content": 5}, Post("1", "hi")),
    "a rounded id": ({"id": 1.0, "id_str": "11", "text": "hi", "lang": "in"}, Post("11", "hi", "in")),
    "extended": ({"id": 1, "text": "cu…", "extended_tweet": {"full_text": "cut"}}, Post("1", "cut")),
    "full text": ({"id": 1, "full_text": "whole"}, Post("1", "whole")),
    "retweet": (
        {
            "id": 1,
            "text": "RT @a: cu…",
            "retweeted_status": {"id": 2, "extended_tweet": {"full_text": "cut"}},
        },
        Post("1", "cut", None, "2"),
    ),
    "quote": ({"id": 1, "text": "mine", "quoted_status": {"id": 2, "text": "theirs"}}, Post("1", "mine")),
    "archive": ({"tweet": {"id_str": "1", "full_text": "old"}}, Post("1", "old")),
    "v2 long": ({"data": {"id": "1", "text": "cu…", "note_tweet": {"text": "cut"}}}, Post("1", "cut")),
    "v2 retweet of a long post": (
        {
            "data": RETWEET_V2,
            "includes": {"tweets": [{"id": "2", "text": "c…", "note_tweet": {"text": "cut"}}]},
        },
        Post("1", "cut", None, "2"),
    ),
    "v2 retweet without its original": ({"data": RETWEET_V2}, Post("1", "RT @a: cu…", None, "2")),
    "status": (
        status('<p>hi <a href="x">@<span>bo</span></a><br />1 &lt;b&gt; 2</p><p>e.org/?a&amp;copy=1</p>'),
        Post("1", "hi @bo\n1 <b> 2\n\ne.org/?a&copy=1", "en"),
    ),
    "status with only a picture": (status("", text=None), Post("1", "", "en")),
    "boost": (status("", reblog=status("<p>hi</p>", id="2", language="de")), Post("1", "hi", "de", "2")),
    "streamed status": (
        {"event": "update", "payload": json.dumps(status("<p>hi</p>"))},
        Post("1", "hi", "en"),
    ),
    "Jetstream": (jetstream("create", text="hi", langs=["pt"]), Post(BLUESKY_ID, "hi", "pt")),
    "Jetstream today": (current(jetstream("create", text="hi", langs=["pt"])), Post(BLUESKY_ID, "hi", "pt")),
    "Jetstream unwrapped": (current(jetstream("create", text="hi"))["payload"], Post(BLUESKY_ID, "hi")),
    "not deleted": ({"id": 1, "text": "hi", "deleted": False}, Post("1", "hi")),
    "X long": ({"id": "1", "text": "cu…", "note_post": {"text": "cut"}}, Post("1", "cut")),
    "X repost of a long post": (
        {"data": REPOST, "includes": {"posts": [{"id": "2", "text": "c…", "note_post": {"text": "cut"}}]}},
        Post("1", "cut", None, "2"),
    ),
    "status with a warning": (status("<p>hi</p>", spoiler_text="a<b"), Post("1", "a<b\n\nhi", "en")),
    "status with only a warning": (status("", spoiler_text="cw"), Post("1", "cw", "en")),
    "boost with a warning": (
        status("", reblog=status("<p>hi</p>", id="2", spoiler_text="cw")),
        Post("1", "cw\n\nhi", "en", "2"),
    ),
    "snscrape": ({"id": 1, "rawContent": "hi", "content": "old", "lang": "en"}, Post("1", "hi", "en")),
    "older snscrape": ({"id": 1, "content": "hi"}, Post("1", "hi")),
    "snscrape retweet": (
        {"id": 1, "rawContent": "RT @a: cu…", "retweetedTweet": {"id": 2, "rawContent": "cut"}},
        Post("1", "cut", None, "2"),
    ),
    "Reddit comment": ({"id": "c", "body": "hi", "subreddit": "a", "replies": ""}, Post("c", "hi")),
    "Reddit post": ({"kind": "t3", "data": {"id": "p", "title": "a", "selftext": "b"}}, Post("p", "a\n\nb")),
    "Reddit link": ({"id": "p", "title": "a", "selftext": None}, Post("p", "a")),
    "YouTube": ({"items": [youtube("y", textOriginal="a<b", textDisplay="a&lt;b")]}, Post("y", "a<b")),
    "YouTube's HTML": (youtube("y", textDisplay="<b>it&#39;s</b><br>me"), Post("y", "it's\nme")),
    "a page with a description": ({"content": "no", "posts": [{"id": 1, "text": "hi"}]}, Post("1", "hi")),
}


@pytest.mark.parametrize("name", POSTS)
def test_each_platforms_post_is_found_whole(name):
    message, expected = POSTS[name]
    (post,) = read(message)
    assert json.loads(bytes(post.source)) == message
    assert Post(post.id, post.text, post.lang, post.original) == expected


@pytest.mark.parametrize(
    ("message", "id"),
    [
        ({"delete": {"status": {"id": 1, "id_str": "12", "user_id": 3}}}, "12"),
        ({"data": {"delete": {"tweet": {"id": "12", "author_id": "3"}}}}, "12"),
        ({"id": "12", "action": "delete", "reason": "deleted"}, "12"),
        ({"event": "delete", "payload": "12"}, "12"),
        ({"id": "12", "deleted": True}, "12"),
        ({"id": "12", "text": "x", "deleted": True}, "12"),
        ({"id": "12", "text": "x", "deleted": 1}, "12"),
        ({"data": {"id": "12", "text": "x", "deleted": "true"}}, "12"),
        ({"data": {"id": "12", "text": "x"}, "deleted": True}, "12"),
        (status("<p>x</p>", id="12", deleted=True), "12"),
        (jetstream("delete"), BLUESKY_ID),
        (jetstream("delete", text="x"), BLUESKY_ID),
        (current(jetstream("delete")), BLUESKY_ID),
        ({"drop": {"status": {"id": 1, "id_str": "12", "user_id": 3}}}, "12"),
        ({"status_withheld": {"id": 12, "user_id": 3, "withheld_in_countries": ["DE"]}}, "12"),
        ({"data": {"withheld": {"post": {"id": "12", "author_id": "3"}}}}, "12"),
    ],
)
def test_a_deletion_has_the_id_that_its_post_had(message, id):
    (deletion,) = read(message)
    assert (type(deletion), deletion.id) == (Deletion, id)
    assert deletion.account is None


def account_event(active, status=None):
    return {"did": DID, "kind": "account", "account": {"active": active, "did": DID, "status": status}}


@pytest.mark.parametrize(
    ("message", "account"),
    [
        ({"user_delete": {"id": 7, "timestamp_ms": "1"}}, "7"),
        ({"user_suspend": {"id": 7}}, "7"),
        ({"user_withheld": {"user": {"id": 1, "id_str": "7"}, "withheld_in_countries": ["DE"]}}, "7"),
        ({"data": {"user_protect": {"user": {"id": "7"}}}}, "7"),
        (account_event(False, "deleted"), DID),
        (current(account_event(False, "takendown")), DID),
    ],
)
def test_an_account_that_goes_is_a_deletion(message, account):
    (deletion,) = read(message)
    assert (type(deletion), deletion.id, deletion.account) == (Deletion, f"account:{account}", account)


@pytest.mark.parametrize(
    ("message", "account"),
    [
        ({"text": "hi", "user": "maya", "account": 5}, None),
        ({"text": "hi", "user": {"id": 1, "id_str": "7"}}, "7"),
        ({"text": "RT", "user": {"id": 1}, "retweeted_status": {"text": "hi", "user": {"id": 7}}}, "7"),
        ({"data": {"text": "hi", "author_id": "7"}}, "7"),
        (
            {
                "data": RETWEET_V2 | {"author_id": "1"},
                "includes": {"tweets": [{"id": "2", "author_id": "7"}]},
            },
            "7",
        ),
        (status("", reblog=status("<p>hi</p>", account={"id": "7"})), "7"),
        (jetstream("create", text="hi"), DID),
    ],
)
def test_a_post_has_the_account_that_wrote_its_text(message, account):
    assert read(message)[0].account == account


@pytest.mark.parametrize(
    "message",
    [
        {"limit": {"track": 5}, "timestamp_ms": "1"},
        {"scrub_geo": {"user_id": 1}},
        {"delete": {"favorite": {"tweet_id": 1}}},
        {"event": "favorite", "target_object": {"text": "liked"}},
        {"meta": {"result_count": 0}},
        {"errors": [{"title": "operational-disconnect"}]},
        {"data": {"user_unprotect": {"user": {"id": "1"}}}},
        {"undrop": {"status": {"id": 1}}},
        account_event(True),
        current(account_event(True)),
        current(jetstream("delete", "app.bsky.feed.like")),
        {
            "$type": "message",
            "payload": {"$type": "network.bsky.jetstream.subscribeEvents#info", "name": "x"},
        },
        {"$type": "error", "error": "ConsumerTooSlow"},
        {"id": "1", "action": "rehydrate"},
        account_event(False, "throttled"),
        {"data": []},
        {"event": "notification", "payload": "{}"},
        {"did": DID, "kind": "identity", "identity": {}},
        jetstream("delete", "app.bsky.feed.like"),
        jetstream("create", "org.example.note", text="not a post"),
    ],
)
def test_other_events_are_neither_posts_nor_errors(message):
    assert read(message) == []


def test_replies_nested_in_a_comment_are_posts_of_their_own():
    def listing(*children):
        return {"kind": "Listing", "data": {"children": list(children)}}

    def comment(id, replies=""):
        return {"kind": "t1", "data": {"id": id, "body": "hi", "author": "x", "replies": replies}}

    post, more = (
        {"kind": "t3", "data": {"id": "p", "title": "t", "selftext": ""}},
        {"kind": "more", "data": {}},
    )
    found = read([listing(post), listing(comment("a", listing(comment("b"), more)), comment("c"))])
    assert [each.id for each in found] == ["p", "a", "b", "c"]
    assert "replies" not in json.loads(bytes(found[1].source))["data"]
    top, reply = (youtube(id, textOriginal="hi") for id in "ab")
    thread = {"id": "a", "snippet": {"topLevelComment": top}, "replies": {"comments": [reply]}}
    assert [each.id for each in read({"items": [thread]})] == ["a", "b"]


def test_a_repost_in_a_page_keeps_the_original():
    original = {"id": "2", "text": "cut"}
    first, _ = read({"data": [REPOST, {"text": "hi"}], "includes": {"posts": [original]}})
    assert (first.text, json.loads(bytes(first.source))["includes"]) == ("cut", {"posts": [original]})


def test_each_post_of_a_page_keeps_what_it_refers_to_and_no_more():
    users = [{"id": "7", "name": "A"}, {"id": "8", "name": "B"}]
    original = {"id": "2", "text": "cut", "author_id": "7"}
    other = {"id": "3", "text": "hi", "author_id": "8"}
    first, second = read({"data": [RETWEET_V2, other], "includes": {"users": users, "tweets": [original]}})
    assert (first.text, second.text) == ("cut", "hi")
    assert json.loads(bytes(first.source))["includes"] == {"tweets": [original], "users": users[:1]}
    assert json.loads(bytes(second.source)) == {"data": other, "includes": {"users": users[1:]}}


@pytest.mark.parametrize(
    ("name", "posts", "repeats", "deletions"),
    [
        ("twitter_v1.1", 25, 3, 0),
        ("twitter_v2.pages", 100, 47, 0),
        ("twitter_v2.edited", 1, 0, 0),
        ("bluesky_jetstream", 17, 0, 1),
    ],
)
def test_real_payloads_need_no_settings(data, name, posts, repeats, deletions):
    lines = (data / "formats" / f"{name}.jsonl").read_bytes().splitlines()
    items = [item for line in lines for item in read(line)]
    found = [item for item in items if isinstance(item, Post)]
    assert (len(found), len(items) - len(found)) == (posts, deletions)
    assert len({item.id for item in items}) == len(items)
    assert [post.text.startswith("RT @") for post in found if post.original] == [False] * repeats
