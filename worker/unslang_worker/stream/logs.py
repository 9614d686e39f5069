"""Structured logs on standard error, without post text or secrets."""

import json
import logging
import sys
import time
from datetime import UTC, datetime

from unslang_worker.stream.settings import StreamSettings

QUIET_SECONDS = 10
"""A warning that comes again within this time is counted, and the count goes out with the next one."""

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "taskName"}


class Formatter(logging.Formatter):
    """One line a record. What a caller passes as `extra` becomes fields."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), record.getMessage()
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS}
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self._as_json:
            line = {"time": when, "level": level, "logger": record.name, "pid": record.process}
            line |= {"message": message, **fields, **({"traceback": trace} if trace else {})}
            return json.dumps(line, default=str)
        pairs = [f"{name}={value}" for name, value in fields.items()]
        return " ".join([when[11:23], f"{level:<7}", message, *pairs]) + (f"\n{trace}" if trace else "")


class Repeats(logging.Filter):
    """Keeps an outage or a flood of junk from flooding the log. Our own errors always pass."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: dict[object, tuple[float, int]] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        is_ours = record.name.startswith("unslang")
        if is_ours and record.levelno != logging.WARNING:
            return True
        # The clients vary their words with every retry, so theirs are told apart by where they arise.
        kind = record.getMessage() if is_ours else (record.name, record.lineno)
        since, repeats = self._seen.get(kind, (-QUIET_SECONDS, 0))
        if time.monotonic() - since < QUIET_SECONDS:
            self._seen[kind] = (since, repeats + 1)
            return False
        if len(self._seen) > 1000:
            self._seen.clear()
        self._seen[kind] = (time.monotonic(), 0)
        if repeats:
            record.repeats = repeats
        return True


def configure_logging(settings: StreamSettings) -> None:
    as_json = settings.log_format == "json" or (settings.log_format == "auto" and not sys.stderr.isatty())
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json))
    handler.addFilter(Repeats())
    level = logging.getLevelNamesMapping()[settings.log_level.upper()]
    # Below warnings, kafka-python logs its password and whole messages, so no setting goes that low.
    # Its warnings are retries that the worker reports in its own words.
    others = logging.WARNING if settings.log_level == "debug" else logging.CRITICAL
    logging.basicConfig(level=others, handlers=[handler], force=True)
    for package in ("unslang", "unslang_worker"):
        logging.getLogger(package).setLevel(level)
