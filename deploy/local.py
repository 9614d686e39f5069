"""The worker, the review page and Prometheus as processes on loopback."""

import json
import os
import sys
from collections.abc import Sequence
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from scripts.servers import HOST, Server

RULES = Path(__file__).with_name("prometheus") / "unslang.rules.yml"


class HttpServer(Server):
    ready_path = "/readyz"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def request(self, method: str, path: str, body: object = None) -> bytes:
        """Raises `OSError` unless the reply is a success. No proxy is asked."""
        connection = HTTPConnection(HOST, self.port, timeout=30)
        try:
            sent = None if body is None else json.dumps(body)
            connection.request(method, path, sent, {"Content-Type": "application/json"})
            reply = connection.getresponse()
            content = reply.read()
        finally:
            connection.close()
        if reply.status >= 300:
            raise OSError(f"{method} {path} gave {reply.status}: {content.decode()}")
        return content

    def _answers(self) -> bool:
        try:
            self.request("GET", self.ready_path)
        except OSError:
            return False
        return True


class Worker(HttpServer):
    def _command(self) -> Sequence[str | Path]:
        return [sys.executable, "-m", "unslang_worker", "run", "--metrics-port", str(self.port)]


class ReviewPage(HttpServer):
    def _command(self) -> Sequence[str | Path]:
        return [sys.executable, "-m", "unslang_worker", "serve", "--port", str(self.port)]


class Prometheus(HttpServer):
    """Scrapes one worker each second, and evaluates the project's rules."""

    ready_path = "/-/ready"

    def __init__(self, folder: Path, worker: Worker) -> None:
        super().__init__(folder)
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [os.fspath(RULES)],
            "scrape_configs": [
                {"job_name": "unslang", "static_configs": [{"targets": [f"{HOST}:{worker.port}"]}]}
            ],
        }
        (self.folder / "prometheus.yml").write_text(json.dumps(config))

    def query(self, expression: str) -> Any:
        reply = self.request("GET", "/api/v1/query?" + urlencode({"query": expression}))
        return json.loads(reply)["data"]["result"]

    def _command(self) -> Sequence[str | Path]:
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        return ["prometheus", *flags, f"--web.listen-address={HOST}:{self.port}"]
