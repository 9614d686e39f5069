"""Checks that the installed kafka-python is the one whose private parts `internals` uses.

With another, a patch could be set on a name that the library no longer reads, and do nothing.
"""

from functools import cache
from pkgutil import resolve_name

from unslang.errors import OptionError

VERSION = "3.0.13"

PRIVATE_PARTS = {
    "kafka:KafkaAdminClient": "_get_cluster_metadata _manager _net",
    "kafka:KafkaConsumer": "_cluster _coordinator _fetcher _subscription",
    "kafka:KafkaProducer": "_accumulator _closed _sender _transaction_manager _unregister_cleanup",
    "kafka.cluster:ClusterMetadata": "bootstrap_brokers",
    "kafka.consumer.fetcher:Fetcher": "fetched_records",
    "kafka.consumer.fetcher:Fetcher.PartitionRecords": (
        "_consume_aborted_transactions_up_to _contains_abort_marker _is_batch_aborted _unpack_records"
    ),
    "kafka.coordinator.consumer:ConsumerCoordinator": (
        "_do_join_and_sync_async _heartbeat_enabled _lock _offset_fetch_futures "
        "refresh_committed_offsets_if_needed_async"
    ),
    "kafka.net.compat:KafkaNetClient": "_manager await_ready",
    "kafka.net.manager:KafkaConnectionManager": "get_connection run",
    "kafka.producer.record_accumulator:RecordAccumulator": "_batches _incomplete _tp_lock",
    "kafka.producer.sender:Sender": "_can_split _handle_produce_response",
    "kafka.record.default_records:DefaultRecordBatch": "_buffer _maybe_uncompress _pos",
    "kafka.record.default_records:DefaultRecordBatchBuilder": (
        "_buffer _first_timestamp _last_offset _max_timestamp _num_records"
    ),
    "kafka.record.memory_records:MemoryRecordsBuilder": "_builder",
}


@cache
def check_library() -> None:
    """Raises `OptionError`."""
    if problem := _difference():
        raise OptionError(
            f"the default Kafka client needs kafka-python {VERSION} exactly, and {problem}; run "
            f"`pip install --force-reinstall kafka-python=={VERSION}`, or set kafka_client to librdkafka"
        )


def _difference() -> str | None:
    try:
        if (found := resolve_name("kafka:__version__")) != VERSION:
            return f"this is {found}"
        for path, names in PRIVATE_PARTS.items():
            if missing := set(names.split()) - _names_in(resolve_name(path)):
                return f"this one lacks {path}.{min(missing)}"
    except (ImportError, AttributeError) as error:
        return f"it can't be loaded ({error})"
    return None


def _names_in(kind: type) -> set[str]:
    """Its methods, and the names that its constructors use, which include the attributes that they set."""
    constructors = [getattr(vars(base).get("__init__"), "__code__", None) for base in kind.__mro__]
    return {*dir(kind), *(name for code in constructors if code for name in code.co_names)}
