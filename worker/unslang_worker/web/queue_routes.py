"""Routes that show the review queue and the state of the service."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec import Struct

from unslang_worker.dictionary.connection import RedisUnavailableError
from unslang_worker.review.queue import Case, QueueFilter, Sort
from unslang_worker.review.service import WaitingPage
from unslang_worker.web.exchange import Author, Language, Limit, Search, Service, documented, reply

router = APIRouter(tags=["queue"])


class Status(Struct):
    """`published` is the version that Redis last held. It and `waiting` are null without Redis."""

    version: int
    published: int | None
    problem: str | None
    entries: int
    waiting: int | None
    languages: list[str]
    author: str


@router.get("/queue", **documented(WaitingPage))
def queue(
    service: Service,
    lang: Language,
    sort: Sort = "posts",
    search: Search = "",
    min_posts: Annotated[int, Query(ge=1, lt=2**31)] = 1,
    case: Case = "any",
    new: bool = False,
    start: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Limit = 50,
) -> Response:
    """The words that wait for a decision. `new` keeps those first seen in the last day."""
    where = QueueFilter(sort=sort, lang=lang, search=search, min_posts=min_posts, case=case, new=new)
    return reply(service.waiting(where, start, limit))


@router.get("/status", **documented(Status))
def status(service: Service, author: Author) -> Response:
    """The dictionary's version, whether the workers can have it, and how many words wait."""
    decisions = service.decisions
    dictionary, problem, waiting = decisions.store.dictionary(), decisions.problem, None
    if decisions.queue and not problem:
        try:
            waiting = decisions.queue.size()[0]
        except RedisUnavailableError as error:
            problem = str(error)
    entries = sum(map(len, dictionary.entries.values()))
    published = decisions.published if decisions.queue else None
    return reply(
        Status(dictionary.version, published, problem, entries, waiting, [*service.languages], author)
    )
