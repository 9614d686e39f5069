"""Serves a worker's /metrics, /healthz and /readyz."""

import errno
import socket
import threading
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import CollectorRegistry, MetricsHandler

from unslang.errors import OptionError
from unslang_worker.stream.health import Health
from unslang_worker.stream.settings import DEFAULT_METRICS_PORT


def serve(health: Health, metrics: CollectorRegistry, host: str, port: int | None) -> int:
    """Serve on a background thread, and return the port. Without one, prefer the default to any free one."""

    class Handler(MetricsHandler):
        registry = metrics
        timeout = 10

        def do_GET(self) -> None:
            path = self.path.partition("?")[0]
            if path == "/metrics":
                super().do_GET()
            elif check := {"/healthz": health.why_unhealthy, "/readyz": health.why_not_ready}.get(path):
                problem = check()
                self._reply(HTTPStatus.SERVICE_UNAVAILABLE if problem else HTTPStatus.OK, problem or "ok")
            else:
                self._reply(HTTPStatus.NOT_FOUND, "try /metrics, /healthz or /readyz")

        def _reply(self, status: HTTPStatus, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", "text/plain; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"{text}\n".encode())

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = Server((host, DEFAULT_METRICS_PORT if port is None else port), Handler)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return serve(health, metrics, host, 0)
        raise OptionError(
            f"can't listen on {host}:{port}: {error}; check metrics_host and metrics_port"
        ) from None
    threading.Thread(target=server.serve_forever, name="endpoint", daemon=True).start()
    return server.server_port
