"""What every route shares: parameters, bodies within limits, JSON by msgspec, and their place in OpenAPI."""

import asyncio
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from typing import Annotated, Any, TypeVar
from urllib.parse import unquote

import msgspec
from fastapi import Depends, HTTPException, Query, Request, Response
from msgspec import Struct

from unslang.entries import MAX_WORD_LENGTH, Revision, language_tag
from unslang.errors import OptionError
from unslang_worker.review.service import ReviewService
from unslang_worker.web.turns import STALL_SECONDS

Body = TypeVar("Body")

MAX_BODY_BYTES = 2**20
MAX_BULK_BYTES = 16 * 2**20
"""For a batch of posts, and for a CSV file."""

_REFERENCE = "#/components/schemas/{name}"
_documented: list[Any] = []


class Failure(Struct, omit_defaults=True):
    """What went wrong. After a conflict, `current` has the entries as they now stand."""

    error: str
    current: list[Revision] | None = None


def reply(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")


def failure(status: int, message: str, current: list[Revision] | None = None) -> Response:
    return reply(Failure(message.encode(errors="replace").decode(), current), status)


async def body_pieces(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body, which is refused as soon as it is known to be too large."""
    too_large = HTTPException(413, f"the request is larger than {limit // 2**20} MiB; send it in parts")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    pieces, size = request.stream(), 0
    while True:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                piece = await anext(pieces, b"")
        except TimeoutError:
            raise HTTPException(408, "the rest of the body did not come", {"connection": "close"}) from None
        if not piece:
            return
        if (size := size + len(piece)) > limit:
            raise too_large
        yield piece


async def read_body(request: Request, limit: int) -> bytes:
    return b"".join([piece async for piece in body_pieces(request, limit)])


def decode(body: bytes, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(body.removeprefix(BOM_UTF8), type=kind)
    except msgspec.ValidationError as error:
        raise OptionError(str(error)) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HTTPException(400, f"the body is not JSON in UTF-8: {error}") from None
    except RecursionError:
        raise HTTPException(400, "the body is nested too deeply") from None


def json_body(kind: type[Body]) -> Any:
    """A dependency that gives the body as a `kind`, whatever content type a script has left on it."""

    async def dependency(request: Request) -> Body:
        return decode(await read_body(request, MAX_BODY_BYTES) or b"{}", kind)

    return Depends(dependency)


def documented(returns: Any, takes: Any = None) -> dict[str, Any]:
    """A route's keyword arguments that describe its bodies, since FastAPI can't read msgspec's types."""
    responses = {200: _content(returns), "4XX": {"description": "Refused", **_content(Failure)}}
    extra = {"requestBody": {"required": True, **_content(takes)}} if takes else None
    return {"responses": responses, "openapi_extra": extra}


def schemas() -> dict[str, Any]:
    """The components that `documented` has referred to."""
    return msgspec.json.schema_components(_documented, ref_template=_REFERENCE)[1]


def _content(kind: Any) -> dict[str, Any]:
    _documented.append(kind)
    [schema], _ = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
    return {"content": {"application/json": {"schema": schema}}}


async def _service(request: Request) -> ReviewService:
    service: ReviewService = request.app.state.service
    return service


async def _author(request: Request) -> str:
    return unquote(request.headers.get("x-author", "")).strip() or request.scope.get("user") or "anonymous"


async def _language(lang: str = "") -> str | None:
    return language_tag(lang) if lang else None


Service = Annotated[ReviewService, Depends(_service)]
Author = Annotated[str, Depends(_author)]
Language = Annotated[str | None, Depends(_language)]
Search = Annotated[str, Query(max_length=MAX_WORD_LENGTH)]
Start = Annotated[int, Query(ge=0, lt=2**31)]
Limit = Annotated[int, Query(ge=1, le=500)]
