"""Routes that work on text, and change nothing."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from copy import copy
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from msgspec import Raw, Struct

from unslang import Explanation
from unslang_worker.pipeline.messages import check_objects
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.posts import UnusableMessage
from unslang_worker.pipeline.records import Record, encode_record
from unslang_worker.review.service import ReviewService
from unslang_worker.web.exchange import (
    MAX_BODY_BYTES,
    MAX_BULK_BYTES,
    Service,
    body_pieces,
    decode,
    documented,
    json_body,
    reply,
)
from unslang_worker.web.turns import PartByPart, in_turn

MAX_POSTS = 10_000
MAX_EXPLAINED_LENGTH = 25_000
_TOO_MANY = f"a request takes up to {MAX_POSTS:,} posts, counting those inside pages; send them in parts"
_QUICK_BYTES = 8_000
"""Up to here, handing the work to a thread would take about as long as doing it."""
_WHOLE_ANSWER_BYTES = 50_000
"""An answer can be forty times the size of its request, so that of a larger one is sent part by part."""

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
    """`lang` is a hint, as a platform's own guess would be. Without `detect`, it is the text's language."""

    text: str
    lang: str | None = None
    detect: bool = True


async def _posts_in_turn(request: Request) -> AsyncIterator[list[bytes]]:
    """The request's posts. Its turn lasts until it is answered, and a large body waits for it half read."""
    async with AsyncExitStack() as turn:
        body = bytearray()
        async for piece in body_pieces(request, MAX_BULK_BYTES):
            if len(body) <= MAX_BODY_BYTES < len(body) + len(piece):
                await turn.enter_async_context(request.app.state.turns.large)
            body += piece
        if _QUICK_BYTES < len(body) <= MAX_BODY_BYTES:
            await turn.enter_async_context(request.app.state.turns.medium)
        posts = _split(bytes(body))
        body.clear()
        yield posts


@router.post("/normalize", **documented(Records, Posts))
async def normalize(
    messages: Annotated[list[bytes], Depends(_posts_in_turn)], service: Service, fields: str = ""
) -> Response:
    """Normalize posts with the dictionary as it is now. One unusable post refuses the whole request.

    `fields`, such as `id,normalized`, takes the place of the setting of that name.
    """
    size = sum(map(len, messages))
    if size <= _QUICK_BYTES:
        return Response(b"".join(_answer(service, messages, fields)), media_type="application/json")
    if size <= _WHOLE_ANSWER_BYTES:
        answer = await in_turn(lambda: b"".join(_answer(service, messages, fields)))
        return Response(answer, media_type="application/json")
    return PartByPart(await in_turn(lambda: _answer(service, messages, fields)))


@router.post("/explain", **documented(Explanation, Text))
async def explain(body: Annotated[Text, json_body(Text)], service: Service) -> Response:
    """Normalize one text, and say what became of each token and why."""
    if len(body.text) > MAX_EXPLAINED_LENGTH:
        raise HTTPException(413, f"only texts of up to {MAX_EXPLAINED_LENGTH:,} characters are explained")
    held = None if body.detect else body.lang
    return await in_turn(lambda: reply(service.normalizer(held).explain(body.text, body.lang)))


def _answer(service: ReviewService, messages: list[bytes], fields: str) -> Iterator[bytes]:
    """Refuses unusable posts at once, and normalizes as the answer's parts are asked for."""
    # A copy keeps its dictionary to the end, whatever is decided meanwhile.
    pipeline = copy(service.pipeline())
    if fields:
        pipeline = Pipeline(replace(pipeline.settings, fields=tuple(fields.split(","))), pipeline.normalizer)
    pipeline.spare_unwritten_fields()
    batch = pipeline.read(messages, lambda index: str(index + 1), MAX_POSTS + 1)
    if batch.rejections:
        first = batch.rejections[0]
        status = 413 if first.reason in ("too-long", "too-large") else 422
        raise HTTPException(status, f"posts[{first.index}]: {first.detail}")
    if len(batch.items) > MAX_POSTS:
        raise HTTPException(413, _TOO_MANY)

    def parts() -> Iterator[bytes]:
        yield b'{"posts":['
        for part in pipeline.normalize(batch.items):
            yield b"," * (part.start > 0) + b",".join(
                map(encode_record, filter(None, pipeline.records(part)))
            )
        yield b'],"skipped":%a}' % [skip.index for skip in batch.skips] if batch.skips else b"]}"

    return parts()


def _split(body: bytes) -> list[bytes]:
    try:
        posts = decode(body, _RawPosts).posts
    except HTTPException as refusal:
        # msgspec refuses the lone surrogate of a cut-off emoji, which must not cost the post.
        try:
            check_objects(body)
            posts = [Raw(json.dumps(post).encode()) for post in json.loads(body)["posts"]]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise refusal from None
        except UnusableMessage as error:
            raise HTTPException(413, error.detail) from None
    if len(posts) > MAX_POSTS:
        raise HTTPException(413, _TOO_MANY)
    return list(map(bytes, posts))
