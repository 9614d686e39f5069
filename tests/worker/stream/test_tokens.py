"""OAUTHBEARER against a real broker, which checks each token's expiry and ends a session with it."""

import base64
import os
import shlex
import sys
import time
from contextlib import ExitStack, closing
from urllib.parse import parse_qs, urlsplit

import pytest

from scripts.servers import Certificate, Kafka
from tests.worker.stream.line import CLIENTS, Line, four_lines
from tests.worker.stream.messages import post
from tests.worker.stream.stand_ins import TokenServer, unsigned_jwt
from tests.worker.stream.waiting import wait_for
from unslang.errors import OptionError, UnslangError
from unslang_worker.stream.errors import Interrupted, Refused
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.token_sources import fetch_token

SECRET = "correct horse+battery:staple"
servers = pytest.mark.servers


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return Certificate.create(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def broker(tmp_path_factory, certificate):
    properties = {"connections.max.reauth.ms": 3_600_000}
    with Kafka(tmp_path_factory.mktemp("kafka"), tls=certificate, properties=properties) as made:
        yield made


@pytest.fixture
def login(broker, certificate):
    return {
        "kafka_bootstrap_servers": broker.sasl_address,
        "kafka_ca_file": certificate.cert,
        "log_level": "debug",
    }


@pytest.fixture
def line(broker, login, tmp_path):
    with closing(Line(broker.address, tmp_path)) as made:
        made.settings |= login
        yield made


@pytest.fixture
def made_up_aws_keys(monkeypatch, tmp_path):
    """So that the signer finds no real credentials, and asks no server for any."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "BOTO_"))]:
        monkeypatch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "none"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUPKEY")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")


def oidc(server, certificate):
    return {
        "kafka_oauth_token_url": f"{server.url}/token",
        "kafka_oauth_client_id": "unslang",
        "kafka_oauth_client_secret": SECRET,
        "kafka_oauth_scope": "kafka posts",
        "kafka_oauth_ca_file": str(certificate.cert),
    }


@servers
def test_tokens_are_renewed_in_time_and_a_token_server_that_is_down_is_waited_for(
    broker, login, certificate, tmp_path
):
    def carry_a_post():
        for line in lines:
            line.send(post(time.monotonic_ns()))
        for line, worker in zip(lines, workers, strict=True):
            line.drained(worker)

    with ExitStack() as stack:
        server = stack.enter_context(TokenServer(SECRET, lifetime=20, tls=certificate))
        settings = login | oidc(server, certificate) | {"kafka_oauth_extensions": "logicalCluster=lkc-1"}
        lines = stack.enter_context(four_lines(broker.address, tmp_path, kafka_timeout=15, **settings))
        workers = [line.start() for line in lines]
        carry_a_post()
        # Idle, since a library that renews only when it is called would miss its moment.
        all_expired = time.time() + server.lifetime + 1
        wait_for(lambda: time.time() > all_expired, "every token in use to expire")
        carry_a_post()
        assert [worker.metric("kafka_reconnects_total") for worker in workers] == [0] * 4

        server.fault = 503
        for worker in workers:
            worker.wait_for(lambda worker=worker: worker.get("/readyz")[0] == 503, "its last token to expire")
            assert worker.logged("failed with status 503; going on with the last token")
            assert worker.metric("token_failures_total") > 0
        for line in lines:
            line.send(post("meanwhile"))
        server.fault, server.lifetime = None, 600
        carry_a_post()
        for line, worker in zip(lines, workers, strict=True):
            line.finish(worker)
            assert not any(secret in worker.output for secret in (SECRET, *server.issued))
        assert server.forms[0] == {"grant_type": "client_credentials", "scope": "kafka posts"}


@servers
def test_a_token_from_a_file_or_a_command_logs_in(line, client, tmp_path):
    (tmp_path / "token").write_text(unsigned_jwt(600) + "\n")
    line.send(post(1), b"junk")
    worker = line.start(kafka_token_file=tmp_path / "token", delivery="exactly-once")
    line.drained(worker)
    worker.stop()
    line.settings["kafka_token_command"] = shlex.join(["cat", str(tmp_path / "token")])
    assert "kafka_token_command gives one that is good for" in line.run("doctor").stdout
    assert line.run("replay").stdout.startswith("Replayed 1 ")


@servers
@pytest.mark.parametrize("client", CLIENTS)
def test_a_token_that_the_broker_refuses_is_named_as_the_cause_and_not_shown(line, client, tmp_path):
    (tmp_path / "token").write_text("no-jwt-at-all")
    done = line.run("run", kafka_client=client, kafka_token_file=tmp_path / "token")
    assert (done.returncode, "the token from kafka_token_file" in done.stderr) == (2, True)
    assert "no-jwt-at-all" not in done.stderr


@servers
def test_a_signature_for_msk_reaches_the_broker(line, client, made_up_aws_keys):
    """Only MSK can check one, so this broker must refuse it."""
    done = line.run("doctor", kafka_aws_region="eu-west-1")
    assert "ok    token     kafka_aws_region gives one" in done.stdout
    assert "the IAM policy allows kafka-cluster:Connect" in done.stdout
    assert "made-up-secret" not in done.stdout + done.stderr


def test_msks_token_is_a_request_signed_by_aws_own_signer(made_up_aws_keys):
    settings = StreamSettings(kafka_aws_region="eu-west-1")
    token = fetch_token(settings)
    query = parse_qs(urlsplit(base64.urlsafe_b64decode(token.value + "==").decode()).query)
    assert query["Action"] == ["kafka-cluster:Connect"]
    assert query["X-Amz-Credential"][0].split("/")[::2] == ["MADEUPKEY", "eu-west-1", "aws4_request"]
    assert token.expires == pytest.approx(time.time() + 900, abs=120)
    assert (settings.security_protocol, settings.sasl_mechanism) == ("SASL_SSL", "OAUTHBEARER")


def test_without_the_signer_the_error_gives_the_install_command(monkeypatch, made_up_aws_keys):
    monkeypatch.setitem(sys.modules, "aws_msk_iam_sasl_signer", None)
    with pytest.raises(OptionError, match=r"pip install '\.\[msk\]'"):
        fetch_token(StreamSettings(kafka_aws_region="eu-west-1"))


@pytest.mark.parametrize(
    ("change", "fault", "kind", "advice"),
    [
        ({"kafka_oauth_client_secret": "not " + SECRET}, None, Refused, r"\(invalid_client\); check"),
        ({"kafka_oauth_ca_file": None}, None, Refused, "check kafka_oauth_ca_file"),
        ({}, 200, Interrupted, "without an access_token"),
        ({}, 429, Interrupted, "status 429"),
        ({}, "hang up", Interrupted, "can't reach the token server"),
    ],
)
def test_a_token_servers_faults_are_named_without_the_secret(certificate, change, fault, kind, advice):
    with TokenServer(SECRET, lifetime=60, tls=certificate) as server:
        server.fault = fault
        with pytest.raises(kind, match=advice) as caught:
            fetch_token(StreamSettings(**oidc(server, certificate) | change))
    assert "horse" not in str(caught.value)


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("sh -c 'echo hunter2 >&2; exit 3'", "exited with 3"),
        ("echo Bearer hunter2", "without the word Bearer"),
        ("true", "one token"),
        ("no-such-program hunter2", "without a shell"),
        ("echo 'hunter2", "unclosed quote"),
        (f"echo {unsigned_jwt(-5)}", "has expired"),
    ],
    ids=lambda value: value[:12],
)
def test_a_commands_faults_are_named_without_its_words_or_its_output(command, advice):
    with pytest.raises(UnslangError, match=advice) as caught:
        fetch_token(StreamSettings(kafka_token_command=command))
    assert "hunter2" not in str(caught.value)


@servers
def test_a_token_file_that_is_missing_at_the_start_stops_the_worker(line, tmp_path):
    done = line.run("run", kafka_token_file=tmp_path / "none")
    assert (done.returncode, "kafka_token_file names: No such file" in done.stderr) == (2, True)
