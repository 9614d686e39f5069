"""A real Kafka broker and a real Redis on loopback, for `scripts/stack` and for tests that break them.

Only the standard library is used, so this works before the project is installed.
"""

import ctypes
import fcntl
import hashlib
import os
import random
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

HOST = "127.0.0.1"
POM = Path(__file__).with_name("kafka") / "pom.xml"
START_TIMEOUT = 180
# The quick compiler and the plain collector halve a short-lived broker's CPU on a small machine.
JVM = ("-Xms256m", "-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
PROTOCOLS = "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL"
BROKER_DEFAULTS = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    # A restarted broker may register only once its previous session has ended.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 6000,
    "log.cleaner.dedupe.buffer.size": 4 << 20,
    "log.index.size.max.bytes": 1 << 20,
    "num.io.threads": 4,
    "num.network.threads": 2,
}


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
        _run([_program("openssl", "openssl"), *options, names, "-keyout", made.key, "-out", made.cert])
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
        return [_program("redis-server", "redis-server"), *flags]

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0


class Kafka(Server):
    """One node that is broker and controller, with a plain listener at `address`.

    With `tls` it also listens at `tls_address`, and at `sasl_address` (over TLS) for `users`, who
    log in by PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.
    """

    def __init__(
        self,
        folder: Path,
        *,
        tls: Certificate | None = None,
        users: Mapping[str, str] | None = None,
        properties: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(folder)
        self._users = users or {}
        self._cache: Path | None = None
        self._class_archive = "-XX:SharedArchiveFile"
        ports = {"PLAINTEXT": self.port, "CONTROLLER": free_port()}
        secure: dict[str, object] = {}
        if tls:
            ports |= {"SSL": free_port(), "SASL_SSL": free_port()}
            self.tls_address = f"{HOST}:{ports['SSL']}"
            self.sasl_address = f"{HOST}:{ports['SASL_SSL']}"
            secure = self._secure_properties(tls)
        self.address = f"{HOST}:{self.port}"
        values = {
            **BROKER_DEFAULTS,
            "log.dirs": "data",
            "listeners": ",".join(f"{name}://{HOST}:{port}" for name, port in ports.items()),
            "controller.quorum.voters": f"1@{HOST}:{ports['CONTROLLER']}",
            "listener.security.protocol.map": PROTOCOLS,
            **secure,
            **(properties or {}),
        }
        (self.folder / "server.properties").write_text("".join(f"{k}={v}\n" for k, v in values.items()))

    def create_topics(self, names: Iterable[str], partitions: int = 4) -> None:
        create_topics(self.address, names, partitions)

    def _secure_properties(self, tls: Certificate) -> dict[str, object]:
        keystore = self.folder / "keystore.pem"
        keystore.write_text(tls.key.read_text() + tls.cert.read_text())
        logins = " ".join(f'user_{name}="{password}"' for name, password in self._users.items())
        modules = "org.apache.kafka.common.security"
        plain = f"{modules}.plain.PlainLoginModule required {logins};"
        scram = f"{modules}.scram.ScramLoginModule required;"
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": tls.cert,
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": plain,
            "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config": scram,
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": scram,
        }

    def _command(self) -> Sequence[str | Path]:
        cache = self._cache or install_kafka()
        java = [_program("java", "default-jre-headless"), *JVM, "-Xlog:disable", "-cp", f"{cache}/libs/*"]
        java += [
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
        ]
        data = self.folder / "data"
        if not data.exists():
            if self._users or not (cache / "data").exists():
                logins = [
                    f"--add-scram=SCRAM-SHA-{bits}=[name={name},password={password}]"
                    for name, password in self._users.items()
                    for bits in (256, 512)
                ]
                tool = ["kafka.tools.StorageTool", "format", "-t", "unslang-local-broker-0"]
                _run([*java, *tool, "-c", "server.properties", *logins], cwd=self.folder)
            else:
                shutil.copytree(cache / "data", data)
        return [*java, f"{self._class_archive}={cache}/classes.jsa", "kafka.Kafka", "server.properties"]

    def _answers(self) -> bool:
        try:
            # A Metadata request (version 1) for no topics. The reply starts with the number of brokers.
            return _request(self.address, 3, 1, struct.pack(">i", 0))[:4] == struct.pack(">i", 1)
        except OSError:
            return False


def create_topics(address: str, names: Iterable[str], partitions: int = 4) -> None:
    """Speaks CreateTopics (version 2) itself, since Kafka's own tool takes seconds to start."""
    topics = [_string(name) + struct.pack(">ihii", partitions, 1, 0, 0) for name in names]
    body = struct.pack(">i", len(topics)) + b"".join(topics) + struct.pack(">i?", START_TIMEOUT * 1000, False)
    reply = _request(address, 19, 2, body)[8:]
    while reply:
        end = 2 + int.from_bytes(reply[:2])
        error, length = struct.unpack_from(">hh", reply, end)
        if error:
            raise ServerError(f"can't create a topic: {reply[end + 4 : end + 4 + length].decode()}")
        reply = reply[end + 4 + max(length, 0) :]


def install_kafka() -> Path:
    """The cache folder with the broker's jars, a formatted log folder and a class archive."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "unslang")
    cache = root / f"kafka-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (cache / "complete").exists():
            print(f"Fetching Apache Kafka into {cache} (once)", file=sys.stderr)
            shutil.rmtree(cache / "data", ignore_errors=True)
            goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
            _run([_program("mvn", "maven"), "-q", "-B", "-f", POM, goal, f"-DoutputDirectory={cache}/libs"])
            with tempfile.TemporaryDirectory() as folder:
                # One rehearsal lets the JVM save the classes that it loaded, for every later start.
                broker = Kafka(Path(folder))
                broker._cache, broker._class_archive = cache, "-XX:ArchiveClassesAtExit"
                broker._command()
                shutil.copytree(broker.folder / "data", cache / "data")
                with broker:
                    broker.create_topics(["rehearsal"])
                    broker.kill(signal.SIGTERM)
            (cache / "complete").touch()
    return cache


def _request(address: str, api: int, version: int, body: bytes) -> bytes:
    host, port = address.split(":")
    request = struct.pack(">hhi", api, version, 0) + _string("stack") + body
    with socket.create_connection((host, int(port)), START_TIMEOUT) as connection:
        connection.sendall(struct.pack(">i", len(request)) + request)
        with connection.makefile("rb") as reply:
            return reply.read(int.from_bytes(reply.read(4)))[4:]


def _string(text: str) -> bytes:
    return struct.pack(">h", len(text.encode())) + text.encode()


def _program(name: str, package: str) -> str:
    if path := shutil.which(name):
        return path
    raise ServerError(f"{name} is not installed; on Debian or Ubuntu: apt-get install {package}")


def _run(command: Sequence[str | Path], cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise ServerError(f"{Path(command[0]).name} failed:\n{(done.stdout + done.stderr)[-3000:]}")


_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """So that a killed test run leaves no server behind. Linux ties this to the starting thread."""
    if _prctl is not None:
        _prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
