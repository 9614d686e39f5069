"""Routes that read and change the dictionary. A write is on disk before it is answered."""

from collections.abc import Callable
from typing import Annotated, Self

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from msgspec import Meta, Struct

from unslang import ANY_LANGUAGE
from unslang.dictionary import Action, fold
from unslang.entries import MAX_WORD_LENGTH, Entry, Revision, checked, new_entry
from unslang.entry_files import parse_import, to_csv
from unslang.errors import OptionError
from unslang_worker.dictionary.history import Change, Difference
from unslang_worker.dictionary.listing import Listing, Origin
from unslang_worker.dictionary.store import ConflictError, NotFoundError
from unslang_worker.review.service import Preview, ReviewService
from unslang_worker.web.exchange import (
    MAX_BULK_BYTES,
    Author,
    Language,
    Limit,
    Search,
    Service,
    Start,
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
    """`to` goes with `replace` and `fallback`. With `match_case`, the word must be written as it is given."""

    action: Action
    to: str | None = None
    match_case: bool = False
    author: str | None = None


class Proposal(Struct, forbid_unknown_fields=True):
    """A null `action` removes the entry. `version` is the entry's as you saw it, 0 if undecided."""

    lang: str
    word: str
    action: Action | None
    to: str | None = None
    version: Version | None = None
    match_case: bool = False

    def entry(self) -> Entry:
        return new_entry(self.lang, self.word, self.action, self.to, self.match_case)


class Proposals(Struct, forbid_unknown_fields=True):
    """`latest` is the newest version that you saw; a later decision on one of these words refuses them."""

    decisions: Annotated[list[Proposal], Meta(max_length=5_000)]
    latest: Version | None = None


class Rollback(Struct, forbid_unknown_fields=True):
    """`latest` is the newest version that you saw; a newer one refuses the rollback."""

    latest: Version | None = None


class Outcome(Struct):
    """`size` entries changed, `replaced` of which had a decision. `published`: Redis has `version` already.

    `differences` (those that replace first) and `warnings` (`warned` in all) are given 100 at a time.
    """

    version: int
    size: int
    replaced: int
    differences: list[Difference]
    warned: int
    warnings: list[str]
    published: bool

    @classmethod
    def of(cls, change: Change, service: ReviewService, start: int = 0, limit: int = _SHOWN) -> Self:
        differences = sorted(change.differences, key=lambda difference: difference.before is None)
        warnings = service.warnings([Entry(d.lang, d.word, d.after) for d in differences])
        decisions, shown = service.decisions, slice(start, start + limit)
        published = bool(decisions.queue) and not decisions.problem and decisions.published >= change.version
        replaced = sum(difference.before is not None for difference in differences)
        return cls(
            change.version,
            change.size,
            replaced,
            differences[shown],
            len(warnings),
            warnings[shown],
            published,
        )


class Writing:
    """How a change is asked for: as a `dry_run` or for real, and which part of its outcome to give."""

    def __init__(
        self,
        service: Service,
        author: Author,
        dry_run: bool = False,
        start: Start = 0,
        limit: Limit = _SHOWN,
        idempotency_key: Annotated[str | None, Header(max_length=MAX_WORD_LENGTH)] = None,
    ) -> None:
        self.store = service.decisions.store
        self._service, self._part = service, (start, limit)
        self._how = {"author": author, "dry_run": dry_run, "request": idempotency_key}

    def do(self, write: Callable[..., Change], *arguments: object, **options: object) -> Response:
        """Call one of the store's methods that write, and answer with its outcome."""
        change = write(*arguments, **options, **self._how)
        if not self._how["dry_run"]:
            self._service.decisions.publish(change)
        return reply(Outcome.of(change, self._service, *self._part))


Write = Annotated[Writing, Depends()]


class History(Struct, omit_defaults=True):
    changes: list[Change]
    next: int | None = None
    """Give this as `before` for the next page."""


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
    entry = new_entry(lang, word, body.action, body.to, body.match_case)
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
def decide(body: Annotated[Proposals, json_body(Proposals)], write: Write) -> Response:
    """Decide several words as one change: all or none, and undone together."""
    entries = [proposal.entry() for proposal in body.decisions]
    expected = {
        (entry.lang, entry.word): proposal.version
        for entry, proposal in zip(entries, body.decisions, strict=True)
        if proposal.version is not None
    }
    return write.do(write.store.decide, entries, expected=expected, latest=body.latest)


@router.post("/preview", **documented(Preview, Proposal))
def preview(body: Annotated[Proposal, json_body(Proposal)], service: Service) -> Response:
    """What a decision would do to the queue's examples, and any warning against it. Changes nothing."""
    return reply(service.preview(body.entry(), body.version))


@router.post("/import", responses=documented(Outcome)["responses"], openapi_extra={"requestBody": _CSV})
def import_entries(
    data: Annotated[bytes, Depends(_upload)],
    write: Write,
    lang: str = ANY_LANGUAGE,
    terms: bool = False,
    name: Annotated[str, Query(max_length=MAX_WORD_LENGTH)] = "the file",
    latest: Annotated[int | None, Query(ge=0, lt=2**53)] = None,
) -> Response:
    """Add a CSV file's entries, all or none. With `terms`, each line is a term that must never change.

    `latest` is the dry run's version: the import is refused if one of its words has been decided since.
    """
    entries = parse_import(data, name, lang=lang, terms=terms)
    return write.do(write.store.decide, entries, note=f"import of {name}", latest=latest)


@router.get("/requests/{key}", **documented(Outcome))
def outcome_of_request(key: str, service: Service) -> Response:
    """What the request with this `Idempotency-Key` changed, for a caller who never got its answer."""
    if (change := service.decisions.store.made_by(key)) is None:
        raise NotFoundError("no request with that key has changed anything")
    return reply(Outcome.of(change, service))


@router.get("/export", response_class=Response, responses={200: _CSV})
def export_entries(service: Service) -> Response:
    """Your own entries as CSV."""
    headers = {"content-disposition": 'attachment; filename="dictionary.csv"'}
    return Response(to_csv(service.decisions.store.dictionary()), headers=headers, media_type="text/csv")


@router.get("/history", **documented(History))
def history(
    service: Service,
    word: str = "",
    search: Search = "",
    before: Annotated[int, Query(ge=0, lt=2**53)] = 0,
    limit: Limit = 50,
) -> Response:
    """Changes, newest first."""
    changes = service.decisions.store.history(
        before=before, word=fold(word), search=fold(search), limit=limit
    )
    return reply(History(changes, changes[-1].version if len(changes) == limit else None))


@router.get("/history/{version}", **documented(Change))
def one_change(
    version: int, service: Service, search: Search = "", start: Start = 0, limit: Limit = _SHOWN
) -> Response:
    """One change, with its differences from `start` on. Those that `search` finds come first."""
    return reply(service.decisions.store.change(version, search=fold(search), start=start, limit=limit))


@router.post("/history/{version}/undo", **documented(Outcome))
def undo(version: int, write: Write) -> Response:
    """Reverse one change, unless one of its words has changed again."""
    return write.do(write.store.undo, version)


@router.post("/history/{version}/rollback", **documented(Outcome, Rollback))
def roll_back(version: int, body: Annotated[Rollback, json_body(Rollback)], write: Write) -> Response:
    """Make the entries what they were at `version`, as a new change."""
    return write.do(write.store.roll_back, version, latest=body.latest)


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
