"""Puts the routes, the page and the guard together."""

from importlib.metadata import version
from pathlib import Path
from string import Template

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from unslang.errors import OptionError, TextTooLongError, UnslangError
from unslang_worker.dictionary.connection import NoRedisError
from unslang_worker.dictionary.store import ConflictError, NotFoundError
from unslang_worker.review.service import ReviewService
from unslang_worker.web import dictionary_routes, queue_routes, script_routes, text_routes
from unslang_worker.web.exchange import failure, schemas
from unslang_worker.web.guard import PROBES, Guard
from unslang_worker.web.settings import WebSettings
from unslang_worker.web.turns import Turns

ROUTERS = (text_routes.router, script_routes.router, queue_routes.router, dictionary_routes.router)
PAGES = {"queue": "Queue", "dictionary": "Dictionary", "history": "History", "try": "Try it"}
"""Titles by name. A page is NAME.html inside index.html, and runs NAME.js."""

_STATIC = Path(__file__).with_name("static")
_STATUSES = {NotFoundError: 404, TextTooLongError: 413, NoRedisError: 503, OptionError: 422}


def create_app(service: ReviewService, settings: WebSettings) -> FastAPI:
    # FastAPI's documentation pages load their scripts from a CDN, so only /openapi.json is served.
    app = FastAPI(title="unslang", version=version("unslang"), docs_url=None, redoc_url=None)
    app.state.service, app.state.turns = service, Turns()
    for router in ROUTERS:
        app.include_router(router, prefix="/v1")
    for name in ("", *PAGES):
        app.add_route(f"/{name}", _page, include_in_schema=False)
    for path in PROBES:
        app.add_route(path, _probe, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in (UnslangError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _explain_failure)
    app.add_middleware(Guard, settings=settings)
    app.openapi().setdefault("components", {}).setdefault("schemas", {}).update(schemas())
    return app


async def _page(request: Request) -> Response:
    name = request.scope["path"].strip("/") or "queue"
    frame, content, dialog = (
        (_STATIC / f"{file}.html").read_text("utf-8") for file in ("index", name, "entry-dialog")
    )
    parts = {"name": name, "title": PAGES[name], "content": content, "entry_dialog": dialog}
    link = f'<a href="/{name}"'
    return HTMLResponse(Template(frame.replace(link, f'{link} aria-current="page"')).substitute(parts))


def _probe(request: Request) -> Response:
    """Redis is left out: without it, posts are still normalized and decisions still saved."""
    request.app.state.service.decisions.store.head()
    return PlainTextResponse("ok\n")


async def _explain_failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = failure(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        return failure(422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()))
    if isinstance(error, ConflictError):
        return failure(409, str(error), error.current[:5_000])
    return failure(
        next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), 503), str(error)
    )
