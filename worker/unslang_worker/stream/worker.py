"""One worker process: wires the parts together, and guards the loop from the main thread.

The loop runs on a thread of its own because a Kafka client can block where no signal reaches it.
"""

import faulthandler
import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from typing import NoReturn

from unslang import Normalizer
from unslang.errors import OptionError, UnslangError
from unslang.tags import standard_tag
from unslang_worker.dictionary.settings import DictionarySettings
from unslang_worker.pipeline.pipeline import Pipeline
from unslang_worker.pipeline.text_settings import TextSettings
from unslang_worker.stream.endpoint import serve
from unslang_worker.stream.health import Health
from unslang_worker.stream.heap import share_one_heap
from unslang_worker.stream.lag import watch_lag
from unslang_worker.stream.logs import configure_logging
from unslang_worker.stream.loop import Loop
from unslang_worker.stream.metrics import Metrics, RedisMetrics
from unslang_worker.stream.settings import StreamSettings
from unslang_worker.stream.supervisor import CRASHED, REFUSED, catch_stop_signals
from unslang_worker.stream.threads import in_background
from unslang_worker.stream.tls import tls_context
from unslang_worker.stream.tokens import tokens_for

log = logging.getLogger(__name__)

GRACE_SECONDS = 6
"""For the batch in hand. With the review queue's two seconds, a worker is gone within ten."""
_TICK_SECONDS = 0.2


def run_worker(settings: StreamSettings, text: TextSettings, dictionary: DictionarySettings) -> NoReturn:
    """Run until told to stop, and end the process."""
    share_one_heap()
    signals = catch_stop_signals()
    configure_logging(settings)
    try:
        with ExitStack() as parts:
            status = _run(settings, text, dictionary, parts, signals)
    except (UnslangError, OSError) as error:
        log.error("%s", error)
        status = REFUSED
    except Exception:
        log.exception("the worker failed; nothing was lost, and its batch will be read again")
        status = CRASHED
    # The clients' own exit handlers would wait for a broker that may be gone.
    os._exit(status)


def _run(
    settings: StreamSettings,
    text: TextSettings,
    dictionary: DictionarySettings,
    parts: ExitStack,
    signals: list[signal.Signals],
) -> int:
    tls_context(settings)  # A bad PEM file is refused before anything starts.
    health = Health(settings.stall_timeout)
    metrics = Metrics(settings, health)
    if tokens := tokens_for(settings):
        tokens.on_failure = metrics.token_failures.inc
    pipeline = Pipeline(text)
    _load_packs(pipeline.normalizer)
    live = feeder = None
    if dictionary.redis_url:
        from unslang_worker.dictionary.live import LiveDictionary
        from unslang_worker.review.feeder import QueueFeeder

        live = parts.enter_context(LiveDictionary(dictionary))
        feeder = parts.enter_context(QueueFeeder(dictionary))
        metrics.registry.register(RedisMetrics(live.status, feeder.status))
    elif dictionary.wait_for_dictionary:
        raise OptionError("the setting wait_for_dictionary needs redis_url")
    else:
        pipeline.spare_unwritten_fields()
    loop = Loop(settings, pipeline, metrics, health, live, feeder)
    port = serve(health, metrics.registry, settings.metrics_host, settings.metrics_port)
    facts = {"brokers": settings.brokers, "group": settings.group_id, "delivery": settings.delivery}
    log.info("started", extra={**facts, "client": settings.kafka_client, "redis": bool(live), "port": port})
    health.beat()
    lag = in_background("lag", lambda: watch_lag(settings, metrics, health, loop.stopping))
    return _guard(in_background("loop", loop.run), lag, loop.stopping, health, signals)


def _load_packs(normalizer: Normalizer) -> None:
    """Those that the settings name. Any other takes no memory until its first post, which waits for it."""
    for lang in normalizer.options.languages:
        normalizer.pack(standard_tag(lang, normalizer.languages))


def _guard(
    loop: Future[None],
    lag: Future[None],
    stopping: threading.Event,
    health: Health,
    signals: list[signal.Signals],
) -> int:
    supervisor = multiprocessing.parent_process()
    # Half as long again, so that the health check has time to fail first.
    patience = 1.5 * health.stall_timeout
    while not signals and (supervisor is None or supervisor.is_alive()):
        # If a stuck call holds the interpreter's lock, this thread can't run. That timer needs no lock.
        faulthandler.dump_traceback_later(patience + 60, exit=True)
        for failed in wait([loop, lag], _TICK_SECONDS, FIRST_COMPLETED).done:
            failed.result()
        if health.stalled_for() > patience:
            log.error("the loop has made no progress for %.0f seconds; exiting", health.stalled_for())
            faulthandler.dump_traceback(sys.stderr)
            return CRASHED
    log.info("stopping")
    health.stopping = True
    stopping.set()
    started = time.monotonic()
    if wait([loop], GRACE_SECONDS).done:
        loop.result()
        log.info("stopped", extra={"seconds": round(time.monotonic() - started, 2)})
    else:
        log.warning("stopped without an answer from Kafka; any batch in hand will be read again")
    return 0
