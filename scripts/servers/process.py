"""What every server needs: a port, a certificate, and a process that does not outlive its caller."""

import ctypes
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

HOST = "127.0.0.1"
START_TIMEOUT = 180


class ServerError(Exception):
    """A server can't be installed or started."""


@dataclass(frozen=True)
class Certificate:
    """A self-signed certificate for loopback. `cert` is also the authority that clients trust."""

    cert: Path
    key: Path

    @classmethod
    def create(cls, folder: Path) -> Self:
        folder.mkdir(parents=True, exist_ok=True)
        made = cls(folder / "cert.pem", folder / "key.pem")
        options = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext".split()  # noqa: SIM905
        names = f"subjectAltName=IP:{HOST},DNS:localhost"
        run([program("openssl", "openssl"), *options, names, "-keyout", made.key, "-out", made.cert])
        return made


def free_port() -> int:
    """A port below the ephemeral range, so that no client takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(15_000, 32_000)
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
        return port


class Server:
    """A process with its own folder and port. After `kill`, `start` brings it back on both."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / "server.log"
        self.port = free_port()
        self.process: subprocess.Popen[bytes] | None = None

    def start(self) -> Self:
        """Returns once the server answers."""
        self.launch()
        return self.wait_until_ready()

    def launch(self) -> None:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command(),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches the clients first, and they can still say goodbye.
                preexec_fn=die_with_parent,
            )

    def wait_until_ready(self) -> Self:
        assert self.process is not None
        deadline = time.monotonic() + START_TIMEOUT
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                tail = self.log.read_text(errors="replace")[-3000:]
                raise ServerError(f"{type(self).__name__} did not start. Its log ends:\n{tail}")
            time.sleep(0.05)
        return self

    def kill(self, how: signal.Signals = signal.SIGKILL) -> None:
        if self.process is not None:
            self.process.send_signal(how)
            self.process.wait()
            self.process = None

    def freeze(self) -> None:
        """Keep the sockets open and answer nothing."""
        assert self.process is not None
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        assert self.process is not None
        self.process.send_signal(signal.SIGCONT)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.kill()

    def _command(self) -> Sequence[str | Path]:
        raise NotImplementedError

    def _answers(self) -> bool:
        raise NotImplementedError


def program(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise ServerError(f"{name} is not installed; on Debian or Ubuntu: apt-get install {package}")


def run(command: Sequence[str | Path], cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise ServerError(f"{Path(command[0]).name} failed:\n{(done.stdout + done.stderr)[-3000:]}")


_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """So that a killed test run leaves no server behind. Linux ties this to the starting thread."""
    if _prctl is not None:
        _prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
