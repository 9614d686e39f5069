"""TLS, SASL, ACLs and Redis's password, against real servers. No secret may show anywhere."""

import subprocess
from contextlib import closing

import pytest
from kafka.admin import ACL, ACLOperation, ACLPermissionType, ResourcePattern, ResourceType

from scripts.servers import Certificate, Kafka, Redis
from tests.worker.stream.line import CLIENTS, Line
from tests.worker.stream.messages import post
from tests.worker.stream.waiting import wait_for

pytestmark = pytest.mark.servers

PASSWORD = "correct-horse-battery"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return Certificate.create(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def broker(tmp_path_factory, certificate):
    properties = {
        "listener.name.ssl.ssl.client.auth": "required",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:CN=localhost;User:alice",
    }
    users = {"alice": PASSWORD, "bob": PASSWORD}
    with Kafka(tmp_path_factory.mktemp("kafka"), tls=certificate, users=users, properties=properties) as made:
        yield made


@pytest.fixture
def line(broker, certificate, tmp_path):
    """Its workers log in; the test itself uses the plain listener."""
    (tmp_path / "password").write_text(PASSWORD + "\n")
    with closing(Line(broker.address, tmp_path)) as made:
        made.settings |= {
            "kafka_bootstrap_servers": broker.sasl_address,
            "kafka_ca_file": certificate.cert,
            "kafka_sasl_mechanism": "PLAIN",
            "kafka_username": "alice",
            "kafka_password_file": tmp_path / "password",
            "log_level": "debug",
        }
        yield made


def carries_a_post(line, **settings):
    line.send(post(1))
    worker = line.start(**settings)
    line.drained(worker)
    metrics = worker.get("/metrics")[1]
    worker.stop()
    line.verify(exactly_once=True)
    assert PASSWORD not in worker.output + metrics


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_sasl_over_tls_with_the_password_in_a_file(line, client, mechanism):
    carries_a_post(line, kafka_sasl_mechanism=mechanism, delivery="exactly-once")


def test_a_client_certificate_with_an_encrypted_key(line, client, broker, certificate, tmp_path):
    key = tmp_path / "key.pem"
    encrypt = [
        "openssl",
        "pkey",
        "-in",
        certificate.key,
        "-out",
        key,
        "-aes256",
        "-passout",
        f"pass:{PASSWORD}",
    ]
    subprocess.run(encrypt, check=True)
    for name in ("kafka_sasl_mechanism", "kafka_username", "kafka_password_file"):
        del line.settings[name]
    files = {"kafka_cert_file": certificate.cert, "kafka_key_file": key}
    carries_a_post(line, kafka_bootstrap_servers=broker.tls_address, kafka_key_password=PASSWORD, **files)


@pytest.mark.parametrize(
    ("name", "mechanism", "client"),
    [
        ("run", "PLAIN", "kafka-python"),
        ("doctor", "SCRAM-SHA-512", "kafka-python"),
        ("replay", "PLAIN", "librdkafka"),
    ],
)
def test_a_wrong_password_is_named_as_the_cause_and_not_shown(line, name, mechanism, client):
    done = line.run(
        name, kafka_password=f"not-{PASSWORD}", kafka_sasl_mechanism=mechanism, kafka_client=client
    )
    assert done.returncode != 0
    assert "check kafka_username and kafka_password" in done.stdout + done.stderr
    assert PASSWORD not in done.stdout + done.stderr


def test_a_broker_whose_certificate_is_not_trusted_is_refused(line, client, tmp_path):
    done = line.run("run", kafka_ca_file=Certificate.create(tmp_path / "other").cert)
    assert done.returncode == 2
    assert "is not trusted" in done.stderr


def allow(line, *grants):
    acls = [
        ACL("User:bob", "*", operation, ACLPermissionType.ALLOW, ResourcePattern(kind, name))
        for operation, kind, name in grants
    ]
    with line.admin() as admin:
        assert not admin.create_acls(acls)["failed"]


@pytest.mark.parametrize("client", CLIENTS)
def test_the_documented_acls_are_enough_and_a_missing_one_is_named(line, client):
    line.settings |= {"kafka_username": "bob", "kafka_client": client, "delivery": "exactly-once"}
    line.settings["instance_id"] = "one"
    allow(
        line,
        (ACLOperation.READ, ResourceType.TOPIC, line.input),
        (ACLOperation.READ, ResourceType.GROUP, line.group),
        (ACLOperation.WRITE, ResourceType.TOPIC, line.output),
        (ACLOperation.WRITE, ResourceType.TRANSACTIONAL_ID, f"{line.group}-one"),
        (ACLOperation.DESCRIBE, ResourceType.TOPIC, line.dead),
    )
    wait_for(lambda: f"{line.dead}: this user may not write it" in line.run("doctor").stdout, "the ACLs")
    line.send(b"junk", post(0), partition=0)
    done = line.run("run")
    assert done.returncode == 2
    assert f"can't write to {line.dead}" in done.stderr
    assert sum(line.committed().values()) == 0
    allow(line, (ACLOperation.WRITE, ResourceType.TOPIC, line.dead))
    wait_for(lambda: line.run("doctor").returncode == 0, "the new ACL")
    carries_a_post(line)
    allow(line, (ACLOperation.READ, ResourceType.TOPIC, line.output))
    wait_for(lambda: line.run("digest --since 1h", group_id="not-allowed").returncode == 0, "a digest")


def test_redis_over_tls_with_the_password_in_a_file(line, certificate, tmp_path):
    with Redis(tmp_path / "redis", password=PASSWORD, tls=certificate) as redis:
        line.settings |= {"redis_url": f"rediss://127.0.0.1:{redis.port}", "redis_ca_file": certificate.cert}
        refused = line.start(redis_password=f"not-{PASSWORD}")
        refused.wait_for(lambda: refused.logged("redis_password"), "its complaint")
        assert refused.get("/readyz")[0] == 503
        refused.stop()
        assert PASSWORD not in refused.output
        carries_a_post(line, redis_password_file=tmp_path / "password")
