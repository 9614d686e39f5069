"""Routes that show the review queue and the state of the service."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from msgspec import Struct

from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.review.queue import Case, QueueFilter, Sort
from unslang_worker.review.service import WaitingPage
from unslang_worker.web.exchange import (
    Author,
    Language,
    Limit,
    Search,
    Service,
    Start,
    documented,
    json_body,
    reply,
)

router = APIRouter(tags=["queue"])


class Status(Struct):
    """`published` is the version that Redis last held. It and `waiting` are null without Redis."""

    version: int
    published: int | None
    problem: str | None
    entries: int
    waiting: int | None
    repeated: int | None
    """Those of `waiting` that are in more than one post."""
    languages: list[str]
    author: str


class Seen(Struct, forbid_unknown_fields=True):
    """Each word that you have already, after its language."""

    without: list[tuple[str, str]] = []


async def _filter(
    lang: Language,
    sort: Sort = "posts",
    search: Search = "",
    min_posts: Annotated[int, Query(ge=1, lt=2**31)] = 1,
    case: Case = "any",
    new: bool = False,
) -> QueueFilter:
    return QueueFilter(sort=sort, lang=lang, search=search, min_posts=min_posts, case=case, new=new)


Where = Annotated[QueueFilter, Depends(_filter)]


@router.get("/queue", **documented(WaitingPage))
def queue(service: Service, where: Where, start: Start = 0, limit: Limit = 50) -> Response:
    """The words that wait for a decision. `new` keeps those first seen in the last day."""
    return reply(service.waiting(where, start, limit))


@router.post("/queue", **documented(WaitingPage, Seen))
def rest_of_queue(
    body: Annotated[Seen, json_body(Seen)],
    service: Service,
    where: Where,
    start: Start = 0,
    limit: Limit = 50,
) -> Response:
    """The same, without the words that you have. Unlike going by `start`, this misses none that move."""
    return reply(service.waiting(where, start, limit, body.without))


@router.get("/status", **documented(Status))
def status(service: Service, author: Author) -> Response:
    """The dictionary's version, whether the workers can have it, and how many words wait."""
    decisions = service.decisions
    dictionary, problem, waiting, repeated = decisions.store.dictionary(), decisions.problem, None, None
    if decisions.queue and not problem:
        try:
            waiting, repeated = decisions.queue.size()[0], decisions.queue.repeated()
        except RedisUnavailableError as error:
            problem = str(error)
    entries = sum(map(len, dictionary.entries.values()))
    published = decisions.published if decisions.queue else None
    return reply(
        Status(
            dictionary.version, published, problem, entries, waiting, repeated, [*service.languages], author
        )
    )
