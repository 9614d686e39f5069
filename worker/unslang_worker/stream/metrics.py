"""Every metric that a worker exports.

Each label takes its values from a small fixed set: never a word, an id or anything else from a post.
"""

import time
from bisect import bisect_left
from collections import Counter as Tally
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client import disable_created_metrics as hide_creation_times
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from unslang import Result
from unslang_worker.pipeline.pipeline import Batch
from unslang_worker.stream.client import Place
from unslang_worker.stream.dead_letters import REASONS
from unslang_worker.stream.health import Health
from unslang_worker.stream.settings import StreamSettings

if TYPE_CHECKING:
    from unslang_worker.dictionary.live import DictionaryStatus
    from unslang_worker.review.feeder import FeederStatus


class Declaration(NamedTuple):
    kind: str
    help: str
    labels: tuple[str, ...] = ()


STREAM = {
    "messages_consumed_total": Declaration(
        "counter", "Messages read, delivered or not; a retry counts again"
    ),
    "posts_total": Declaration(
        "counter", "Delivered, as normalized, deleted, tombstone, skipped or dead_letter", ("outcome",)
    ),
    "dead_letters_total": Declaration("counter", "Messages sent to the dead-letter topic", ("reason",)),
    "language_posts_total": Declaration("counter", "Posts normalized", ("lang",)),
    "words_total": Declaration("counter", "Words in those posts", ("lang",)),
    "oov_words_total": Declaration(
        "counter", "Words not standard before normalizing: the sum of `oov`", ("lang",)
    ),
    "unresolved_words_total": Declaration(
        "counter", "Words left after it: the entries of `unknown`", ("lang",)
    ),
    "edits_total": Declaration("counter", "Edits made", ("lang", "rule")),
    "latency_seconds": Declaration("histogram", "From a message's own timestamp to its commit"),
    "batch_seconds": Declaration("histogram", "To normalize, publish and commit a batch"),
    "consumer_lag": Declaration("gauge", "Offsets left in each partition held", ("topic", "partition")),
    "assigned_partitions": Declaration("gauge", "Partitions held"),
    "offsets_lost_total": Declaration("counter", "Offsets that fell out of retention before they were read"),
    "input_rewinds_total": Declaration(
        "counter",
        "Times that reading went back: a partition was truncated, or the topic recreated",
        ("cause",),
    ),
    "kafka_up": Declaration("gauge", "1 while a broker answers, and has the input topic"),
    "kafka_throttled_seconds_total": Declaration("counter", "Pauses that a producer quota has imposed"),
    "kafka_reconnects_total": Declaration(
        "counter", "Times that a failure made the worker start a new client"
    ),
    "token_failures_total": Declaration("counter", "Attempts to get a token for Kafka's login that failed"),
    "registry_waiting": Declaration("gauge", "1 while the worker waits for the Schema Registry"),
    "registry_failures_total": Declaration("counter", "Questions that the Schema Registry left unanswered"),
    "ready": Declaration("gauge", "1 while /readyz says ok"),
    "build_info": Declaration("gauge", "Always 1", ("version", "delivery", "client")),
}

REDIS = {
    "redis_up": Declaration("gauge", "1 while Redis answers"),
    "dictionary_version": Declaration("gauge", "The version of the operator's dictionary in use"),
    "dictionary_entries": Declaration("gauge", "Its entries"),
    "dictionary_bad_entries": Declaration("gauge", "Entries in Redis that can't be read"),
    "dictionary_staleness_seconds": Declaration("gauge", "Since the dictionary was last known to be current"),
    "review_queue_size": Declaration("gauge", "Words waiting for review; the same on every worker"),
    "review_queue_age_seconds": Declaration("gauge", "The longest wait among the 20 most frequent of them"),
    "review_buffered_posts": Declaration("gauge", "Posts whose unknown words or deletion Redis lacks as yet"),
    "review_dropped_total": Declaration(
        "counter", "Posts left out of the queue because that buffer was full"
    ),
}

OUTCOMES = ("normalized", "deleted", "tombstone", "skipped", "dead_letter")
SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 60.0, 300.0, 3600.0)


class Latency(Collector):
    """A histogram that takes a batch at once: an `observe` for each message would slow the worker."""

    def __init__(self) -> None:
        # Replaced whole, so that a scrape never sees half a batch.
        self._state: tuple[list[int], float] = ([0] * (len(SECONDS) + 1), 0.0)

    def observe_since(self, timestamps: list[int]) -> None:
        """`timestamps` are Kafka's: milliseconds, or negative for a message that has none."""
        now = time.time() * 1000
        times = sorted(timestamps)
        times = times[bisect_left(times, 0) :]
        within = [len(times) - bisect_left(times, now - bound * 1000) for bound in SECONDS] + [len(times)]
        past = times[: bisect_left(times, now)]  # A producer's clock may be ahead of ours.
        counts, total = self._state
        counts = [old + new for old, new in zip(counts, within, strict=True)]
        self._state = counts, total + (now * len(past) - sum(past)) / 1000

    def collect(self) -> Iterator[Metric]:
        counts, total = self._state
        buckets = list(zip([*map(str, SECONDS), "+Inf"], counts, strict=True))
        yield HistogramMetricFamily("unslang_latency_seconds", STREAM["latency_seconds"].help, buckets, total)


class Metrics:
    def __init__(self, settings: StreamSettings, health: Health) -> None:
        hide_creation_times()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.latency = Latency()
        self.registry.register(self.latency)
        self.batch_seconds: Histogram = self._make("batch_seconds", buckets=SECONDS)
        self.consumed: Counter = self._make("messages_consumed_total")
        self.offsets_lost: Counter = self._make("offsets_lost_total")
        self.reconnects: Counter = self._make("kafka_reconnects_total")
        self.throttled: Counter = self._make("kafka_throttled_seconds_total")
        self.token_failures: Counter = self._make("token_failures_total")
        self.registry_failures: Counter = self._make("registry_failures_total")
        self.rewinds: Counter = self._make("input_rewinds_total")
        for cause in ("truncated", "recreated"):
            self.rewinds.labels(cause)
        posts = self._make("posts_total")
        self._outcomes: list[Counter] = [posts.labels(outcome) for outcome in OUTCOMES]
        self._dead_letters: Counter = self._make("dead_letters_total")
        for reason in REASONS:  # `rate` can't see the burst that gives birth to a series.
            self._dead_letters.labels(reason)
        by_language = ("language_posts_total", "words_total", "oov_words_total", "unresolved_words_total")
        self._by_language: list[Counter] = [self._make(name) for name in by_language]
        self._edits: Counter = self._make("edits_total")
        self._lag: Gauge = self._make("consumer_lag")
        self._lagging: set[Place] = set()
        self._make("assigned_partitions").set_function(lambda: len(health.positions or ()))
        self._make("kafka_up").set_function(lambda: health.kafka_up)
        self._make("registry_waiting").set_function(lambda: health.waits_for_registry)
        self._make("ready").set_function(lambda: health.why_not_ready() is None)
        self._make("build_info").labels(version("unslang"), settings.delivery, settings.kafka_client).set(1)

    def count(self, batch: Batch, dead_letter_reasons: Sequence[str]) -> None:
        """Add a delivered batch."""
        languages: defaultdict[str, list[Result]] = defaultdict(list)
        for result in batch.results:
            languages[result.lang].append(result)
        for lang, results in languages.items():
            words, oov = sum([r.words for r in results]), sum([r.oov for r in results])
            amounts = (len(results), words, oov, sum([len(r.unknown) for r in results]))
            for counter, amount in zip(self._by_language, amounts, strict=True):
                counter.labels(lang).inc(amount)
            for rule, amount in Tally([edit.rule for r in results for edit in r.edits]).items():
                self._edits.labels(lang, rule).inc(amount)
        for reason, amount in Tally(dead_letter_reasons).items():
            self._dead_letters.labels(reason).inc(amount)
        outcomes = (
            len(batch.posts),
            batch.deletions,
            batch.tombstones,
            len(batch.skips),
            len(dead_letter_reasons),
        )
        for counter, amount in zip(self._outcomes, outcomes, strict=True):
            counter.inc(amount)

    def show_lag(self, lags: Mapping[Place, int]) -> None:
        """A partition that is not in `lags` loses its series."""
        for place in self._lagging - lags.keys():
            self._lag.remove(*place)
        for place, lag in lags.items():
            self._lag.labels(*place).set(lag)
        self._lagging = set(lags)

    def _make(self, name: str, **options: Any) -> Any:
        kind, help, labels = STREAM[name]
        factory: Any = {"counter": Counter, "gauge": Gauge, "histogram": Histogram}[kind]
        return factory(name, help, labels, namespace="unslang", registry=self.registry, **options)


class RedisMetrics(Collector):
    """Read at each scrape from what the background threads last saw, so a frozen Redis can't delay one."""

    def __init__(
        self, dictionary: "Callable[[], DictionaryStatus]", queue: "Callable[[], FeederStatus]"
    ) -> None:
        self._dictionary, self._queue = dictionary, queue
        self._started = time.time()

    def collect(self) -> Iterator[Metric]:
        dictionary, queue = self._dictionary(), self._queue()
        values = {
            "redis_up": dictionary.redis_up,
            "dictionary_version": dictionary.version,
            "dictionary_entries": dictionary.entries,
            "dictionary_bad_entries": dictionary.bad_entries,
            "dictionary_staleness_seconds": max(time.time() - (dictionary.last_sync or self._started), 0),
            "review_queue_size": queue.queue_size,
            "review_queue_age_seconds": queue.queue_age,
            "review_buffered_posts": queue.buffered,
            "review_dropped_total": queue.dropped,
        }
        for name, declared in REDIS.items():
            family = CounterMetricFamily if declared.kind == "counter" else GaugeMetricFamily
            yield family(f"unslang_{name}", declared.help, float(values[name]))
