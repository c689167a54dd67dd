"""Calls that arrive together take each of their steps side by side.

A processor runs code that it has just run much faster than other code. So fifty blows that are all read, then all
settled and then all told take a third less time than fifty taken one by one.
"""

import asyncio

from msgspec import Struct

from knockdown.engine.ruleset import STEP
from knockdown.rpc.dispatch import Answering, Heavy

ABREAST = 64  # more at a time is no faster, and holds more memory


class Begun(Struct):
    """A call, as far as its first pause. There it has either its `reply`, or the `heavy` work that it waits for."""

    answering: Answering
    is_answered: bool = False
    reply: bytes | None = None
    heavy: Heavy | None = None
    error: Exception | None = None


class Lockstep:
    def __init__(self) -> None:
        self._arrived: list[Begun] = []

    async def begin(self, answering: Answering) -> Begun:
        call, together = Begun(answering), self._arrived
        together.append(call)
        try:
            await asyncio.sleep(0)  # whoever else is waiting joins now, so a flood cannot crowd them out
        finally:
            if together is self._arrived:  # the first to wake takes them all, even if its own client has left
                self._arrived = []
                for start in range(0, len(together), ABREAST):
                    _to_the_first_pause(together[start : start + ABREAST])
        if call.error:
            raise call.error
        return call


def _to_the_first_pause(calls: list[Begun]) -> None:
    while calls:
        going = []
        for call in calls:
            try:
                pause = next(call.answering)
            except StopIteration as stop:
                call.reply, call.is_answered = stop.value, True
            except Exception as error:  # a bug, which must end only its own connection
                call.error = error
            else:
                if pause is STEP:
                    going.append(call)
                else:
                    call.heavy = pause
        calls = going
