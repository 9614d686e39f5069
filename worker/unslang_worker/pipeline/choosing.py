"""Records that hold only the chosen fields."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from operator import attrgetter
from typing import Any

from msgspec import Struct, defstruct

from unslang import Result
from unslang_worker.pipeline.native_script import native_forms
from unslang_worker.pipeline.posts import Post
from unslang_worker.pipeline.records import FIELDS, SCHEMA_VERSION


class Choice:
    """Takes each field for a whole part at once, and never builds the full record."""

    def __init__(self, names: Iterable[str], files: tuple[str, ...]) -> None:
        """`files` are the dictionary's."""
        wanted = set(names)
        self._names, self._files = [name for name in FIELDS if name in wanted], files
        # As in the full record, a field without a value is left out.
        fields = [(name, Any, None) for name in self._names]
        self._kind = defstruct("Chosen", fields, gc=False, omit_defaults=True)

    def records(self, posts: Sequence[Post], results: Sequence[Result]) -> list[Struct]:
        return list(map(self._kind, *(self._column(name, posts, results) for name in self._names)))

    def _column(self, name: str, posts: Sequence[Post], results: Sequence[Result]) -> Iterable[Any]:
        match name:
            case "schema":
                return repeat(SCHEMA_VERSION, len(posts))
            case "dictionary_files":
                return repeat(self._files or None, len(posts))
            case "id":
                return map(attrgetter("id"), posts)
            case "post":
                return map(attrgetter("source"), posts)
            case "native":
                return native_forms(results)
        return map(attrgetter(name), results)
