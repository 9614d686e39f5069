"""Text that is kept from the counts and the context model, so that the ranker practises on unseen text."""

import re
from collections.abc import Sequence
from zlib import crc32

from unslang.training.context.gaps import Register

Files = Sequence[tuple[Register, list[str]]]
Practice = dict[Register, list[str]]
"""Posts, and the sentences of other text."""

_ONE_IN = 10
_SENTENCE_BREAK = re.compile(r"(?<=\w\w[a-z][.!?])\s+(?=[A-Z])")


def is_held_out(line: str) -> bool:
    return crc32(line.encode()) % _ONE_IN == 0


def hold_out(files: Files) -> tuple[Files, Practice]:
    practice: Practice = {"posts": [], "prose": [], "edited": []}
    for register, lines in files:
        for line in filter(is_held_out, lines):
            practice[register] += [line] if register == "posts" else _SENTENCE_BREAK.split(line)
    return [
        (register, [line for line in lines if not is_held_out(line)]) for register, lines in files
    ], practice
