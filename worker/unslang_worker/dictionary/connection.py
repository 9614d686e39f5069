"""Connects to Redis with deadlines, and words its failures without giving away a secret."""

import re
import ssl
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.connection import parse_url
from redis.retry import Retry
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from unslang.errors import OptionError, UnslangError
from unslang_worker.dictionary.settings import DictionarySettings

CONNECTION_SECONDS = 10
"""After a failover the old server may go on answering reads, so the address is dialled anew this often."""

_SECONDS_A_COMMAND = 0.05
"""What Redis may take for each command of a transaction: many times what 1,000 entries need."""

# Matched in the message, since a script or a transaction wraps the error that it met.
_FULL = re.compile("used memory > 'maxmemory'")
_REPLICA = re.compile("read only replica|Link with MASTER is down")
_NOT_NOW = re.compile("^BUSY|NOREPLICAS|MISCONF")
_SENTINEL_URL = re.compile(r"(rediss?)\+sentinel://([^/?#]*@)?([^/?#@]+)/([^/?#@]+)(.*)")
_SENTINEL_PORT = 26379
_BAD_URL = (
    "the setting redis_url must look like redis://[USER:PASSWORD@]HOST:PORT/DB (rediss:// for TLS), "
    "or redis+sentinel://[USER:PASSWORD@]HOST:PORT,HOST:PORT/NAME[/DB]; valkey may stand for redis; "
    "give a password that holds / ? # or @ as redis_password"
)


class RedisUnavailableError(UnslangError):
    """Redis can't be reached, or holds something that can't be used. Trying later may work."""


class RedisRefusalError(RedisUnavailableError):
    """Redis answered with an error about the command or its keys. Waiting won't help."""


class RedisFullError(RedisUnavailableError):
    """Redis is at its `maxmemory`, and refused a write."""


class NoRedisError(OptionError):
    """The work needs Redis, and none is set."""

    def __init__(self) -> None:
        super().__init__("this needs Redis: give --redis-url or set UNSLANG_REDIS_URL")


class Connection:
    """A pool of connections, safe to share between threads. Creating it sends nothing."""

    def __init__(self, settings: DictionarySettings) -> None:
        if not settings.redis_url:
            raise NoRedisError
        url = re.sub("^valkey", "redis", settings.redis_url)
        try:
            if sentinels := _SENTINEL_URL.fullmatch(url):
                scheme, login, hosts, name, rest = sentinels.groups("")
                options = _options(settings, f"{scheme}://{login}primary{rest}")
                pool = _sentinel_pool(settings, hosts, unquote(name), options)
                self.address = f"{name} (by the Sentinels {hosts})"
            else:
                options = _options(settings, url)
                pool = redis.ConnectionPool(**options)
                self.address = options.get("path") or f"{options['host']}:{options.get('port', 6379)}"
            pool.connection_class(**pool.connection_kwargs)  # Shows now what the URL's query got wrong.
        except OptionError:
            raise
        except (TypeError, ValueError, redis.RedisError):
            raise OptionError(_BAD_URL) from None  # The original may quote part of the URL.
        self.client: Any = redis.Redis.from_pool(pool)
        self._password = options.get("password")
        self._prefix = settings.redis_prefix
        self._dialled = time.monotonic()

    def key(self, *parts: object) -> str:
        return ":".join(map(str, (self._prefix, *parts)))

    @contextmanager
    def guarded(self) -> Iterator[Any]:
        """Yield the client, and turn whatever it raises into `RedisUnavailableError`."""
        if time.monotonic() - self._dialled > CONNECTION_SECONDS:
            self._hang_up()
        try:
            yield self.client
        except (redis.RedisError, OSError, UnicodeError) as error:  # The last is for a bad host name.
            reason = str(error).replace(self._password, "***") if self._password else str(error)
            if isinstance(error, MasterNotFoundError):  # Its own words list each connection's options.
                reason = "no Sentinel names a working primary"
            message = f"Redis at {self.address}: {reason.rstrip('.')}; {_advice(error)}"
            if _REPLICA.search(str(error)):
                self._hang_up()  # The address may lead to the new primary by now.
            raise _kind(error)(message) from None

    def transact(self, key: str, may_start: Callable[[], bool], commands: Iterable[tuple[Any, ...]]) -> bool:
        """Run all of `commands` or none. False unless `may_start`, and if `key` changed after it was asked.

        Each is sent as it comes, where the library's own transaction would hold them all in memory.
        """
        with self.guarded() as client:
            link = client.connection_pool.get_connection()

            def send(*command: Any) -> Any:
                link.send_command(*command)
                return link.read_response()

            replies = None
            try:
                send("WATCH", key)
                if may_start():
                    send("MULTI")
                    queued = len([send(*command) for command in commands])
                    link.send_command("EXEC")
                    link.can_read(queued * _SECONDS_A_COMMAND)  # Waits, before the usual timeout begins.
                    replies = link.read_response()
            except redis.ConnectionError:
                pass  # Whether it ran is unknown, so the caller must look again.
            finally:
                if replies is None:
                    link.disconnect()  # Which also ends a transaction that is still open.
                client.connection_pool.release(link)
            for reply in replies or ():
                if isinstance(reply, redis.RedisError):
                    raise reply
            return replies is not None

    def _hang_up(self) -> None:
        self._dialled = time.monotonic()
        self.client.connection_pool.disconnect(inuse_connections=False)


def _options(settings: DictionarySettings, address: str) -> dict[str, Any]:
    """Raises `ValueError`, which may quote the address."""
    url, given = urlsplit(address), parse_url(address)  # type: ignore[no-untyped-call]
    # An unescaped password ends the address early, and its first half would be taken for the host.
    if url.scheme != "unix" and ("@" in url.path + url.query + url.fragment or not url.hostname):
        raise OptionError(_BAD_URL)
    return {
        "password": settings.redis_password,
        "socket_timeout": settings.redis_timeout,
        "socket_connect_timeout": settings.redis_timeout,
        # One more try replaces a pooled connection that Redis closed. Every write here is safe to repeat.
        "retry": Retry(NoBackoff(), 1, supported_errors=(redis.ConnectionError,)),
        **_tls_options(settings, url.scheme),
        **given,
        "protocol": 2,
        "decode_responses": False,
    }


def _sentinel_pool(
    settings: DictionarySettings, hosts: str, name: str, options: dict[str, Any]
) -> redis.ConnectionPool:
    """Each new connection asks the Sentinels where the primary is."""
    places = [urlsplit(f"//{host}") for host in hosts.split(",")]
    if not all(place.hostname for place in places):
        raise ValueError("a Sentinel has no host")
    shared = {key: value for key, value in options.items() if key.startswith(("socket_", "ssl_"))}
    shared |= {"ssl": "connection_class" in options, "protocol": 2}
    login = {"username": settings.redis_sentinel_username, "password": settings.redis_sentinel_password}
    addresses = [(place.hostname or "", place.port or _SENTINEL_PORT) for place in places]
    own = {key: value for key, value in options.items() if key not in ("host", "connection_class")}
    sentinels = Sentinel(addresses, sentinel_kwargs=shared | login)
    return SentinelConnectionPool(name, sentinels, **own | shared)  # type: ignore[no-untyped-call]


def _tls_options(settings: DictionarySettings, scheme: str) -> dict[str, Any]:
    ca, cert, key = settings.redis_ca_file, settings.redis_cert_file, settings.redis_key_file
    if scheme != "rediss":
        if ca or cert or key:
            raise OptionError("a certificate is set for Redis, but redis_url does not start with rediss://")
        return {}
    try:
        context = ssl.create_default_context(cafile=ca)
        if cert or key:
            context.load_cert_chain(cert or "", key, password="")
    except OSError as error:
        files = ", ".join(filter(None, (ca, cert, key)))
        raise OptionError(f"can't load the PEM files for Redis ({files}): {error}") from None
    return {"ssl_ca_certs": ca, "ssl_certfile": cert, "ssl_keyfile": key, "ssl_check_hostname": True}


def _kind(error: Exception) -> type[RedisUnavailableError]:
    if _FULL.search(str(error)):
        return RedisFullError
    passing = _REPLICA.search(str(error)) or _NOT_NOW.search(str(error))
    lasting = isinstance(error, redis.ResponseError) and not passing
    return RedisRefusalError if lasting else RedisUnavailableError


def _advice(error: Exception) -> str:
    if isinstance(error, MasterNotFoundError) and "AuthenticationError" in str(error):
        return "check redis_sentinel_username and redis_sentinel_password"
    if isinstance(error, MasterNotFoundError) and "CERTIFICATE_VERIFY" not in str(error):
        return "unless a failover is under way, check the Sentinels and the primary's name in redis_url"
    if isinstance(error, redis.AuthenticationError):
        return "check the user and password in redis_url, or redis_password"
    if "CERTIFICATE" in str(error).upper():
        return "check redis_ca_file, redis_cert_file and the host's name"
    if "unknown command" in str(error):
        return "if this is a Sentinel, write redis_url as redis+sentinel://HOST:PORT,HOST:PORT/NAME"
    if "WRONGTYPE" in str(error):
        return "`unslang dictionary sync` mends the dictionary, and `unslang review clear` the queue"
    if _FULL.search(str(error)):
        return "raise its maxmemory, or free some of what other programs keep there"
    if _REPLICA.search(str(error)):
        return "unless a failover is under way, make redis_url name the primary"
    if isinstance(error, redis.ResponseError):
        return "check its log, the user's ACL, and that nothing else uses keys under redis_prefix"
    return "check that it runs, and that redis_url has the right address and scheme (rediss:// for TLS)"
