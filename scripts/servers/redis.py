"""A Redis or Valkey server, and a Sentinel."""

import shutil
import socket
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .process import HOST, Certificate, Server, ServerError, program

VALKEY = Path(__file__).parents[2] / ".venv" / "valkey" / "bin" / "valkey-server"
"""Where scripts/install puts it, on a machine that has none."""


class Redis(Server):
    """Keeps nothing on disk, so a restart empties it. With `tls`, its only port speaks TLS."""

    def __init__(
        self,
        folder: Path,
        *,
        password: str | None = None,
        tls: Certificate | None = None,
        valkey: bool = False,
        options: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(folder)
        self.password = password
        self.tls = tls
        self.valkey = valkey
        self._options = options or {}

    @property
    def url(self) -> str:
        login = f":{self.password}@" if self.password else ""
        if self.tls:
            return f"rediss://{login}{HOST}:{self.port}/0?ssl_ca_certs={self.tls.cert}"
        return f"redis://{login}{HOST}:{self.port}/0"

    def _command(self) -> Sequence[str | Path]:
        options: dict[str, Any] = {"bind": HOST, "port": self.port, "save": "", **self._options}
        if self.password:
            options["requirepass"] = self.password
        if self.tls:
            options |= {"port": 0, "tls-port": self.port, "tls-auth-clients": "no"}
            options |= {"tls-cert-file": self.tls.cert, "tls-key-file": self.tls.key}
            options |= {"tls-replication": "yes", "tls-ca-cert-file": self.tls.cert}
        flags = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        return [valkey_program() if self.valkey else program("redis-server", "redis-server"), *flags]

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0


class Sentinel(Redis):
    """Watches `primary` under the name `main`. Two of them must agree that it is down."""

    def __init__(self, folder: Path, primary: Redis, *, password: str | None = None) -> None:
        super().__init__(folder, password=password, tls=primary.tls, valkey=primary.valkey)
        lines = [f"monitor main {HOST} {primary.port} 2", "failover-timeout main 3000"]
        lines += [f"auth-pass main {primary.password}"] if primary.password else []
        (self.folder / "sentinel.conf").write_text("".join(f"sentinel {line}\n" for line in lines))

    def _command(self) -> Sequence[str | Path]:
        server, *flags = super()._command()
        return [server, self.folder / "sentinel.conf", *flags, "--sentinel"]


def valkey_program() -> str:
    if path := shutil.which("valkey-server") or shutil.which(VALKEY):
        return path
    raise ServerError("valkey-server is not installed; scripts/install --dev gets it if micromamba is there")
