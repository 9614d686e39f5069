"""Routes that work on text, and change nothing."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Raw, Struct

from unslang import Explanation, Result
from unslang.errors import OptionError
from unslang_worker.dictionary.desk import Desk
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
_POSTS_A_TURN = 500
"""Between turns, other requests get the pipeline."""

router = APIRouter(tags=["text"])


class Posts(Struct):
    """Each is `{"id": ..., "text": ...}`, with the id optional, or a platform's own payload."""

    posts: list[dict[str, Any]]


class _RawPosts(Struct):
    posts: list[Raw]


class Record(Result, kw_only=True):
    """One normalized post, as in Kafka."""

    schema: int
    id: str
    post: Any = None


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
    body = await read_body(request, MAX_BULK_BYTES)
    records = await run_in_threadpool(_records, request.app.state.desk, body)
    return Response(records, media_type="application/json")


@router.post("/explain", **documented(Explanation, Text))
def explain(body: Annotated[Text, json_body(Text)], desk: TheDesk) -> Response:
    """Normalize one text, and say what became of each token and why."""
    if len(body.text) > MAX_EXPLAINED_LENGTH:
        raise HTTPException(413, f"only texts of up to {MAX_EXPLAINED_LENGTH:,} characters are explained")
    with desk.pipeline() as pipeline:
        return reply(pipeline.normalizer.explain(body.text, body.lang))


def _records(desk: Desk, body: bytes) -> bytes:
    posts = decode(body, _RawPosts).posts
    if len(posts) > MAX_POSTS:
        raise HTTPException(413, f"a request takes up to {MAX_POSTS:,} posts; send them in parts")
    records: list[bytes] = []
    skipped: list[int] = []
    for start in range(0, len(posts), _POSTS_A_TURN):
        turn_records, turn_skipped = _take_turn(desk, posts, start)
        records += turn_records
        skipped += turn_skipped
    return b'{"posts":[%b]%b}' % (b",".join(records), b',"skipped":%a' % skipped if skipped else b"")


def _take_turn(desk: Desk, posts: list[Raw], start: int) -> tuple[list[bytes], list[int]]:
    messages = [bytes(post) for post in posts[start : start + _POSTS_A_TURN]]
    with desk.pipeline() as pipeline:
        batch = pipeline.process(messages, lambda index: str(start + index + 1))
    if batch.rejections:
        first = batch.rejections[0]
        message = f"posts[{start + first.index}]: {first.detail}"
        raise (
            HTTPException(413, message) if first.reason in ("too-long", "too-large") else OptionError(message)
        )
    return list(filter(None, batch.records)), [start + skip.index for skip in batch.skips]
