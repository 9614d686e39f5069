"""Where each platform keeps a post's text, id and language.

Everything here takes decoded JSON of any shape: a field of an unexpected type counts as absent.
A post's id is empty where the message gives none.
"""

import html
import re
from typing import Any, TypedDict

from unslang_worker.posts import Deletion, Post

Fields = dict[str, Any]


class _Identified(TypedDict, total=False):
    id: Any
    id_str: Any


class _Repeated(_Identified, total=False):
    user: _Identified | str | int | None
    account: _Identified | str | int | None
    author_id: Any
    text: Any
    full_text: Any
    extended_tweet: Any
    note_tweet: Any
    content: Any
    language: Any


class KnownFields(_Repeated, total=False):
    """The fields that `find_post` reads. Decoding skips the others, which are most of a tweet."""

    lang: Any
    retweeted_status: _Repeated | None
    referenced_tweets: Any
    reblog: _Repeated | None
    did: Any
    commit: Any


_LINE_BREAK = re.compile(r"<br\s*/?>|</li>", re.IGNORECASE)
_BLOCK_END = re.compile(r"</(?:p|blockquote|pre|h[1-6])>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_ESCAPE = re.compile(r"&#?\w{1,32};")
_MASTODON_FIELDS = frozenset({"account", "reblog", "spoiler_text", "visibility", "media_attachments"})
_TWITTER_NOTICES = frozenset(
    {"limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "friends", "info"}
    | {"delete", "user_delete", "user_undelete", "user_protect", "user_unprotect", "user_suspend"}
    | {"user_unsuspend", "user_profile_modification", "withheld", "drop", "undrop", "tweet_edit"}
)
_EVENTS = frozenset(
    {"favorite", "unfavorite", "follow", "unfollow", "block", "unblock", "user_update", "quoted_tweet"}
    | {"notification", "notifications_merged", "filters_changed", "conversation", "encrypted_message"}
    | {"announcement", "announcement.reaction", "announcement.delete"}
)
_POST_REMOVALS = ("delete", "drop", "withheld", "status_withheld")
_ACCOUNT_REMOVALS = ("user_delete", "user_protect", "user_suspend", "user_withheld")
_BLUESKY_OUTAGES = ("desynchronized", "throttled")
"""An account is inactive for these because of its server, and nobody has asked for its posts to go."""
_BLUESKY_POST = "app.bsky.feed.post"


def find_post(fields: Fields, included: dict[str, Fields] | None = None) -> Post | None:
    """The post in a plain object, a tweet, a status or a Jetstream event.

    `included` holds the tweets that came with a Twitter v2 response, by id.
    """
    text = _tweet_text(fields)
    if text is None or "content" in fields:
        post = _mastodon(fields) or _bluesky(fields)
        if post or text is None:
            return post
    original, shown = None, fields
    # A retweet's own text is cut short, whatever `truncated` says.
    if repeated := fields.get("retweeted_status") or (
        "referenced_tweets" in fields and _retweeted(fields, included or {})
    ):
        text, original, shown = _tweet_text(repeated) or text, own_id(repeated) or None, repeated
    account = own_id(dig(shown, "user")) or as_id(dig(shown, "author_id"))
    return Post(own_id(fields), text, _string(fields.get("lang")), original, None, account or None)


def find_deletion(fields: Fields) -> Deletion | None:
    """The notice that a post or an account must go, in any platform's form or in our own."""
    if account := _removed_account(fields):
        return Deletion(f"account:{account}", account=account)
    if dig(fields, "commit", "operation") == "delete":
        deleted = _bluesky_id(fields)
    elif fields.get("event") == "delete":
        deleted = as_id(fields.get("payload"))
    elif fields.get("deleted") is True or fields.get("action") == "delete":
        deleted = own_id(fields)
    else:
        deleted = _twitter_subject(fields, _POST_REMOVALS, ("status", "tweet", "post"))
    return Deletion(deleted) if deleted else None


def is_notice(fields: Fields) -> bool:
    """Whether this is one of the things besides posts that a platform's stream carries."""
    if "did" in fields and "kind" in fields:
        return _string(dig(fields, "commit", "collection")) != _BLUESKY_POST
    return (
        (len(fields.keys() - {"timestamp_ms"}) == 1 and not _TWITTER_NOTICES.isdisjoint(fields))
        or _string(fields.get("event")) in _EVENTS
        or dig(fields, "meta", "result_count") == 0
        or ("errors" in fields and fields.keys() <= {"errors", "meta", "__twarc"})
    )


def includes(page: Fields) -> dict[str, dict[str, Fields]]:
    """What a Twitter v2 response includes beside its posts, by kind and then by key."""
    return {
        kind: {
            as_id(dig(item, "media_key")) or own_id(item): item
            for item in _items(dig(page, "includes", kind))
        }
        for kind in ("tweets", "users", "media", "polls", "places")
    }


def included_by(tweet: Fields, included: dict[str, dict[str, Fields]]) -> dict[str, list[Fields]]:
    """The included things that `tweet` refers to, itself or through a tweet that it quotes or repeats."""
    keys = [own_id(reference) for reference in _items(tweet.get("referenced_tweets"))]
    for each in (tweet, *(included["tweets"].get(key) for key in dict.fromkeys(keys))):
        keys += [dig(each, "author_id"), dig(each, "in_reply_to_user_id"), dig(each, "geo", "place_id")]
        keys += _items(dig(each, "attachments", "media_keys")) + _items(dig(each, "attachments", "poll_ids"))
        keys += [own_id(mention) for mention in _items(dig(each, "entities", "mentions"))]
    wanted = dict.fromkeys(filter(None, map(as_id, keys)))
    found = {kind: [things[key] for key in wanted if key in things] for kind, things in included.items()}
    return {kind: things for kind, things in found.items() if things}


def unescape(text: str) -> str:
    """Only closed HTML escapes: `html.unescape` alone would make a symbol of the `&copy` in a URL's query."""
    return _ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)


def dig(value: Any, *path: str) -> Any:
    """The value at `path` in nested objects, or None."""
    for key in path:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def as_id(value: Any) -> str:
    """An id as a string; empty for anything that is not a string or a number."""
    return str(value) if type(value) in (str, int, float) else ""


def own_id(fields: Any) -> str:
    """Prefers `id_str`: JavaScript tools round Twitter's numeric `id` as they pass it on."""
    return as_id(fields.get("id_str") or fields.get("id")) if type(fields) is dict else ""


def _items(value: Any) -> list[Any]:
    """`value` if it is a list, or else no items."""
    return value if type(value) is list else []


def _string(value: Any) -> str | None:
    return value if type(value) is str else None


def _tweet_text(tweet: Any) -> str | None:
    if type(tweet) is not dict:
        return None
    return _string(
        ("extended_tweet" in tweet and dig(tweet, "extended_tweet", "full_text"))
        or ("note_tweet" in tweet and dig(tweet, "note_tweet", "text"))
        or tweet.get("full_text")
        or tweet.get("text", tweet.get("full_text"))
    )


def _retweeted(tweet: Fields, included: dict[str, Fields]) -> Any:
    for reference in _items(tweet.get("referenced_tweets")):
        if dig(reference, "type") == "retweeted":
            # twarc's flattened files keep the original in the reference itself.
            return included.get(own_id(reference), reference)
    return None


def _removed_account(fields: Fields) -> str:
    if dig(fields, "account", "active") is False and "did" in fields:
        return "" if dig(fields, "account", "status") in _BLUESKY_OUTAGES else as_id(fields["did"])
    return _twitter_subject(fields, _ACCOUNT_REMOVALS, ("user",))


def _twitter_subject(fields: Fields, events: tuple[str, ...], subjects: tuple[str, ...]) -> str:
    """The id in one of these compliance events: under one of `subjects` or, in v1.1, in the event itself."""
    for name in events:
        if type(event := fields.get(name)) is dict:
            return own_id(next((event[subject] for subject in subjects if subject in event), event))
    return ""


def _mastodon(status: Fields) -> Post | None:
    boosted = status.get("reblog")
    shown = boosted if type(boosted) is dict else status
    content = _string(shown.get("content"))
    if content is None or (not content.startswith("<p") and _MASTODON_FIELDS.isdisjoint(status)):
        return None
    if shown is status and _string(status.get("text")):
        return None  # Someone has already turned the HTML into text.
    text = _TAG.sub("", _BLOCK_END.sub("\n\n", _LINE_BREAK.sub("\n", content))).strip()
    lang, account = _string(shown.get("language")), own_id(shown.get("account"))
    return Post(own_id(status), unescape(text), lang, own_id(boosted) or None, account=account or None)


def _bluesky(event: Fields) -> Post | None:
    record = dig(event, "commit", "record")
    text = _string(dig(record, "text"))
    if text is None or dig(event, "commit", "collection") not in (_BLUESKY_POST, None):
        return None
    langs = _items(record.get("langs"))
    lang = _string(langs[0]) if len(langs) == 1 else None
    return Post(_bluesky_id(event), text, lang, account=_string(event.get("did")))


def _bluesky_id(event: Fields) -> str:
    did, key = _string(event.get("did")), _string(dig(event, "commit", "rkey"))
    is_post = dig(event, "commit", "collection") == _BLUESKY_POST
    return f"at://{did}/{_BLUESKY_POST}/{key}" if did and key and is_post else ""
