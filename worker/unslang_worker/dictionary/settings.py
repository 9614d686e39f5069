"""Where decisions and the review queue are kept."""

from dataclasses import dataclass

from unslang.errors import OptionError
from unslang.settings import setting


@dataclass(frozen=True, kw_only=True)
class DictionarySettings:
    """Dictionary and review queue."""

    store: str = setting("unslang.db", "the SQLite file that holds your decisions")
    redis_url: str | None = setting(
        None,
        "redis://[USER:PASSWORD@]HOST:PORT/DB; or rediss://, valkey://, redis+sentinel://HOSTS/NAME",
        secret=True,
    )
    redis_password: str | None = setting(None, "Redis's password, if the URL has none", secret=True)
    redis_sentinel_username: str | None = setting(None, "the user on the Sentinels themselves")
    redis_sentinel_password: str | None = setting(None, "the Sentinels' own password", secret=True)
    redis_prefix: str = setting("unslang", "the start of every Redis key")
    redis_ca_file: str | None = setting(None, "a certificate authority to trust besides the system's")
    redis_cert_file: str | None = setting(None, "a client certificate for Redis")
    redis_key_file: str | None = setting(None, "the client certificate's private key")
    redis_timeout: float = setting(2.0, "seconds to wait for an answer from Redis")
    wait_for_dictionary: bool = setting(False, "treat an empty Redis as not ready, not as no decisions yet")
    queue_size: int = setting(120_000, "the most words that the review queue holds")
    example_days: float = setting(7.0, "days after which an example post is gone from Redis; 0 keeps none")

    def __post_init__(self) -> None:
        for name in ("redis_timeout", "queue_size"):
            if not getattr(self, name) > 0:
                raise OptionError(f"the setting {name} must be above 0")
        if not 0 <= self.example_days <= 3650:
            raise OptionError("the setting example_days must be between 0 and 3650")
        if not self.store:
            raise OptionError("the setting store must name a file")
