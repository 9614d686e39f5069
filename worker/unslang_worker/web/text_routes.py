"""Routes that work on text, and change nothing."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Raw, Struct

from unslang import Explanation
from unslang_worker.dictionary.desk import Desk
from unslang_worker.records import Record
from unslang_worker.web.exchange import (
    MAX_BULK_BYTES,
    TheDesk,
    decode,
    documented,
    json_body,
    read_body,
    reply,
)

MAX_POSTS = 10_000
MAX_EXPLAINED_LENGTH = 25_000
_QUICK_BYTES = 8_000
"""Up to here, handing the work to a thread would take about as long as doing it."""

router = APIRouter(tags=["text"])


class Posts(Struct):
    """Each is `{"id": ..., "text": ...}`, with the id optional, or a platform's own payload."""

    posts: list[dict[str, Any]]


class _RawPosts(Struct):
    posts: list[Raw]


class Records(Struct):
    """`skipped` has the indexes of messages that hold no post, such as likes."""

    posts: list[Record]
    skipped: list[int] = []


class Text(Struct, forbid_unknown_fields=True):
    """`lang` is a hint, as a platform's own guess would be."""

    text: str
    lang: str | None = None


@router.post("/normalize", **documented(Records, Posts))
async def normalize(request: Request) -> Response:
    """Normalize posts with the dictionary as it is now. One unusable post refuses the whole request."""
    desk, body = request.app.state.desk, await read_body(request, MAX_BULK_BYTES)
    quick = len(body) <= _QUICK_BYTES
    records = _records(desk, body) if quick else await run_in_threadpool(_records, desk, body)
    return Response(records, media_type="application/json")


@router.post("/explain", **documented(Explanation, Text))
def explain(body: Annotated[Text, json_body(Text)], desk: TheDesk) -> Response:
    """Normalize one text, and say what became of each token and why."""
    if len(body.text) > MAX_EXPLAINED_LENGTH:
        raise HTTPException(413, f"only texts of up to {MAX_EXPLAINED_LENGTH:,} characters are explained")
    return reply(desk.pipeline().normalizer.explain(body.text, body.lang))


def _records(desk: Desk, body: bytes) -> bytes:
    posts = _split(body)
    if len(posts) > MAX_POSTS:
        raise HTTPException(413, f"a request takes up to {MAX_POSTS:,} posts; send them in parts")
    batch = desk.pipeline().process([bytes(post) for post in posts], lambda index: str(index + 1))
    if batch.rejections:
        first = batch.rejections[0]
        status = 413 if first.reason in ("too-long", "too-large") else 422
        raise HTTPException(status, f"posts[{first.index}]: {first.detail}")
    skipped = b',"skipped":%a' % [skip.index for skip in batch.skips] if batch.skips else b""
    return b'{"posts":[%b]%b}' % (b",".join(filter(None, batch.records)), skipped)


def _split(body: bytes) -> list[Raw]:
    try:
        return decode(body, _RawPosts).posts
    except HTTPException as refusal:
        # msgspec refuses the lone surrogate of a cut-off emoji, which must not cost the post.
        try:
            return [Raw(json.dumps(post).encode()) for post in json.loads(body)["posts"]]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise refusal from None
