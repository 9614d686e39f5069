"""For calls that may block for ever, where neither a timeout nor a signal reaches them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future


def in_background(name: str, work: Callable[[], object]) -> Future[None]:
    """Unlike an executor's, its thread does not hold up the process's exit."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return outcome
