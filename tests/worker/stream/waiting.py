"""Waits for what a test expects, in place of sleeping for a fixed time."""

import time

PATIENCE = 120


def wait_for(condition, what, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result
