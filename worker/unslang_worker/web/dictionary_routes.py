"""Routes that read and change the dictionary. A write is on disk before it is answered."""

from typing import Annotated, Self

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from msgspec import Meta, Struct

from unslang import ANY_LANGUAGE, Decision
from unslang.dictionary import Action, fold
from unslang.errors import OptionError
from unslang_worker.dictionary.entries import MAX_WORD_LENGTH, Entry, Revision, checked
from unslang_worker.dictionary.entry_files import parse_import, to_csv
from unslang_worker.dictionary.listing import Listing, Origin
from unslang_worker.dictionary.store import Change, ConflictError, Difference, NotFoundError
from unslang_worker.review.service import Preview, ReviewService
from unslang_worker.web.exchange import (
    MAX_BULK_BYTES,
    Author,
    Language,
    Limit,
    Search,
    Service,
    documented,
    failure,
    json_body,
    read_body,
    reply,
)

_SHOWN = 100
_ENTRY = "/dictionary/{lang}/{word:path}"
_CSV = {"content": {"text/csv": {"schema": {"type": "string"}}}}

Version = Annotated[int, Meta(ge=0, le=2**53)]
Precondition = Annotated[str | None, Header()]

router = APIRouter(tags=["dictionary"])


class Verdict(Struct, forbid_unknown_fields=True):
    """`to` goes with `replace`, and only with it."""

    action: Action
    to: str | None = None
    author: str | None = None


class Proposal(Struct, forbid_unknown_fields=True):
    """A null `action` removes the entry. `version` is the entry's as you saw it, 0 if there was none."""

    lang: str
    word: str
    action: Action | None
    to: str | None = None
    version: Version | None = None

    def entry(self) -> Entry:
        return checked(Entry(self.lang, self.word, Decision(self.action, self.to) if self.action else None))


class Proposals(Struct, forbid_unknown_fields=True):
    decisions: Annotated[list[Proposal], Meta(max_length=5_000)]


class Rollback(Struct, forbid_unknown_fields=True):
    """`latest` is the newest version that you saw; a newer one refuses the rollback."""

    latest: Version | None = None


class Outcome(Struct):
    """`size` entries changed, of which the first 100 are shown. `published`: Redis has `version` already."""

    version: int
    size: int
    differences: list[Difference]
    warnings: list[str]
    published: bool

    @classmethod
    def of(cls, change: Change, service: ReviewService) -> Self:
        warnings = service.warnings([Entry(d.lang, d.word, d.after) for d in change.differences])
        decisions = service.decisions
        published = bool(decisions.queue) and not decisions.problem and decisions.published >= change.version
        return cls(change.version, change.size, change.differences[:_SHOWN], warnings[:_SHOWN], published)


class History(Struct):
    changes: list[Change]


async def _upload(request: Request) -> bytes:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as curl --data-binary does")
    return await read_body(request, MAX_BULK_BYTES)


@router.get("/dictionary", **documented(Listing))
def list_entries(
    service: Service,
    lang: Language,
    origin: Origin = "all",
    action: Action | None = None,
    search: Search = "",
    after: str = "",
    limit: Limit = 50,
) -> Response:
    """Own and shipped entries together, by word."""
    page = service.catalogue.page(
        lang=lang, origin=origin, action=action, search=search, after=after, limit=limit
    )
    return reply(page)


@router.get(_ENTRY, **documented(Revision))
def get_entry(lang: str, word: str, service: Service) -> Response:
    """One of your own entries. Its ETag is what `If-Match` takes."""
    revision = _existing(service, checked(Entry(lang, word, None)))
    return reply(revision, headers=_etag(revision))


@router.put(_ENTRY, **documented(Outcome, Verdict))
def put_entry(
    lang: str,
    word: str,
    body: Annotated[Verdict, json_body(Verdict)],
    service: Service,
    author: Author,
    if_match: Precondition = None,
    if_none_match: Precondition = None,
) -> Response:
    """Decide a word or phrase. `If-Match` or `If-None-Match: *` guards against a colleague's change."""
    entry = checked(Entry(lang, word, Decision(body.action, body.to)))
    return _write(service, entry, body.author or author, '"0"' if if_none_match == "*" else if_match)


@router.delete(_ENTRY, **documented(Outcome))
def delete_entry(
    lang: str, word: str, service: Service, author: Author, if_match: Precondition = None
) -> Response:
    """Take a decision away. The word returns to the queue, or to its shipped short form."""
    entry = checked(Entry(lang, word, None))
    _existing(service, entry)
    return _write(service, entry, author, if_match)


@router.post("/decisions", **documented(Outcome, Proposals))
def decide(body: Annotated[Proposals, json_body(Proposals)], service: Service, author: Author) -> Response:
    """Decide several words as one change: all or none, and undone together."""
    entries = [proposal.entry() for proposal in body.decisions]
    expected = {
        (entry.lang, entry.word): proposal.version
        for entry, proposal in zip(entries, body.decisions, strict=True)
        if proposal.version is not None
    }
    return reply(Outcome.of(service.decisions.decide(entries, author, expected=expected), service))


@router.post("/preview", **documented(Preview, Proposal))
def preview(body: Annotated[Proposal, json_body(Proposal)], service: Service) -> Response:
    """What a decision would do to the queue's examples, and any warning against it. Changes nothing."""
    return reply(service.preview(body.entry()))


@router.post("/import", responses=documented(Outcome)["responses"], openapi_extra={"requestBody": _CSV})
def import_entries(
    data: Annotated[bytes, Depends(_upload)],
    service: Service,
    author: Author,
    lang: str = ANY_LANGUAGE,
    terms: bool = False,
    dry_run: bool = False,
    name: Annotated[str, Query(max_length=MAX_WORD_LENGTH)] = "the file",
) -> Response:
    """Add a CSV file's entries, all or none. With `terms`, each line is a term that must never change."""
    entries = parse_import(data, name, lang=lang, terms=terms)
    if dry_run:
        return reply(Outcome.of(service.decisions.store.decide(entries, author, dry_run=True), service))
    return reply(Outcome.of(service.decisions.decide(entries, author, f"import of {name}"), service))


@router.get("/export", response_class=Response, responses={200: _CSV})
def export_entries(service: Service) -> Response:
    """Your own entries as CSV."""
    headers = {"content-disposition": 'attachment; filename="dictionary.csv"'}
    return Response(to_csv(service.decisions.store.dictionary()), headers=headers, media_type="text/csv")


@router.get("/history", **documented(History))
def history(
    service: Service, word: str = "", before: Annotated[int, Query(ge=0, lt=2**53)] = 0, limit: Limit = 50
) -> Response:
    """Changes, newest first. `before` takes a version, for the next page."""
    return reply(History(service.decisions.store.history(before=before, word=fold(word), limit=limit)))


@router.post("/history/{version}/undo", **documented(Outcome))
def undo(version: int, service: Service, author: Author) -> Response:
    """Reverse one change, unless one of its words has changed again."""
    return reply(Outcome.of(service.decisions.undo(version, author), service))


@router.post("/history/{version}/rollback", **documented(Outcome, Rollback))
def roll_back(
    version: int, body: Annotated[Rollback, json_body(Rollback)], service: Service, author: Author
) -> Response:
    """Make the entries what they were at `version`, as a new change."""
    return reply(Outcome.of(service.decisions.roll_back(version, author, body.latest), service))


def _existing(service: ReviewService, entry: Entry) -> Revision:
    revision = service.decisions.store.get(entry.lang, entry.word)
    if revision.decision is None:
        raise NotFoundError(f"you have no entry for {entry.word!r} in {entry.lang}")
    return revision


def _etag(revision: Revision) -> dict[str, str]:
    return {"etag": f'"{revision.version if revision.decision else 0}"'}


def _write(service: ReviewService, entry: Entry, author: str, if_match: str | None) -> Response:
    key, store = (entry.lang, entry.word), service.decisions.store
    try:
        expected = None if if_match is None else {key: _expected_version(if_match, store.get(*key))}
        change = service.decisions.decide([entry], author, expected=expected)
    except ConflictError as error:
        return failure(412, str(error), error.current)
    now = store.get(*key)
    # If a colleague has written in this very instant, their version must not pass for ours.
    return reply(Outcome.of(change, service), headers=_etag(now) if now.version <= change.version else None)


def _expected_version(if_match: str, current: Revision) -> int:
    if if_match == "*":
        return current.version if current.decision else -1
    try:
        return int(if_match.removeprefix("W/").strip('"'))
    except ValueError:
        raise OptionError('If-Match takes the entry\'s ETag, such as "7"; "0" stands for no entry') from None
