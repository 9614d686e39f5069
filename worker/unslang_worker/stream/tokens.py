"""Keeps a token for OAUTHBEARER fresh, for all of a process's clients.

A thread of its own asks the source, since the libraries want a token on threads that must never block.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import cache

from unslang.errors import UnslangError
from unslang_worker.stream.errors import Interrupted, Refused
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.threads import in_background
from unslang_worker.stream.token_sources import SourceFailed, Token, fetch_token

log = logging.getLogger(__name__)

_LONGEST_RETRY_SECONDS = 8
_lock = threading.Lock()


class Tokens:
    def __init__(self, settings: StreamSettings) -> None:
        self.latest: Token | None = None
        """It may have expired, if its source is failing."""
        self.on_failure: Callable[[], object] = lambda: None
        self._settings = settings
        self._problem: UnslangError | None = None
        self._tried = threading.Event()
        self._renewing = in_background("tokens", self._renew)
        self._renewing.add_done_callback(lambda _: self._tried.set())

    def require(self) -> Token:
        """A valid token, or else what its source raised. Only the first attempt is waited for."""
        self._tried.wait()
        if self._renewing.done():
            self._renewing.result()
        if self.latest and self.latest.is_valid:
            return self.latest
        if isinstance(self._problem, SourceFailed) and self.latest is None:
            raise Refused(str(self._problem))
        problem = self._problem or Interrupted("the token for Kafka has expired, and the next is on its way")
        raise type(problem)(str(problem))

    def _renew(self) -> None:
        retry = 0.5
        while True:
            try:
                self.latest = token = fetch_token(self._settings)
                self._problem, wait, retry = None, token.renew_in, 0.5
            except UnslangError as error:
                self._problem = error
                self.on_failure()
                wait = retry = min(2 * retry, _LONGEST_RETRY_SECONDS)
                if self.latest and self.latest.is_valid:
                    log.warning("%s; going on with the last token", error)
            self._tried.set()
            time.sleep(wait)


def tokens_for(settings: StreamSettings) -> Tokens | None:
    """None for a login without tokens."""
    with _lock:
        return _one_for_each(settings) if settings.token_source else None


_one_for_each = cache(Tokens)
