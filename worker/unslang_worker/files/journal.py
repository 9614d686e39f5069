"""Remembers what each output of a backfill was made from, so that a rerun skips only what still holds."""

from contextlib import suppress
from pathlib import Path

import msgspec

from unslang_worker.files.folders import Task
from unslang_worker.pipeline.records import to_json

NAME = ".unslang-finished"


class Note(msgspec.Struct, frozen=True):
    output: str
    made_from: tuple[str, int, int]
    """A digest of the settings, and the input's size and time."""
    bad: int


class Journal:
    """A line of JSON for each output, in a hidden file of the output folder. The last line on one holds."""

    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings = folder, settings
        self._notes: dict[str, Note] = {}
        with suppress(FileNotFoundError):
            for line in (folder / NAME).read_bytes().splitlines():
                with suppress(msgspec.DecodeError):  # A crash may have cut a line short.
                    note = msgspec.json.decode(line, type=Note)
                    self._notes[note.output] = note

    def note(self, task: Task) -> Note | None:
        return self._notes.get(self._new_note(task, 0).output)

    def is_outdated(self, task: Task) -> bool:
        """Whether the output is known to come from other settings, or from another state of its input."""
        note = self.note(task)
        return note is not None and note.made_from != self._new_note(task, 0).made_from

    def add(self, task: Task, bad: int) -> None:
        with open(self._folder / NAME, "ab") as file:
            file.write(b"\n" + to_json(self._new_note(task, bad)))

    def _new_note(self, task: Task, bad: int) -> Note:
        name = task.output.relative_to(self._folder).as_posix().encode(errors="backslashreplace").decode()
        return Note(name, (self._settings, task.size, task.changed), bad)
