"""Messages that hold several posts: where those are, and which of a page's extras belong to each."""

from typing import Any

from unslang_worker.pipeline.fields import Fields, as_id, as_list, dig, own_id

Included = dict[str, dict[str, Fields]]
"""What an X response includes beside its posts, by kind and then by key."""

_LISTS = ("data", "statuses", "results", "posts", "tweets", "items")
_INCLUDED_KINDS = ("tweets", "posts", "users", "media", "polls", "places")


def members(page: Any) -> list[Any] | None:
    """The posts of an array, of a page or of a Reddit listing. None for anything else."""
    lists = (page, *(dig(page, name) for name in _LISTS), dig(page, "data", "children"))
    return next((each for each in lists if type(each) is list), None)


def take_replies(comment: Fields, remove: bool) -> list[Fields]:
    """The replies that Reddit and YouTube nest in a comment."""
    nested = comment.get("replies")
    replies = [each for each in members(nested) or as_list(dig(nested, "comments")) if type(each) is dict]
    if replies and remove:
        del comment["replies"]
    return replies


def includes(page: Any) -> Included:
    return {
        kind: {as_id(dig(item, "media_key")) or own_id(item): item for item in items}
        for kind in _INCLUDED_KINDS
        if (items := as_list(dig(page, "includes", kind)))
    }


def references(tweet: Fields) -> list[Any]:
    """The posts that a v2 tweet repeats, quotes or answers."""
    return as_list(tweet.get("referenced_posts") or tweet.get("referenced_tweets"))


def included_post(included: Included, id: str) -> Any:
    return dig(included, "posts", id) or dig(included, "tweets", id)


def included_by(tweet: Fields, included: Included) -> dict[str, list[Fields]]:
    """The included things that `tweet` refers to, itself or through a tweet that it quotes or repeats."""
    keys = [own_id(reference) for reference in references(tweet)]
    for each in (tweet, *(included_post(included, key) for key in dict.fromkeys(keys))):
        keys += [dig(each, "author_id"), dig(each, "in_reply_to_user_id"), dig(each, "geo", "place_id")]
        keys += as_list(dig(each, "attachments", "media_keys")) + as_list(
            dig(each, "attachments", "poll_ids")
        )
        keys += [own_id(mention) for mention in as_list(dig(each, "entities", "mentions"))]
    wanted = dict.fromkeys(filter(None, map(as_id, keys)))
    found = {kind: [things[key] for key in wanted if key in things] for kind, things in included.items()}
    return {kind: things for kind, things in found.items() if things}
