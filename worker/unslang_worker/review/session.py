"""Reviewing the queue in a terminal, with the page's keys."""

import os
import shutil
import sys
import termios
import textwrap
import tty

from unslang import Decision
from unslang.dictionary import Action
from unslang.entries import Entry
from unslang.errors import OptionError
from unslang_worker.dictionary.history import Change
from unslang_worker.dictionary.store import ConflictError
from unslang_worker.printing import printable
from unslang_worker.review.examples import occurrences
from unslang_worker.review.queue import QueueFilter
from unslang_worker.review.service import ReviewService, WaitingWord
from unslang_worker.review.terminal import ask, save_anyway, show_difference, warn

_ACTIONS: dict[str, Action] = {"w": "word", "n": "name"}
_KEYS = "1-5 accept  r replace  e replace everywhere  w word  n name  i ignore  s skip  u undo  q quit"
_PAGE = 10


class Session:
    """Shows one word at a time. Each decision is saved before the next word appears."""

    def __init__(self, service: ReviewService, where: QueueFilter, author: str) -> None:
        self._service = service
        self._where = where
        self._author = author
        self._skipped: set[tuple[str, str]] = set()
        self._done: list[tuple[WaitingWord, int | None]] = []
        """What `u` takes back: each word, with the version that decided it or None if it was skipped."""

    def run(self) -> None:
        word = self._next()
        while word or self._done:
            print(_card(word) if word else "\nNo more words wait.\n\nu undo  q quit", flush=True)
            key = _read_key(_keys_for(word))
            if key == "q":
                break
            try:
                word = self._undo() if key == "u" else self._act(word, key)
            except OptionError as error:
                warn(f"Not saved: {error}.")
                continue
            except ConflictError as error:
                warn(f"Not saved: {error}.")
                word = None
            word = word or self._next()
        decided = sum(version is not None for _, version in self._done)
        print(
            f"\n{decided} decided, {len(self._skipped)} skipped, {self._service.queue.size()[0]:,} waiting."
        )

    def _next(self) -> WaitingWord | None:
        words = self._service.every_waiting(self._where, _PAGE)
        return next((word for word in words if (word.lang, word.word) not in self._skipped), None)

    def _act(self, word: WaitingWord | None, key: str) -> WaitingWord | None:
        """Returns the word if it is to be shown again."""
        if word is None:
            return None
        if key == "s":
            self._skipped.add((word.lang, word.word))
            self._done.append((word, None))
            return None
        entry = self._entry(word, key)
        if entry is None:
            return word
        change = self._service.decisions.decide([entry], self._author, expected={(word.lang, word.word): 0})
        self._done.append((word, change.version))
        self._report(change)
        return None

    def _entry(self, word: WaitingWord, key: str) -> Entry | None:
        if key == "i":
            return Entry(word.lang, word.word, word.ignore)
        if key in _ACTIONS:
            if word.loss:
                warn(f"Note: {word.loss}.")
            entry = Entry(word.lang, word.word, Decision(_ACTIONS[key]))
            return entry if not word.loss or save_anyway() else None
        to = ask("Replace with: ") if key in "re" else word.suggestions[int(key) - 1].to
        if not to:
            return None
        entry = Entry(word.lang, word.word, Decision("replace" if key == "e" else "fallback", to))
        preview = self._service.preview(entry)
        for effect in preview.effects[:2]:
            print(f"  + {printable(effect.after.normalized)}")
        for message in (*preview.warnings, *preview.notes):
            warn(f"Note: {message}.")
        return entry if not preview.warnings or save_anyway() else None

    def _undo(self) -> WaitingWord | None:
        if not self._done:
            raise OptionError("there is nothing to undo")
        word, version = self._done.pop()
        if version is None:
            self._skipped.discard((word.lang, word.word))
        else:
            self._report(self._service.decisions.undo(version, self._author))
        return word

    def _report(self, change: Change) -> None:
        for difference in change.differences:
            print(f"Saved: {show_difference(difference)}")
        if self._service.decisions.problem:
            warn(f"The workers don't have it yet: {self._service.decisions.problem}.")


def _keys_for(word: WaitingWord | None) -> str:
    return "uq" if word is None else "rewnisuq" + "12345"[: len(word.suggestions)]


def _card(word: WaitingWord) -> str:
    width = min(shutil.get_terminal_size().columns, 110)
    lines = [
        f"\n{_bold(printable(word.word))} [{word.lang}]  posts: {word.posts:,}  last day: {word.last_day:,}  "
        f"day before: {word.day_before:,}"
    ]
    for example in word.examples:
        text = textwrap.fill(
            printable(" ".join(example.split())), width, initial_indent="  > ", subsequent_indent="    "
        )
        for start, end in reversed(occurrences(word.word, text)):
            text = text[:start] + _bold(text[start:end]) + text[end:]
        lines.append(text)
    choices = [f"{n} {printable(s.to)} ({s.confidence:.0%})" for n, s in enumerate(word.suggestions, 1)]
    return "\n".join([*lines, "  " + ("   ".join(choices) or "no suggestions"), _KEYS])


def _bold(text: str) -> str:
    return f"\x1b[1;4m{text}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text


def _read_key(keys: str) -> str:
    """One of `keys`, without waiting for Enter. The end of input counts as `q`."""
    descriptor = sys.stdin.fileno()
    saved = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSANOW)
        while True:
            # Read whole, so that the digits inside a function key's sequence accept nothing.
            key = os.read(descriptor, 64).decode(errors="replace")
            if key in ("", "\x04"):
                return "q"
            if len(key) == 1 and key in keys:
                return key
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, saved)
