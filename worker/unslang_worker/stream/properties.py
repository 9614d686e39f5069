"""Further properties for the Kafka client, and those that the worker can't leave to its user."""

import re
from collections.abc import Iterable

from unslang.errors import OptionError

_LOSES = "posts could then be lost, repeated or out of order"

_REFUSED = {
    r"(request\.required\.)?acks|enable\.(idempotence|gapless\.guarantee)": _LOSES,
    r"(message\.send\.max\.)?retries|max\.in\.flight.*|queuing\.strategy": _LOSES,
    r".*auto\.commit.*|enable\.auto\.offset\.store|offset\.store\..*": _LOSES,
    r"delivery\.report\..*|enable\.partition\.eof|check\.crcs|isolation\.level": _LOSES,
    r"partitioner|.*serializer|metadata\.recovery\.strategy": _LOSES,
    r"queue\.buffering\.max\.(messages|kbytes)": "set batch_size, which bounds what is in flight",
    r"api\.version(\.request)?|broker\.version\.fallback|test\..*|default\.topic\.config": _LOSES,
    r"group\.(protocol.*|remote\.assignor)|partition\.assignment\.strategy": "all workers must agree on it",
    r"allow\.auto\.create\.topics": "a misspelt topic would then be created, and never read",
    r"enable\.ssl\.certificate\.verification|ssl\.(check\.hostname|endpoint\.identification\.algorithm)": (
        "the broker's certificate is always checked; to trust another authority, set kafka_ca_file"
    ),
    r"debug|log\..*|logger": "the client's own log shows secrets; set log_level",
    r".*\.cb|on\.delivery|kafka\.client|plugin\.library\.paths|interceptors": "it takes code, not a value",
    r"bootstrap\.servers|metadata\.broker\.list": "set kafka_bootstrap_servers",
    r"group\.id": "set group_id",
    r"group\.instance\.id|transactional\.id": "set instance_id, and delivery",
    r"auto\.offset\.reset": "set start_at",
    r"(session|transaction)\.timeout\.ms": "set session_timeout",
    r"(delivery|message)\.timeout\.ms": "set kafka_timeout",
    r"compression\.(type|codec)": "set compression",
    r"message\.max\.bytes|max\.request\.size|batch\.size": "set max_message_bytes",
    r"security\.protocol": "set kafka_tls and kafka_sasl_mechanism",
    r"sasl\..*": "set kafka_sasl_mechanism and the settings that go with it",
    r"ssl\.((ca|certificate|key)\.location|(key\.)?password|(ca|cert|key|crl)file|context)": (
        "set kafka_ca_file, kafka_cert_file, kafka_key_file and kafka_key_password"
    ),
}
"""By the names of both libraries, written with dots."""


def parse_pairs(setting: str, items: Iterable[str]) -> dict[str, str]:
    """From `NAME=VALUE`s. A list is split at commas, so an item without a name goes on the last value."""
    pairs: dict[str, str] = {}
    name = None
    for item in items:
        if pair := re.fullmatch(r"([A-Za-z][\w.-]*)\s*=\s*(.*)", item, re.DOTALL):
            name = pair[1]
            pairs[name] = pair[2]
        elif name:
            pairs[name] += f",{item}"
        else:
            raise OptionError(f"the setting {setting} takes NAME=VALUE")
    return pairs


def refuse_unsafe(names: Iterable[str]) -> None:
    """Raises `OptionError`."""
    for name in names:
        dotted = name.replace("_", ".").lower().removeprefix("topic.")  # librdkafka allows that prefix.
        for pattern, reason in _REFUSED.items():
            if re.fullmatch(pattern, dotted):
                raise OptionError(f"kafka_properties can't set {name}: {reason}")
