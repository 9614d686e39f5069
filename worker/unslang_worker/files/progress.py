"""How far a run has come, and what it has to say on the way. Both go to standard error."""

import sys
from typing import Any, Protocol, Self

from unslang_worker.files.summary import plural


class Watcher(Protocol):
    def advance(self, size: int, posts: int) -> None:
        """`size` more bytes of the input are done."""

    def say(self, lines: str) -> None: ...


class Progress:
    """A bar with the time left, if it is `shown` and the run takes long enough to need one."""

    def __init__(self, total: int | None, shown: bool) -> None:
        self._posts = 0
        self._bar: Any = None
        self.shown = shown
        if shown:
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # Its thread would make forking unsafe.
            self._bar = tqdm(
                total=total, unit="B", unit_scale=True, delay=0.5, smoothing=0, leave=False, file=sys.stderr
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.shown:
            self._bar.close()

    def advance(self, size: int, posts: int) -> None:
        if self.shown:
            self._posts += posts
            self._bar.set_postfix_str(plural(self._posts, "post"), refresh=False)
            self._bar.update(size)

    def say(self, lines: str) -> None:
        """Any process may call this. The lines take the bar's place, which is soon drawn again."""
        sys.stderr.write("\r\x1b[K" * self.shown + lines)
        sys.stderr.flush()
