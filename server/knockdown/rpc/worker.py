"""The rules in a browser's Worker, which has one thread. runtime/worker.js calls `step` while there is work."""

import re
from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

from knockdown.engine.mending import mended
from knockdown.engine.ruleset import STEP
from knockdown.rpc.dispatch import Dispatcher

# Replies come in any order. So a client that writes its `id` first has it back even from a message that is refused
# unread, and can abandon the call.
_ID_FIRST = re.compile(r'\{"id":(\d{1,15}),')
_ABANDON = re.compile(r'\{"jsonrpc":"2.0","method":"worker.abandon","params":\{"id":(\d{1,15})\}\}')
_NO_ID = '{"jsonrpc":"2.0","id":null,'


@dataclass(eq=False)
class _Task:
    id: str | None
    work: Generator[bool, None, bytes | None]


def _work(text: str) -> Generator[bool, None, bytes | None]:
    """Yields, at each pause, whether what is left is heavy."""
    answering = Dispatcher().answering(mended(text).encode())
    while True:
        try:
            heavy = next(answering)
        except StopIteration as stop:
            reply: bytes | None = stop.value
            return reply
        if heavy is not STEP:
            yield heavy is not None
        for _ in heavy.run() if heavy else ():
            yield True


class Worker:
    """Light calls are answered in order. Heavy ones take turns with each other, whenever no light one is waiting."""

    def __init__(self) -> None:
        self._light: deque[_Task] = deque()
        self._heavy: deque[_Task] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._light or self._heavy)

    def receive(self, text: str) -> None:
        if abandoned := _ABANDON.fullmatch(text):
            self._light = deque(task for task in self._light if task.id != abandoned[1])
            self._heavy = deque(task for task in self._heavy if task.id != abandoned[1])
        else:
            named = _ID_FIRST.match(text)
            self._light.append(_Task(named[1] if named else None, _work(text)))

    def step(self) -> str | None:
        """Runs one call to its next pause. Returns its reply, if that was the end of it."""
        task = (self._light or self._heavy).popleft()
        try:
            heavy = next(task.work)
        except StopIteration as stop:
            reply: str | None = stop.value and stop.value.decode()
            if reply and task.id and reply.startswith(_NO_ID):
                return reply.replace("null", task.id, 1)
            return reply
        if heavy:
            self._heavy.append(task)
        else:
            self._light.appendleft(task)
        return None
