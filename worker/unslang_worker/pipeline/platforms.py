"""Where each platform keeps a post's text, id, language and author. An id that is not given is empty."""

import html
import re
from typing import Any, TypedDict

from unslang_worker.pipeline.fields import Fields, as_id, as_list, as_string, dig, own_id
from unslang_worker.pipeline.pages import Included, included_post, references
from unslang_worker.pipeline.posts import Post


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
    note_post: Any
    content: Any
    spoiler_text: Any
    language: Any


class KnownFields(_Repeated, total=False):
    """The fields that `find_post` reads, and `deleted`. Decoding skips the others, most of a tweet."""

    deleted: Any
    lang: Any
    retweeted_status: _Repeated | None
    referenced_tweets: Any
    referenced_posts: Any
    reblog: _Repeated | None
    did: Any
    commit: Any


BLUESKY_POST = "app.bsky.feed.post"
HTML_ESCAPE = re.compile(r"&#?\w{1,32};")

_LINE_BREAK = re.compile(r"<br\s*/?>|</li>", re.IGNORECASE)
_BLOCK_END = re.compile(r"</(?:p|blockquote|pre|h[1-6])>", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_MASTODON_FIELDS = frozenset({"account", "reblog", "spoiler_text", "visibility", "media_attachments"})
_REDDIT_FIELDS = frozenset(
    {"selftext", "subreddit", "parent_id", "link_id", "permalink", "created_utc", "author", "score"}
)


def find_post(fields: Fields, included: Included) -> Post | None:
    """The post in a plain object, a tweet, a status or a Jetstream event."""
    text = _tweet_text(fields)
    if text is None or "content" in fields:
        post = _mastodon(fields) or _bluesky(fields)
        if post or text is None:
            return post
    original, shown = None, fields
    # A retweet's own text is cut short, whatever `truncated` says.
    if repeated := fields.get("retweeted_status") or (
        ("referenced_tweets" in fields or "referenced_posts" in fields) and _retweeted(fields, included)
    ):
        text, original, shown = _tweet_text(repeated) or text, own_id(repeated) or None, repeated
    post = Post(own_id(fields), text, as_string(fields.get("lang")), original)
    if type(shown) is dict and ("user" in shown or "author_id" in shown):
        post.account = own_id(shown.get("user")) or as_id(shown.get("author_id")) or None
    return post


def find_collected_post(fields: Fields) -> Post | None:
    """The post in what snscrape, Reddit or YouTube gives. Rule out a page first: it may use these names."""
    return _youtube(fields) or _reddit(fields) or _snscrape(fields)


def bluesky_commit(event: Fields) -> Any:
    """Jetstream's older events nest the commit, and its current ones are the commit."""
    return event.get("commit", event if "did" in event else None)


def bluesky_id(event: Fields) -> str:
    commit = bluesky_commit(event)
    did, key = as_string(event.get("did")), as_string(dig(commit, "rkey"))
    is_post = dig(commit, "collection") == BLUESKY_POST
    return f"at://{did}/{BLUESKY_POST}/{key}" if did and key and is_post else ""


def unescape(text: str) -> str:
    """Only closed HTML escapes: `html.unescape` alone would make a symbol of the `&copy` in a URL's query."""
    return HTML_ESCAPE.sub(lambda escape: html.unescape(escape[0]), text)


def _tweet_text(tweet: Any) -> str | None:
    if type(tweet) is not dict:
        return None
    return as_string(
        ("extended_tweet" in tweet and dig(tweet, "extended_tweet", "full_text"))
        or ("note_post" in tweet and dig(tweet, "note_post", "text"))
        or ("note_tweet" in tweet and dig(tweet, "note_tweet", "text"))
        or tweet.get("full_text")
        or tweet.get("text", tweet.get("full_text"))
    )


def _retweeted(tweet: Fields, included: Included) -> Any:
    for reference in references(tweet):
        if dig(reference, "type") in ("retweeted", "reposted"):
            # twarc's flattened files keep the original in the reference itself.
            return included_post(included, own_id(reference)) or reference
    return None


def _mastodon(status: Fields) -> Post | None:
    boosted = status.get("reblog")
    shown = boosted if type(boosted) is dict else status
    content, warning = as_string(shown.get("content")), as_string(shown.get("spoiler_text"))
    if not warning and (
        content is None or (not content.startswith("<p") and _MASTODON_FIELDS.isdisjoint(status))
    ):
        return None
    if shown is status and as_string(status.get("text")):
        return None  # Someone has already turned the HTML into text.
    text = _paragraphs(warning, _from_html(content or ""))
    lang, account = as_string(shown.get("language")), own_id(shown.get("account"))
    return Post(own_id(status), text, lang, own_id(boosted) or None, account=account or None, as_typed=True)


def _bluesky(event: Fields) -> Post | None:
    commit = bluesky_commit(event)
    text = as_string(dig(commit, "record", "text"))
    if text is None or commit.get("collection") not in (BLUESKY_POST, None):
        return None
    if commit.get("operation") == "delete":
        return None
    langs = as_list(commit["record"].get("langs"))
    lang = as_string(langs[0]) if len(langs) == 1 else None
    return Post(bluesky_id(event), text, lang, account=as_string(event.get("did")), as_typed=True)


def _youtube(item: Fields) -> Post | None:
    comment = dig(item, "snippet", "topLevelComment") or item
    text, shown = (as_string(dig(comment, "snippet", name)) for name in ("textOriginal", "textDisplay"))
    if text is None and shown is not None:
        text = _from_html(shown)
    account = as_string(dig(comment, "snippet", "authorChannelId", "value"))
    return (
        None if text is None else Post(own_id(comment) or own_id(item), text, account=account, as_typed=True)
    )


def _reddit(thing: Fields) -> Post | None:
    title, body = as_string(thing.get("title")), as_string(thing.get("selftext") or thing.get("body"))
    is_submission = title is not None and ("selftext" in thing or "subreddit" in thing)
    # Without Reddit's other fields, a `body` is as likely to be a request's or a mail's.
    if not is_submission and (body is None or _REDDIT_FIELDS.isdisjoint(thing)):
        return None
    return Post(own_id(thing), _paragraphs(title, body), account=as_string(thing.get("author_fullname")))


def _snscrape(tweet: Fields) -> Post | None:
    repeated = tweet.get("retweetedTweet")
    shown = repeated if type(repeated) is dict else tweet
    text = as_string(shown.get("rawContent", shown.get("content")))
    if text is None:
        return None
    lang, account = as_string(tweet.get("lang")), own_id(shown.get("user"))
    return Post(own_id(tweet), text, lang, own_id(repeated) or None, account=account or None)


def _from_html(markup: str) -> str:
    return unescape(_TAG.sub("", _BLOCK_END.sub("\n\n", _LINE_BREAK.sub("\n", markup))).strip())


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
