"""Keeps the server's memory bounded, however many requests for work on text come at once."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from fastapi.responses import StreamingResponse
from starlette.types import Message, Send

Done = TypeVar("Done")

STALL_SECONDS = 60.0
"""A caller that sends or takes nothing for this long loses its connection, and so its turn."""

_MEDIUM_AT_ONCE = 3
_PIECE_BYTES = 2**18

# Python runs one thread at a time, so more would finish no sooner, and each would need memory of its own.
_worker = ThreadPoolExecutor(1, "text")


class Turns:
    """How many requests to normalize may be under way. Others wait. A large one holds up no smaller one."""

    def __init__(self) -> None:
        self.large = asyncio.Semaphore(1)
        self.medium = asyncio.Semaphore(_MEDIUM_AT_ONCE)


async def in_turn(work: Callable[[], Done]) -> Done:
    """Do `work` on the one thread that works on text."""
    return await asyncio.wrap_future(_worker.submit(work))


class PartByPart(StreamingResponse):
    """JSON of which each part is made only once the caller has taken the one before."""

    def __init__(self, parts: Iterator[bytes]) -> None:
        super().__init__(_pieces(parts), media_type="application/json")

    async def stream_response(self, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(STALL_SECONDS):
                await send(message)

        with suppress(TimeoutError):
            await super().stream_response(send_in_time)


async def _pieces(parts: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Small pieces, since each layer below copies what it is given."""
    while (part := await in_turn(lambda: next(parts, None))) is not None:
        for start in range(0, len(part), _PIECE_BYTES):
            yield part[start : start + _PIECE_BYTES]
