"""Standard output and error that never wait and never fail, whatever is at the other end."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import sleep
from typing import Any, TextIO

from knockdown.service import limits


@contextmanager
def unblocked() -> Iterator[None]:
    """The streams themselves are replaced, so that a library's warning cannot hold up the service either."""
    real = sys.stdout, sys.stderr
    spools: list[_Spool] = []
    sys.stdout, sys.stderr = (_spooled(stream, spools) for stream in real)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = real
        for spool in spools:
            spool.finish()


def _spooled(stream: TextIO, spools: list["_Spool"]) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    # Below the buffer, whose lock a stuck thread would still hold when Python exits.
    spools.append(_Spool(getattr(stream.buffer, "raw", stream.buffer)))
    return io.TextIOWrapper(spools[-1], stream.encoding, "backslashreplace", line_buffering=True)


class _Spool(io.BytesIO):
    """Hands what is written to a thread. Past a limit, lines are counted and dropped."""

    def __init__(self, target: Any) -> None:
        self._target = target
        self._waiting = bytearray()
        self._dropped = 0
        self._finished = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._pass_on, name="output", daemon=True)
        self._thread.start()

    def write(self, data: Any) -> int:
        with self._changed:
            if self._dropped or len(self._waiting) > limits.MAX_UNREAD_LOG_BYTES:
                self._dropped += data.count(b"\n")
            else:
                self._waiting += data
                self._changed.notify()
        return len(data)

    def finish(self) -> None:
        with self._changed:
            self._finished = True
            self._changed.notify()
        self._thread.join(limits.LAST_LOG_SECONDS)

    def _pass_on(self) -> None:
        while data := self._next():
            with suppress(OSError, ValueError):  # closed, or a full disk, which may have room again later
                while data:
                    written = self._target.write(data)
                    if written is None:  # a full pipe that its owner has made non-blocking
                        sleep(0.05)
                    data = data[written or 0 :]

    def _next(self) -> bytes:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._finished)
            data = bytes(self._waiting)
            if self._dropped:
                data += f"{self._dropped} lines were dropped here, as the log was not being read.\n".encode()
            self._waiting, self._dropped = bytearray(), 0
            return data
