"""Small HTTP servers on loopback, in place of those that can't be installed for tests."""

import base64
import json
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote_plus, urlsplit

from scripts.servers import HOST


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        owner, url = self.server.owner, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        login = base64.b64decode(self.headers.get("Authorization", "").removeprefix("Basic ")).decode()
        if owner.fault == "hang up":
            return
        status, answer = (owner.fault, {}) if owner.fault else owner.answer(url, login, body)
        encoded = json.dumps(answer).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(encoded)))
            self.end_headers()
            self.wfile.write(encoded)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class StandIn:
    """Set `fault` to a status that every request gets, or to "hang up"."""

    def __init__(self, tls=None):
        self.fault = None
        self._server = ThreadingHTTPServer((HOST, 0), _Handler)
        self._server.owner = self
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(tls.cert, tls.key)
            self._server.socket = context.wrap_socket(
                self._server.socket, server_side=True, do_handshake_on_connect=False
            )
            self._server.handle_error = lambda *_: None  # A client that does not trust it hangs up.
        self.url = f"http{'s' * bool(tls)}://{HOST}:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def unsigned_jwt(lifetime, user="alice"):
    """What Kafka's own validator for tests accepts, until it expires."""
    parts = {"alg": "none"}, {"sub": user, "iat": time.time() - 1, "exp": time.time() + lifetime}
    return "".join(base64.urlsafe_b64encode(json.dumps(p).encode()).decode().rstrip("=") + "." for p in parts)


class TokenServer(StandIn):
    """OIDC's token endpoint, for one client."""

    def __init__(self, secret, lifetime, tls=None):
        super().__init__(tls)
        self.secret, self.lifetime = secret, lifetime
        self.issued, self.forms = [], []

    def answer(self, url, login, body):
        self.forms.append(dict(parse_qsl(body.decode())))
        if [unquote_plus(part) for part in login.split(":")] != ["unslang", self.secret]:
            return 401, {"error": "invalid_client", "error_description": f"not {login}"}
        self.issued.append(unsigned_jwt(self.lifetime))
        return 200, {"access_token": self.issued[-1], "token_type": "Bearer", "expires_in": self.lifetime}
