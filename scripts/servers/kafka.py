"""An Apache Kafka broker, from jars that Maven fetches once."""

import fcntl
import hashlib
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from .process import HOST, Certificate, Server, free_port, program, run
from .protocol import create_topics, has_joined

POM = Path(__file__).parents[1] / "kafka" / "pom.xml"
# The quick compiler and the plain collector halve a short-lived broker's CPU on a small machine.
JVM = ("-Xms256m", "-Xmx768m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")
PROTOCOLS = "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL"
BROKER_DEFAULTS = {
    "process.roles": "broker,controller",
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


class Kafka(Server):
    """One node that is broker and controller, with a plain listener at `address`.

    With `tls` it also listens at `tls_address`, and at `sasl_address` (over TLS) for `users`, who
    log in by PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512, and for anyone with an unsigned JWT, by OAUTHBEARER.
    In a cluster, `controllers` has each node's port.
    """

    def __init__(
        self,
        folder: Path,
        *,
        node: int = 1,
        controllers: Mapping[int, int] | None = None,
        tls: Certificate | None = None,
        users: Mapping[str, str] | None = None,
        properties: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(folder)
        self.node = node
        controllers = controllers or {node: free_port()}
        self._users = users or {}
        self._cache: Path | None = None
        self._class_archive = "-XX:SharedArchiveFile"
        ports = {"PLAINTEXT": self.port, "CONTROLLER": controllers[node]}
        secure: dict[str, object] = {}
        if tls:
            ports |= {"SSL": free_port(), "SASL_SSL": free_port()}
            self.tls_address = f"{HOST}:{ports['SSL']}"
            self.sasl_address = f"{HOST}:{ports['SASL_SSL']}"
            secure = self._secure_properties(tls)
        self.address = f"{HOST}:{self.port}"
        values = {
            **BROKER_DEFAULTS,
            "node.id": node,
            "log.dirs": "data",
            "listeners": ",".join(f"{name}://{HOST}:{port}" for name, port in ports.items()),
            "controller.quorum.voters": ",".join(f"{id}@{HOST}:{port}" for id, port in controllers.items()),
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
        bearer = f"{modules}.oauthbearer.OAuthBearerLoginModule required;"
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": tls.cert,
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": plain,
            "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config": scram,
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": scram,
            "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config": bearer,
        }

    def _command(self) -> Sequence[str | Path]:
        cache = self._cache or install_kafka()
        java = [program("java", "default-jre-headless"), *JVM, "-Xlog:disable", "-cp", f"{cache}/libs/*"]
        java += [
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.showDateTime=true",
        ]
        data = self.folder / "data"
        if not data.exists():
            if self._users or self.node != 1 or not (cache / "data").exists():
                logins = [
                    f"--add-scram=SCRAM-SHA-{bits}=[name={name},password={password}]"
                    for name, password in self._users.items()
                    for bits in (256, 512)
                ]
                tool = ["kafka.tools.StorageTool", "format", "-t", "unslang-local-broker-0"]
                run([*java, *tool, "-c", "server.properties", *logins], cwd=self.folder)
            else:
                shutil.copytree(cache / "data", data)
        return [*java, f"{self._class_archive}={cache}/classes.jsa", "kafka.Kafka", "server.properties"]

    def _answers(self) -> bool:
        return has_joined(self.address)


@contextmanager
def three_brokers(folder: Path) -> Iterator[list[Kafka]]:
    """A running cluster that keeps three copies of everything, and takes writes while it has two."""
    controllers = {node: free_port() for node in (1, 2, 3)}
    copies = {
        "default.replication.factor": 3,
        "offsets.topic.replication.factor": 3,
        "transaction.state.log.replication.factor": 3,
        "min.insync.replicas": 2,
        "transaction.state.log.min.isr": 2,
    }
    brokers = [
        Kafka(folder / f"kafka-{node}", node=node, controllers=controllers, properties=copies)
        for node in controllers
    ]
    try:
        for broker in brokers:  # None is ready until a majority runs.
            broker.launch()
        yield [broker.wait_until_ready() for broker in brokers]
    finally:
        for broker in brokers:
            broker.kill()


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
            run([program("mvn", "maven"), "-q", "-B", "-f", POM, goal, f"-DoutputDirectory={cache}/libs"])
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
