"""A WebSocket's messages, in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from knockdown.service import limits


class Inbox:
    """Reads on during a long call. Otherwise a closing frame, or a ping, would wait unseen until the work was done."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self._socket = socket
        self.early: deque[Any] = deque()  # read during a call, and so to be answered first
        self._reading: asyncio.Task[None] | None = None

    async def during(self, call: Awaitable[bytes | None]) -> bytes | None:
        """The call's reply. If the client leaves first, the call is cancelled, and ConnectionResetError raised."""
        try:
            async with asyncio.timeout(None) as wanted:
                timer = asyncio.get_running_loop().call_later(limits.LONG_CALL_SECONDS, self._start_reading, wanted)
                try:
                    return await call
                finally:
                    timer.cancel()
                    if self._reading:
                        await self._stop_reading(self._reading)
        except TimeoutError:
            raise ConnectionResetError from None

    def _start_reading(self, wanted: asyncio.Timeout) -> None:
        self._reading = asyncio.create_task(self._read(wanted))

    async def _stop_reading(self, reading: asyncio.Task[None]) -> None:
        self._reading = None
        reading.cancel()
        await asyncio.wait([reading])

    async def _read(self, wanted: asyncio.Timeout) -> None:
        held = sum(len(message.data) for message in self.early)
        with suppress(ConnectionError):
            while (message := await self._next_if_room(held)).type in (WSMsgType.TEXT, WSMsgType.BINARY):
                self.early.append(message)
                held += len(message.data)
        wanted.reschedule(0)

    async def _next_if_room(self, held: int) -> Any:
        while held > limits.MAX_MESSAGE_BYTES or len(self.early) >= limits.MAX_READ_AHEAD:
            await self._socket.pong()  # asks for no answer, and fails if the other end has gone
            await asyncio.sleep(1)
        return await self._socket.receive()
