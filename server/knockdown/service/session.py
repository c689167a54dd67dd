"""What the service adds to JSON-RPC: the token, queues for heavy work, and the log."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from structlog.typing import FilteringBoundLogger

from knockdown.engine.errors import BUSY, UNAUTHORIZED, KnockdownError
from knockdown.engine.ruleset import STEP, StepMark, finish
from knockdown.rpc.dispatch import Answering, Dispatcher, Heavy
from knockdown.service import limits
from knockdown.service.access import Access
from knockdown.service.seats import NEEDING_THE_TOKEN, Seats, a_key_will_do

T = TypeVar("T")


class OneAtATime:
    """A queue for heavy work, so that it takes turns with everyone's blows instead of crowding them out."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._waiting = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._waiting > limits.MAX_WAITING_JOBS:
            raise KnockdownError(
                BUSY, f"{limits.MAX_WAITING_JOBS} such requests are waiting already. Try again shortly."
            )
        self._waiting += 1
        try:
            async with self._lock:
                yield
        finally:
            self._waiting -= 1

    async def in_thread(self, work: Callable[..., T], *args: Any) -> T:
        """A thread cannot be stopped, so it keeps its turn even if its client leaves."""
        async with self.turn():
            running = asyncio.get_running_loop().run_in_executor(None, work, *args)
            try:
                return await asyncio.shield(running)
            except asyncio.CancelledError:
                await asyncio.gather(running, return_exceptions=True)
                raise


class Queues:
    def __init__(self) -> None:
        self.odds, self.files = OneAtATime(), OneAtATime()
        self.document = asyncio.Lock()  # it is built only once, so any number may wait for it


def needs_token() -> KnockdownError:
    return KnockdownError(
        UNAUTHORIZED, "This service needs its token: send it in service.hello, or as a Bearer header."
    )


class Session(Dispatcher):
    """One client's connection, or one HTTP request."""

    def __init__(
        self, access: Access, authorization: str, queues: Queues, log: FilteringBoundLogger, seats: Seats
    ) -> None:
        self.seats = seats
        self.access = access
        self.authorized = access.accepts_header(authorization)
        self.turned_away = False
        self.queues = queues
        self.log = log
        self._debug = log.is_enabled_for(logging.DEBUG)
        self._refusals = 0

    async def answer(self, data: bytes) -> bytes | None:
        return await self.go_on(self.answering(data), STEP)

    async def go_on(self, answering: Answering, pause: Heavy | StepMark | None) -> bytes | None:
        """From where it paused, to its reply."""
        try:
            while True:
                if pause is not STEP:
                    await (self._do(pause) if pause else asyncio.sleep(0))
                pause = next(answering)
        except StopIteration as stop:
            reply: bytes | None = stop.value
            return reply

    async def _do(self, heavy: Heavy) -> None:
        try:
            if heavy.name.startswith("table."):
                heavy.result = await self.seats.call(heavy.name, heavy.params)
            elif heavy.name == "service.hello":
                finish(heavy.run())
                if not heavy.error:
                    heavy.result.authorized = await self._greet(heavy.params.token)
            elif not (self.authorized or await self.seats.holds_a_key()):
                raise needs_token()
            elif heavy.name == "rpc.discover":
                async with self.queues.document:
                    await asyncio.to_thread(finish, heavy.run())
            elif heavy.blocking:
                await self.queues.files.in_thread(finish, heavy.run())
            elif a_key_will_do(heavy.name):
                finish(heavy.run())
            else:
                async with self.queues.odds.turn():
                    for _ in heavy.run():
                        await asyncio.sleep(0)
        except Exception as error:
            heavy.error = error

    def admit(self, name: str) -> None:
        if self.authorized or name == "service.hello" or (self.seats.key and a_key_will_do(name)):
            return
        if not name.startswith("table.") or name in NEEDING_THE_TOKEN:
            raise needs_token()

    def takes_over(self, name: str) -> bool:
        """All that may need a key to be looked up."""
        return name.startswith("table.") or name == "service.hello" or not self.authorized

    def answered(self, name: str, params: Any, result: Any) -> None:
        if self._debug:
            self.log.debug("answered", method=name)

    def refused(self, error: KnockdownError) -> None:
        self._refusals += 1
        self.turned_away |= error.code == UNAUTHORIZED and error.data["code"] != "forbidden"
        if self._refusals <= limits.MAX_LOGGED_REFUSALS:
            # Not the message or the field: they quote the input, and that may be a token in the wrong place.
            self.log.info("refused", code=error.code)

    def failed(self, name: str) -> str:
        self.log.exception("internal error", method=name)
        return "The service's log has the details."

    async def _greet(self, token: str | None) -> bool:
        self.authorized |= bool(token and self.access.accepts(token))
        if token and not self.access.accepts(token) and not await self.seats.holds_a_key(token):
            raise KnockdownError(UNAUTHORIZED, "That is not this service's token.")
        return self.authorized or await self.seats.holds_a_key()

    @property
    def is_known(self) -> bool:
        return self.authorized or self.seats.has_shown_a_key
