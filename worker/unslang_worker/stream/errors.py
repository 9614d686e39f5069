"""Kafka's failures, by what the caller should do, in the words that both backends use."""

from collections.abc import Sequence

from unslang.errors import UnslangError
from unslang_worker.stream.settings import StreamSettings

ACL_ADVICE = "docs/worker.md lists the ACLs that the worker needs"
KEY_ADVICE = "if the topic is compacted, it takes no message without a key"


class Interrupted(UnslangError):
    """Trying again may help. A `Client` is no longer fit for use: a new one goes on from the last commit."""


class Refused(UnslangError):
    """Trying again won't help until someone mends the cause."""


class RegistryUnavailable(Interrupted):
    """The Schema Registry gave no answer. That is no fault of any message, so the worker waits."""


class MissingTopics(Interrupted):
    """Worth waiting for only as long as they may be being created."""


def login_refused(cause: object, settings: StreamSettings | None = None) -> Refused:
    advice = "kafka_username and kafka_password, and kafka_sasl_mechanism"
    if settings is None:
        advice = "whether its password has changed, or its token been revoked"
    elif settings.kafka_aws_region:
        advice = "kafka_aws_region, and that the IAM policy allows kafka-cluster:Connect"
    elif settings.token_source:
        advice = (
            f"that the listener takes OAUTHBEARER, the issuer, audience and scope of the token from "
            f"{settings.token_source}, and kafka_oauth_extensions"
        )
    return Refused(f"Kafka refused the login ({cause}); check {advice}")


def why_unreachable(settings: StreamSettings, causes: Sequence[str], logins: Sequence[str]) -> UnslangError:
    """`causes` are why each attempt to connect failed, and `logins` those of them that were a login's."""
    if len(logins) > 1:  # One alone may be a broker that was just stopping.
        return login_refused(logins[0], settings)
    for cause in causes:
        if "certificate verify failed" in cause:
            return Refused(f"Kafka's certificate is not trusted ({cause}); check kafka_ca_file")
    return Interrupted(
        f"can't reach Kafka at {settings.brokers} over {settings.security_protocol} "
        f"({causes[0] if causes else 'no answer'}); check that it runs, and that kafka_bootstrap_servers, "
        "kafka_tls and kafka_sasl_mechanism match its listener"
    )
