"""`unslang serve`: the HTTP API and the review page."""

import argparse
import gc
import logging
import signal
import socket
import sys

import uvicorn

from unslang.errors import OptionError
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.service import ReviewService
from unslang_worker.settings import add_flags, load
from unslang_worker.web.app import create_app
from unslang_worker.web.guard import is_loopback
from unslang_worker.web.settings import WebSettings

log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, WebSettings, DictionarySettings, TextSettings)


def run(args: argparse.Namespace) -> int:
    web, text = load(WebSettings, args), load(TextSettings, args)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    # Uvicorn finishes its requests and then raises the signal again, which would make the status 143.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with bind(web) as listener, open_decisions(load(DictionarySettings, args)) as decisions:
        service = ReviewService(decisions, text)
        service.warm_up()
        config = uvicorn.Config(
            create_app(service, web),
            http="h11",  # Unlike httptools, it limits the size of a request's headers.
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # Longer than a proxy's usual 60 s, so the proxy closes first.
            timeout_graceful_shutdown=5,
        )
        decisions.keep_in_sync()
        gc.freeze()
        listener.listen()
        host, port = listener.getsockname()[:2]
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        log.info("listening on http://%s with the store %s", address, decisions.store.path)
        if decisions.queue is None:
            log.info("no Redis is set (--redis-url), so there is no queue, and workers get no decisions")
        uvicorn.Server(config).run([listener])
    return 0


def bind(web: WebSettings) -> socket.socket:
    """A socket on the settings' address. Refuses any but loopback unless there is a token."""
    try:
        found = socket.getaddrinfo(
            web.host or None, web.port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE
        )
        family, kind, protocol, _, address = min(found)  # IPv4 if the name has both.
        if web.token is None and not is_loopback(str(address[0])):
            raise OptionError(
                f"other machines could reach {address[0]}, so it needs a credential: set UNSLANG_TOKEN "
                "(`openssl rand -hex 16` makes one)"
            )
        # asyncio turns Nagle's algorithm off only if the protocol is named; with it on, replies wait 40 ms.
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
    except OSError as error:
        raise OptionError(f"can't listen on {web.host}:{web.port}: {error}; see --host and --port") from None
    return listener
