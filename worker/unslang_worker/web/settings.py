"""Where `unslang serve` listens, and who may call it."""

from dataclasses import dataclass

from unslang.errors import OptionError
from unslang.settings import setting

MIN_TOKEN_LENGTH = 16


@dataclass(frozen=True, kw_only=True)
class WebSettings:
    """HTTP API and review page."""

    host: str = setting("127.0.0.1", "the address to listen on; any but loopback needs --token")
    port: int = setting(8080, "the port to listen on; 0 takes a free one")
    token: str | None = setting(None, "the credential that guards the API and the page", secret=True)
    allowed_hosts: tuple[str, ...] = setting((), "the names, besides loopback's, that requests may use")

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise OptionError(f"the setting port must be between 0 and 65535, not {self.port}")
        if self.token is not None and len(self.token) < MIN_TOKEN_LENGTH:
            raise OptionError(
                f"the token needs {MIN_TOKEN_LENGTH} characters or more; `openssl rand -hex 16` makes one"
            )
