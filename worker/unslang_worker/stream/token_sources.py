"""Where a token for OAUTHBEARER comes from. No error here quotes a token, a secret or a command's output."""

import base64
import json
import re
import shlex
import ssl
import subprocess
import time
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote_plus, urlencode, urlsplit
from urllib.request import Request, urlopen

from unslang.errors import OptionError
from unslang_worker.stream.errors import Interrupted, Refused
from unslang_worker.stream.settings import StreamSettings

_TIMEOUT_SECONDS = 20
_TOKEN = re.compile(r"[!-~]+")
_OAUTH_ERROR = re.compile(r'"error"\s*:\s*"([a-z_]{1,40})"')


class Token(NamedTuple):
    value: str
    expires: float | None
    """In Unix time, if the source or the token says."""
    renew_in: float
    """Seconds after which to ask its source again."""

    def __repr__(self) -> str:
        return f"Token(expires={self.expires})"

    @property
    def is_valid(self) -> bool:
        return self.expires is None or self.expires > time.time()


class SourceFailed(Interrupted):
    """A file, a command or AWS gave no token. At start-up that is a wrong setting; later it may pass."""


def fetch_token(settings: StreamSettings) -> Token:
    """Raises `Interrupted`, `Refused` or `OptionError`."""
    if settings.kafka_oauth_token_url:
        return _from_oidc(settings, settings.kafka_oauth_token_url)
    if settings.kafka_aws_region:
        return _from_aws(settings.kafka_aws_region)
    if settings.kafka_token_command:
        return _from_command(settings.kafka_token_command)
    return _from_file(settings.kafka_token_file or "")


def _from_oidc(settings: StreamSettings, url: str) -> Token:
    """The client credentials grant of RFC 6749."""
    server = f"the token server at {urlsplit(url).netloc}"
    wanted = {"scope": settings.kafka_oauth_scope, "audience": settings.kafka_oauth_audience}
    form = {"grant_type": "client_credentials"} | {name: value for name, value in wanted.items() if value}
    request = Request(url, urlencode(form).encode(), {"Accept": "application/json"})
    client = settings.kafka_oauth_client_id, settings.kafka_oauth_client_secret
    login = ":".join(quote_plus(part or "") for part in client)
    request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    try:
        context = ssl.create_default_context(cafile=settings.kafka_oauth_ca_file)
    except OSError as error:
        raise OptionError(f"can't load kafka_oauth_ca_file: {error}") from None
    asked = time.time()
    try:
        with urlopen(request, timeout=_TIMEOUT_SECONDS, context=context) as reply:
            answer = json.loads(reply.read(1 << 20))
        lifetime = answer.get("expires_in")
        return _token(answer["access_token"], server, None if lifetime is None else asked + float(lifetime))
    except HTTPError as error:
        if error.code >= 500 or error.code in (408, 429):
            raise Interrupted(f"{server} failed with status {error.code}") from None
        code = _OAUTH_ERROR.search(error.read(4096).decode(errors="replace"))
        raise Refused(
            f"{server} refused the login ({code[1] if code else f'status {error.code}'}); check "
            "kafka_oauth_token_url, kafka_oauth_client_id, kafka_oauth_client_secret and kafka_oauth_scope"
        ) from None
    except (OSError, HTTPException) as error:
        if "certificate verify failed" in str(error):
            raise Refused(f"{server} is not trusted ({error}); check kafka_oauth_ca_file") from None
        raise Interrupted(f"can't reach {server} ({error}); check kafka_oauth_token_url") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise SourceFailed(
            f"{server} answered without an access_token; check kafka_oauth_token_url"
        ) from None


def _from_file(path: str) -> Token:
    try:
        text = Path(path).read_text("utf-8-sig", errors="replace")
    except OSError as error:
        # The path is not shown: the token itself may stand in its place by mistake.
        raise SourceFailed(f"can't read the file that kafka_token_file names: {error.strerror}") from None
    return _token(text, "kafka_token_file")._replace(renew_in=1)


def _from_command(command: str) -> Token:
    advice = "run it by hand to see why"
    try:
        done = subprocess.run(
            shlex.split(command), stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT_SECONDS
        )
    except (ValueError, IndexError):
        raise OptionError("the setting kafka_token_command is blank, or has an unclosed quote") from None
    except OSError as error:
        raise SourceFailed(
            f"can't run kafka_token_command: {error.strerror}; it runs without a shell"
        ) from None
    except subprocess.TimeoutExpired:
        raise SourceFailed(f"kafka_token_command took over {_TIMEOUT_SECONDS} seconds; {advice}") from None
    if done.returncode:
        raise SourceFailed(f"kafka_token_command exited with {done.returncode}; {advice}")
    return _token(done.stdout.decode(errors="replace"), "kafka_token_command")


def _from_aws(region: str) -> Token:
    if find_spec("aws_msk_iam_sasl_signer") is None:
        raise OptionError("MSK's IAM login is an extra: run `pip install '.[msk]'` in the project's folder")
    from aws_msk_iam_sasl_signer import MSKAuthTokenProvider

    try:
        value, expires_ms = MSKAuthTokenProvider.generate_auth_token(region)
    except Exception as error:  # Without any credentials, the signer raises AttributeError.
        cause = "there are none" if isinstance(error, AttributeError) else type(error).__name__
        raise SourceFailed(
            f"can't sign a token for MSK with AWS credentials ({cause}); give the worker an IAM role, "
            "or set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
        ) from None
    # A signature dies with the credentials that made it, which may have only five minutes left.
    return Token(value, expires_ms / 1000, 120)


def _token(text: str, source: str, expires: float | None = None) -> Token:
    value = text.strip()
    if not _TOKEN.fullmatch(value):
        raise SourceFailed(f"{source} must give one token and nothing else, without the word Bearer")
    expires = _expiry_in(value) if expires is None else expires
    token = Token(value, expires, 60 if expires is None else min(max((expires - time.time()) / 2, 1), 86_400))
    if not token.is_valid:
        raise SourceFailed(
            f"{source} gives a token that has expired; renew it, or check this machine's clock"
        )
    return token


def _expiry_in(token: str) -> float | None:
    """A JWT's claim `exp`. Checking its signature is the broker's job."""
    try:
        claims: Any = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))
        return float(claims["exp"])
    except (ValueError, LookupError, TypeError):
        return None
