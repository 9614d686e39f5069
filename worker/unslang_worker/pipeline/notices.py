"""What streams carry besides posts: notices that content must go, and events that ask for nothing."""

from typing import Any

from unslang_worker.pipeline.fields import Fields, as_id, as_string, dig, own_id
from unslang_worker.pipeline.platforms import BLUESKY_POST, bluesky_commit, bluesky_id
from unslang_worker.pipeline.posts import Deletion, account_id

_POST_REMOVALS = ("delete", "drop", "withheld", "status_withheld")
_ACCOUNT_REMOVALS = ("user_delete", "user_protect", "user_suspend", "user_withheld")
_TWITTER_NOTICES = frozenset(
    {"limit", "scrub_geo", "disconnect", "warning", "friends", "info", "delete", "undrop", "tweet_edit"}
    | {"post_edit", "user_undelete", "user_unprotect", "user_unsuspend", "user_profile_modification"}
)
_EVENTS = frozenset(
    {"favorite", "unfavorite", "follow", "unfollow", "block", "unblock", "user_update", "quoted_tweet"}
    | {"notification", "notifications_merged", "filters_changed", "conversation", "encrypted_message"}
    | {"announcement", "announcement.reaction", "announcement.delete"}
)
_BLUESKY_OUTAGES = ("desynchronized", "throttled")
"""An account is inactive for these because of its server, and nobody has asked for its posts to go."""


def means_deleted(flag: Any) -> bool:
    """Whether a field or a cell named `deleted` says yes, as JSON, a database or a spreadsheet writes it."""
    return flag.strip().lower() in ("true", "1") if type(flag) is str else bool(flag == 1)


def find_deletion(fields: Fields) -> Deletion | None:
    """A platform's notice that a post or an account must go."""
    if account := _removed_account(fields):
        return Deletion(account_id(account), account=account)
    if dig(bluesky_commit(fields), "operation") == "delete":
        deleted = bluesky_id(fields)
    elif fields.get("event") == "delete":
        deleted = as_id(fields.get("payload"))
    elif fields.get("action") == "delete":
        deleted = own_id(fields)
    else:
        deleted = _twitter_subject(fields, _POST_REMOVALS, ("status", "tweet", "post"))
    return Deletion(deleted) if deleted else None


def is_other_event(fields: Fields) -> bool:
    """Whether this is a like, a warning, an empty page or the like. Ask `find_deletion` first."""
    kind = as_string(fields.get("$type")) or ""
    if ("did" in fields and "kind" in fields) or kind.startswith("network.bsky.jetstream."):
        return bool(dig(bluesky_commit(fields), "collection") != BLUESKY_POST)
    return (
        (len(fields.keys() - {"timestamp_ms"}) == 1 and not _TWITTER_NOTICES.isdisjoint(fields))
        or as_string(fields.get("event")) in _EVENTS
        or fields.get("action") in ("rehydrate", "scrub_geo")  # The other results of X's compliance jobs.
        or dig(fields, "meta", "result_count") == 0
        or ("errors" in fields and fields.keys() <= {"errors", "meta", "__twarc"})
        or kind == "error"  # Jetstream's last word before it hangs up.
        or fields.get("kind") == "more"  # Reddit's stand-in for comments that were not fetched.
    )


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
