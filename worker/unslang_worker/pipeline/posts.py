"""What a message can turn out to hold, and the limits on it."""

from typing import Any, Literal, get_args

from msgspec import Raw, Struct

MAX_MESSAGE_BYTES = 16 * 2**20
"""Several times Twitter's largest page, of 500 posts with every expansion."""

MAX_JSON_OBJECTS = 250_000
"""Objects and arrays in one message. Decoded, a tiny one takes twenty times its size."""

TOO_LARGE = f"larger than the limit of {MAX_MESSAGE_BYTES >> 20} MiB"
TOO_DEEP = "the JSON is nested too deeply"

SkipReason = Literal["keep-alive", "not-a-post"]
RejectionReason = Literal[
    "not-utf8", "not-json", "no-text", "too-deep", "too-large", "too-long", "record-too-large"
]
REJECTION_REASONS: tuple[RejectionReason, ...] = get_args(RejectionReason)


InPage = tuple[Any, dict[str, Any]]
"""A decoded page, and one item's own object inside it. Only kept when messages are to be enriched."""


class Post(Struct, gc=False):
    """One text to normalize. Its strings may hold lone surrogates."""

    id: str
    text: str
    lang: str | None = None
    """The platform's own guess."""
    original: str | None = None
    """For a retweet or a boost, the id of the post that it repeats."""
    source: Raw | None = None
    """The JSON that the record passes on as `post`."""
    account: str | None = None
    """The author's id on the platform; for a retweet or a boost, that of the original's author."""
    as_typed: bool = False
    """The platform escapes nothing, so an `&lt;` in the text is what its author typed."""
    in_page: InPage | None = None


class Deletion(Struct, gc=False):
    """A notice that the post `id` must be forgotten, or all of an account's posts."""

    id: str
    source: Raw | None = None
    account: str | None = None
    """Set when a whole account goes. `id` is then `account:ID`."""
    in_page: InPage | None = None


def account_id(account: str) -> str:
    """The id of the deletion that removes all of an account's posts."""
    return f"account:{account}"


class Skip(Struct, frozen=True, gc=False):
    """The message at `index` of its batch is sound, and holds nothing to pass on."""

    index: int
    reason: SkipReason


class Rejection(Struct, frozen=True, gc=False):
    """The message at `index` of its batch can't be used. `detail` says why, without quoting the post."""

    index: int
    reason: RejectionReason
    detail: str


class UnusableMessage(Exception):
    """Raised while one message is read; the pipeline turns it into a `Rejection`."""

    def __init__(self, reason: RejectionReason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail
