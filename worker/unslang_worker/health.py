"""What /healthz and /readyz say, and the endpoint that serves them beside /metrics."""

import errno
import socket
import threading
import time
from http import HTTPStatus
from http.server import ThreadingHTTPServer

from prometheus_client import CollectorRegistry, MetricsHandler

from unslang.errors import OptionError
from unslang_worker.stream.settings import DEFAULT_METRICS_PORT


class Health:
    """Each field has one writer, so there is no lock."""

    def __init__(self, stall_timeout: float) -> None:
        self.stall_timeout = stall_timeout
        self.has_dictionary = False
        self.kafka_up = False
        self.stopping = False
        self.positions: dict[int, int | None] | None = None
        """The next offset of each partition held. None while outside the consumer group."""
        self.beat()

    def beat(self) -> None:
        """The loop is turning. Waiting for a server counts: a restart would not bring that back."""
        self._last_beat = time.monotonic()

    def stalled_for(self) -> float:
        return time.monotonic() - self._last_beat

    def why_unhealthy(self) -> str | None:
        if self.stalled_for() > self.stall_timeout:
            return f"the loop has made no progress for {self.stalled_for():.0f} seconds"
        return None

    def why_not_ready(self) -> str | None:
        if self.stopping:
            return "stopping"
        if not self.has_dictionary:
            return "waiting for the dictionary from Redis"
        if not self.kafka_up:
            return "waiting for Kafka and the input topic"
        if self.positions is None:
            return "not in the consumer group"
        return self.why_unhealthy()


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
