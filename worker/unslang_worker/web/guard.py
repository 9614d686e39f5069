"""Decides who may ask at all: the Host check, the refusal of other sites, and the credential."""

import base64
import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from unslang_worker.web.exchange import failure
from unslang_worker.web.settings import WebSettings

PROBES = ("/healthz", "/readyz")

_SIGN_IN = (
    "Not signed in",
    "Reload the page to try again. Give any user name, and the server's token as the password.",
)
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Guard:
    """ASGI middleware. It leaves a Basic credential's user name in the scope, as `user`."""

    def __init__(self, app: ASGIApp, settings: WebSettings) -> None:
        self._app = app
        self._token = settings.token.encode() if settings.token else None
        self._hosts = {_host_name(host) for host in settings.allowed_hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = None if scope["path"] in PROBES else self._refusal(scope)
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        name = _host_name(headers.get("host", ""))
        # A site that points its own name at this address gains nothing if it lacks the token.
        any_host = self._token is not None and not self._hosts
        if not (any_host or is_loopback(name) or name in self._hosts):
            return _refuse(scope, 403, "this server does not answer to that host name; see --allowed-hosts")
        if _from_another_site(headers) and not _follows_link(scope, headers):
            return _refuse(scope, 403, "requests from other sites are refused")
        if self._token is not None:
            scope["user"], given = _credential(headers.get("authorization", ""))
            if not hmac.compare_digest(given, self._token):
                response = _refuse(scope, 401, "give the token as a Bearer credential, or as the password")
                response.headers["www-authenticate"] = 'Basic realm="unslang", charset="UTF-8"'
                return response
        return None


def _refuse(scope: Scope, status: int, message: str) -> Response:
    """A page for a person in a browser, and JSON for a program."""
    if scope["path"].startswith("/v1/") or "text/html" not in Headers(scope=scope).get("accept", ""):
        return failure(status, message)
    title, text = _SIGN_IN if status == 401 else ("Refused", f"{message.capitalize()}.")
    head = '<!doctype html><html lang="en"><meta name="color-scheme" content="light dark">'
    return HTMLResponse(f"{head}<title>{title} · unslang</title><h1>{title}</h1><p>{text}</p>", status)


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host or "/" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and pages can't forge that. Scripts say nothing."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _follows_link(scope: Scope, headers: Headers) -> bool:
    """A dashboard may link to a page. That changes nothing, and shows the dashboard nothing."""
    opens_tab = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
    return opens_tab and not scope["path"].startswith("/v1/")


def _credential(authorization: str) -> tuple[str, bytes]:
    """The user's name, if any, and the secret."""
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return "", value.strip().encode("latin-1")
    try:
        user, _, password = base64.b64decode(value).partition(b":")
    except ValueError:
        return "", b""
    return user.decode(errors="replace"), password if scheme.lower() == "basic" else b""
