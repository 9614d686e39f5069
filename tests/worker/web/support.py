import re
import subprocess
import sys
import threading
from contextlib import contextmanager

import httpx
import uvicorn

from tests.worker.dictionary.support import clean_environment, eventually, flags
from unslang_worker.cli.serve import bind
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.review.decisions import open_decisions
from unslang_worker.review.service import ReviewService
from unslang_worker.web.app import create_app
from unslang_worker.web.settings import WebSettings

UNSLANG = [sys.executable, "-m", "unslang_worker"]


def http_client(address):
    return httpx.Client(base_url=address, trust_env=False, verify=False, timeout=60)


@contextmanager
def served_here(settings, normalizer, **web):
    """The application on a real socket, in this process, which saves loading the packs for each test."""
    web_settings = WebSettings(port=0, **web)
    with bind(web_settings) as listener, open_decisions(settings) as decisions:
        decisions.keep_in_sync()
        app = create_app(ReviewService(decisions, TextSettings(), normalizer), web_settings)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none", lifespan="off"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            eventually(lambda: server.started)
            with http_client(f"http://127.0.0.1:{listener.getsockname()[1]}") as http:
                yield http
        finally:
            server.should_exit = server.force_exit = True
            thread.join()


@contextmanager
def running(arguments, log, environment=()):
    with log.open("w") as output:
        process = subprocess.Popen(
            [*UNSLANG, *arguments], stderr=output, env=clean_environment() | dict(environment)
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def served(settings, log):
    """`unslang serve` as a process of its own."""
    with running(["serve", "--port", "0", *flags(settings)], log) as process:
        eventually(lambda: process.poll() is not None or "listening on" in log.read_text(), 60)
        assert process.poll() is None, log.read_text()
        with http_client(re.search(r"listening on (\S+)", log.read_text())[1]) as http:
            yield process, http
