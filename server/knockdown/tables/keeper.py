"""The store's own thread, so that the disk never holds up the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from knockdown.tables.store import Store, Write

T = TypeVar("T")


class Keeper:
    """Writes that come while the disk is busy go to it together, so a slow disk limits latency and not moves."""

    def __init__(self, path: Path) -> None:
        self.store = Store(path, serve=True)
        self._thread = ThreadPoolExecutor(1, "tables")
        self._queued: list[tuple[Write, asyncio.Future[None]]] = []
        self._writer: asyncio.Task[None] | None = None

    async def do(self, work: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *args)

    async def write(self, write: Write) -> None:
        done = asyncio.get_running_loop().create_future()
        self._queued.append((write, done))
        self._writer = self._writer or asyncio.create_task(self._write_all())
        await done

    async def _write_all(self) -> None:
        while self._queued:
            batch, self._queued = self._queued, []
            errors = await self.do(self._written, [write for write, _ in batch])
            for (_, done), error in zip(batch, errors, strict=True):
                if error:
                    done.set_exception(error)
                else:
                    done.set_result(None)
        self._writer = None

    def _written(self, writes: list[Write]) -> list[Exception | None]:
        """One table's refusal is not the others'."""
        try:
            self.store.write(writes)
        except Exception as error:
            return [error] if len(writes) == 1 else [self._written([write])[0] for write in writes]
        return [None] * len(writes)

    async def close(self) -> None:
        await self.do(self.store.close)
        self._thread.shutdown()
