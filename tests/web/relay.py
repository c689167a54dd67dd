"""A link between a browser and the service that can fall silent, as Wi-Fi does."""

import asyncio
from contextlib import suppress


class Relay:
    """It serves under the path /tables/, as deploy/nginx.conf does. What `loses` names is dropped without a word."""

    def __init__(self, service, name="127.0.0.1"):
        self._service, self._name = service, name
        self._loses, self._dead, self._sockets, self._tasks = (), set(), set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._join, "127.0.0.1", 0)
        self.origin = f"http://{self._name}:{self._server.sockets[0].getsockname()[1]}"
        self.url = f"{self.origin}/tables"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def stall(self, *ways):
        """`up`, `down` or both. Pages still load, so that a stalled one can be reloaded."""
        self._loses = ways or ("up", "down")

    def mend(self):
        """For new sockets only: one that has lost something stays silent, and is never closed."""
        self._loses = ()

    async def _join(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        try:
            with suppress(OSError, asyncio.CancelledError):
                back, onward = await asyncio.open_connection("127.0.0.1", self._service.port)
                await asyncio.gather(self._pass("up", reader, onward, writer), self._pass("down", back, writer, writer))
        finally:
            writer.close()

    async def _pass(self, way, reader, writer, link):
        try:
            while data := await reader.read(65536):
                if data.startswith(b"GET /tables/ws"):
                    self._sockets.add(link)
                if link in self._sockets and way in self._loses:
                    self._dead.add((link, way))
                if (link, way) not in self._dead:
                    writer.write(b"GET /" + data[12:] if data.startswith(b"GET /tables/") else data)
                    await writer.drain()
        finally:
            writer.close()
