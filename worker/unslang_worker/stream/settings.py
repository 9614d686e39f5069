"""How the worker reaches Kafka, and how it reports on itself."""

import re
from dataclasses import dataclass
from typing import Literal

from unslang.errors import OptionError
from unslang.settings import setting
from unslang_worker.stream.properties import parse_pairs, refuse_unsafe

DEFAULT_METRICS_PORT = 9108
_KAFKA_NAME = re.compile(r"(?!\.\.?$)[A-Za-z0-9._-]{1,249}")
_ADDRESS = re.compile(r"(?:[\w.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?", re.ASCII)
_URL = re.compile(rf"https?://{_ADDRESS.pattern}(?:[/?][!-?A-~]*)?", re.ASCII)
_TOKEN_SOURCES = ("kafka_oauth_token_url", "kafka_token_file", "kafka_token_command", "kafka_aws_region")


@dataclass(frozen=True, kw_only=True)
class StreamSettings:
    """Kafka and the worker."""

    kafka_bootstrap_servers: tuple[str, ...] = setting((), "brokers as HOST:PORT (default: localhost:9092)")
    input_topic: tuple[str, ...] = setting((), "the topics of raw posts (default: posts.raw)")
    input_pattern: str | None = setting(
        None, "read every topic whose whole name matches this regular expression"
    )
    start_at: Literal["earliest", "latest"] = setting("earliest", "where a new consumer group begins")
    output_topic: str = setting("posts.normalized", "the topic of records")
    output_format: Literal["json", "avro"] = setting("json", "avro needs a Schema Registry")
    source_headers: bool = setting(True, "say in each record's headers where its input was")
    dead_letter_topic: str = setting("posts.dead-letter", "the topic of messages that can't be used")
    group_id: str = setting("unslang", "the consumer group that workers share")
    delivery: Literal["at-least-once", "exactly-once"] = setting(
        "at-least-once", "exactly-once uses Kafka's transactions"
    )
    instance_id: str | None = setting(
        None, "a stable name: a restarted worker takes its partitions back at once and fences its predecessor"
    )
    kafka_client: Literal["kafka-python", "librdkafka"] = setting(
        "kafka-python", "librdkafka needs the extra of that name"
    )
    processes: int = setting(1, "how many workers to run under one supervisor")
    batch_size: int = setting(2000, "the most messages in a batch")
    linger: float = setting(0.02, "the least seconds from one small batch to the next; longer saves CPU")
    compression: Literal["none", "gzip", "snappy", "lz4", "zstd"] = setting("none", "the output's codec")
    max_message_bytes: int | None = setting(
        None, "the largest message to publish (default: each topic's max.message.bytes)"
    )
    dead_letter_limit: int = setting(
        200, "stop when nearly all of this many messages lack the text field; 0 never stops"
    )
    session_timeout: float = setting(10.0, "seconds after which a silent worker loses its partitions")
    kafka_timeout: float = setting(30.0, "seconds to wait for a batch's delivery before reconnecting")
    stall_timeout: float = setting(120.0, "seconds without progress after which the worker is unhealthy")
    kafka_tls: bool = setting(False, "connect by TLS; any certificate setting implies it")
    kafka_ca_file: str | None = setting(None, "the certificate authority to trust instead of the system's")
    kafka_cert_file: str | None = setting(None, "a client certificate for Kafka")
    kafka_key_file: str | None = setting(None, "the client certificate's private key")
    kafka_key_password: str | None = setting(None, "the private key's password", secret=True)
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"] | None = setting(
        None, "PLAIN, SCRAM-SHA-256, SCRAM-SHA-512, or OAUTHBEARER, which any source of tokens implies"
    )
    kafka_username: str | None = setting(None, "the SASL user")
    kafka_password: str | None = setting(None, "the SASL password", secret=True)
    kafka_oauth_token_url: str | None = setting(None, "get tokens from this OIDC token endpoint")
    kafka_oauth_client_id: str | None = setting(None, "the client to log in as at that endpoint")
    kafka_oauth_client_secret: str | None = setting(None, "that client's secret", secret=True)
    kafka_oauth_scope: str | None = setting(None, "the scope to ask for")
    kafka_oauth_audience: str | None = setting(None, "the audience to ask for")
    kafka_oauth_ca_file: str | None = setting(None, "the endpoint's authority, instead of the system's")
    kafka_oauth_extensions: tuple[str, ...] = setting((), "NAME=VALUE, to send to the broker with any token")
    kafka_token_file: str | None = setting(None, "read tokens from this file, which another program renews")
    kafka_token_command: str | None = setting(None, "run this command for each token", secret=True)
    kafka_aws_region: str | None = setting(None, "log in to MSK in this region by IAM; needs the extra msk")
    kafka_properties: tuple[str, ...] = setting(
        (), "NAME=VALUE, a further property for the Kafka client", secret=True, flag="--kafka-property"
    )
    schema_registry_url: tuple[str, ...] = setting(
        (), "read Avro, Protobuf and JSON Schema by this Schema Registry; needs the extra registry"
    )
    schema_registry_username: str | None = setting(None, "its user, or its API key")
    schema_registry_password: str | None = setting(None, "its password, or the key's secret", secret=True)
    schema_registry_ca_file: str | None = setting(None, "the certificate authority to trust for it")
    schema_registry_cert_file: str | None = setting(None, "a client certificate for it")
    schema_registry_key_file: str | None = setting(None, "that certificate's private key")
    metrics_host: str = setting("127.0.0.1", "where /metrics, /healthz and /readyz listen")
    metrics_port: int | None = setting(
        None, f"their port; 0 takes any free one (default: {DEFAULT_METRICS_PORT} if that is free)"
    )
    log_level: Literal["debug", "info", "warning", "error"] = setting("info", "the least level to log")
    log_format: Literal["auto", "json", "text"] = setting("auto", "auto is text on a terminal, else JSON")

    def __post_init__(self) -> None:
        for address in self.kafka_bootstrap_servers:
            match = _ADDRESS.fullmatch(address)
            if not match or int(match[1] or 1) not in range(1, 65536):
                # Not quoted: a URL put here by mistake may hold a password.
                raise OptionError(
                    "the setting kafka_bootstrap_servers takes HOST:PORT, with no scheme or user"
                )
        self._check_topics()
        if not self.group_id:
            raise OptionError("the setting group_id can't be empty")
        self._check_numbers()
        self._check_login()
        self._check_registry()
        refuse_unsafe(self.client_properties)
        if self.kafka_key_file and not self.kafka_cert_file:
            raise OptionError("the setting kafka_key_file needs kafka_cert_file")

    def _check_topics(self) -> None:
        names = [("input_topic", topic) for topic in self.input_topic]
        names += [
            (name, getattr(self, name)) for name in ("output_topic", "dead_letter_topic", "instance_id")
        ]
        for name, value in names:
            if value is not None and not _KAFKA_NAME.fullmatch(value):
                hint = "; for a regular expression, set input_pattern" if name == "input_topic" else ""
                raise OptionError(
                    f"the setting {name} takes up to 249 of A-Z a-z 0-9 . _ -, not {value!r}{hint}"
                )
        if len({*self.named_inputs, *self.outputs}) < len(self.named_inputs) + len(self.outputs):
            raise OptionError("the input, output and dead-letter topics must all differ")
        try:
            re.compile(self.input_pattern or "")
        except re.error as error:
            raise OptionError(f"the setting input_pattern is no regular expression: {error}") from None

    def _check_login(self) -> None:
        sources = [name for name in _TOKEN_SOURCES if getattr(self, name)]
        login = (self.kafka_sasl_mechanism, self.kafka_username, self.kafka_password)
        if self.sasl_mechanism == "OAUTHBEARER":
            if len(sources) != 1 or any(login[1:]):
                raise OptionError(
                    f"OAUTHBEARER needs exactly one of {', '.join(_TOKEN_SOURCES)}, "
                    "and no kafka_username or kafka_password"
                )
        elif sources or self.kafka_oauth_extensions:
            raise OptionError(
                f"{(*sources, 'kafka_oauth_extensions')[0]} is only for the mechanism OAUTHBEARER"
            )
        elif any(login) and not all(login):
            raise OptionError("SASL needs all of kafka_sasl_mechanism, kafka_username and kafka_password")
        oidc = (self.kafka_oauth_token_url, self.kafka_oauth_client_id, self.kafka_oauth_client_secret)
        if any((*oidc, self.kafka_oauth_scope, self.kafka_oauth_audience)) and not all(oidc):
            raise OptionError(
                "OIDC needs all of kafka_oauth_token_url, kafka_oauth_client_id and kafka_oauth_client_secret"
            )
        if self.kafka_oauth_token_url:
            _check_url("kafka_oauth_token_url", self.kafka_oauth_token_url)
        for name, value in self.oauth_extensions.items():
            if name == "auth" or not re.fullmatch(r"[A-Za-z]+=[ -~]+", f"{name}={value}"):  # By RFC 7628.
                raise OptionError(f"kafka_oauth_extensions can't take {name}: write LETTERS=TEXT, in ASCII")

    def _check_registry(self) -> None:
        for url in self.schema_registry_url:
            _check_url("schema_registry_url", url)
        if self.output_format == "avro" and not self.schema_registry_url:
            raise OptionError("the output_format avro needs schema_registry_url")
        if bool(self.schema_registry_username) != bool(self.schema_registry_password):
            raise OptionError("set both schema_registry_username and schema_registry_password, or neither")
        if self.schema_registry_key_file and not self.schema_registry_cert_file:
            raise OptionError("the setting schema_registry_key_file needs schema_registry_cert_file")

    def _check_numbers(self) -> None:
        for name, least, most in (
            ("processes", 1, 1024),
            ("batch_size", 1, 100_000),
            ("linger", 0, 5),
            ("max_message_bytes", 4096, 1 << 29),
            ("dead_letter_limit", 0, 1 << 30),
            ("session_timeout", 1, 300),
            ("kafka_timeout", 2, 240),
            ("stall_timeout", 1, 86_400),
            ("metrics_port", 0, 65536 - self.processes),
        ):
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                raise OptionError(f"the setting {name} must be from {least} to {most}, not {value}")

    @property
    def brokers(self) -> str:
        return ",".join(self.kafka_bootstrap_servers) or "localhost:9092"

    @property
    def named_inputs(self) -> tuple[str, ...]:
        """The input topics besides those that the pattern matches."""
        return tuple(dict.fromkeys(self.input_topic)) or (() if self.input_pattern else ("posts.raw",))

    @property
    def outputs(self) -> tuple[str, str]:
        return self.output_topic, self.dead_letter_topic

    @property
    def token_source(self) -> str | None:
        """The name of the setting that says where tokens come from."""
        return next((name for name in _TOKEN_SOURCES if getattr(self, name)), None)

    @property
    def sasl_mechanism(self) -> str | None:
        return self.kafka_sasl_mechanism or ("OAUTHBEARER" if self.token_source else None)

    @property
    def oauth_extensions(self) -> dict[str, str]:
        return parse_pairs("kafka_oauth_extensions", self.kafka_oauth_extensions)

    @property
    def client_properties(self) -> dict[str, str]:
        # From a file, they come a line each.
        lines = [line.strip() for item in self.kafka_properties for line in item.splitlines()]
        return parse_pairs("kafka_properties", [line for line in lines if line and not line.startswith("#")])

    @property
    def uses_tls(self) -> bool:
        return bool(self.kafka_tls or self.kafka_ca_file or self.kafka_cert_file or self.kafka_aws_region)

    @property
    def security_protocol(self) -> str:
        if self.sasl_mechanism:
            return "SASL_SSL" if self.uses_tls else "SASL_PLAINTEXT"
        return "SSL" if self.uses_tls else "PLAINTEXT"

    @property
    def request_timeout(self) -> float:
        """For one request, so that a batch has time to go on to the successor of a leader that froze."""
        return max(self.kafka_timeout / 3, 2)

    @property
    def heartbeat_interval(self) -> float:
        """Short, since a worker learns of a rebalance only from a heartbeat."""
        return min(1.0, self.session_timeout / 6)


def _check_url(name: str, url: str) -> None:
    match = _URL.fullmatch(url)
    if not match or int(match[1] or 1) not in range(1, 65536):
        # Not quoted, since it may hold a password.
        raise OptionError(f"the setting {name} takes https://HOST[:PORT]/PATH or http://..., with no user")
