"""A Redis server."""

import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .process import HOST, Certificate, Server, program


class Redis(Server):
    """Keeps nothing on disk, so a restart empties it. With `tls`, its only port speaks TLS."""

    def __init__(self, folder: Path, *, password: str | None = None, tls: Certificate | None = None) -> None:
        super().__init__(folder)
        self.password = password
        self.tls = tls

    @property
    def url(self) -> str:
        login = f":{self.password}@" if self.password else ""
        if self.tls:
            return f"rediss://{login}{HOST}:{self.port}/0?ssl_ca_certs={self.tls.cert}"
        return f"redis://{login}{HOST}:{self.port}/0"

    def _command(self) -> Sequence[str | Path]:
        options: dict[str, Any] = {"bind": HOST, "port": self.port, "save": ""}
        if self.password:
            options["requirepass"] = self.password
        if self.tls:
            options |= {"port": 0, "tls-port": self.port, "tls-auth-clients": "no"}
            options |= {"tls-cert-file": self.tls.cert, "tls-key-file": self.tls.key}
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        return [program("redis-server", "redis-server"), *flags]

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0
