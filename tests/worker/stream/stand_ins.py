"""Small HTTP servers on loopback, in place of those that can't be installed for tests."""

import base64
import json
import ssl
import threading
import time
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

import avro.schema
from avro.compatibility import ReaderWriterCompatibilityChecker, SchemaCompatibilityType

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


class SchemaRegistry(StandIn):
    """The requests that serializers and unslang make. It checks compatibility for Avro only."""

    def __init__(self, login=None, tls=None):
        super().__init__(tls)
        self.login, self.read_only = login, False
        self.schemas, self.subjects, self.asked = [], {}, []

    def answer(self, url, login, body):
        self.asked.append(url.path)
        if self.login and login != self.login:
            return 401, {"error_code": 401, "message": "Unauthorized"}
        form, given = dict(parse_qsl(url.query)).get("format"), json.loads(body or "{}")
        match [unquote(part) for part in url.path.strip("/").split("/")]:
            case ["schemas", "ids", id] if int(id) < 2**31:
                return self._schema(int(id), form)
            case ["schemas", "guids", guid]:
                return self._schema(uuid.UUID(guid).int, form)
            case ["subjects", subject, "versions", version]:
                return self._schema(self.subjects[subject][int(version) - 1], form, subject)
            case ["subjects", subject]:
                known = [id for id in self.subjects.get(subject, ()) if self.schemas[id - 1] == given]
                return self._schema(known[0] if known else 0, "serialized", subject)
            case ["subjects", subject, "versions"]:
                return self._register(subject, given)
            case ["compatibility", "subjects", subject, "versions", "latest"] if subject in self.subjects:
                return 200, {"is_compatible": self._fits(subject, given)}
            case ["compatibility", *_]:
                return 404, {"error_code": 40401, "message": "Subject not found"}
        return 404, {"error_code": 404, "message": "HTTP 404 Not Found"}

    def _schema(self, id, form, subject=None):
        if not 0 < id <= len(self.schemas):
            return 404, {"error_code": 40403, "message": "Schema not found"}
        found = self.schemas[id - 1] | {"id": id, "guid": str(uuid.UUID(int=id))}
        if subject:
            found |= {"subject": subject, "version": self.subjects[subject].index(id) + 1}
        if found.get("schemaType") == "PROTOBUF" and form != "serialized":
            found["schema"] = 'syntax = "proto3";'  # A real one gives the file's source here.
        return 200, found

    def _register(self, subject, given):
        if self.read_only:
            return 403, {"error_code": 40301, "message": "User is denied operation Write"}
        if not self._fits(subject, given):
            return 409, {"error_code": 409, "message": "Schema being registered is incompatible"}
        if given not in self.schemas:
            self.schemas.append(given)
        id, versions = self.schemas.index(given) + 1, self.subjects.setdefault(subject, [])
        if id not in versions:
            versions.append(id)
        return 200, {"id": id, "guid": str(uuid.UUID(int=id))}

    def _fits(self, subject, given):
        if (
            subject not in self.subjects
            or given.get("schemaType", "AVRO") != "AVRO"
            or given.get("references")
        ):
            return True
        return can_read(given["schema"], self.schemas[self.subjects[subject][-1] - 1]["schema"])


def can_read(reader, writer):
    """By Apache Avro's own rules."""
    result = ReaderWriterCompatibilityChecker().get_compatibility(*map(avro.schema.parse, (reader, writer)))
    return result.compatibility is SchemaCompatibilityType.compatible
