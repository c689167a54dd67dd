"""A table in use, and those who watch it."""

import asyncio
from time import monotonic

from msgspec import json

from knockdown.rpc.tables import TableClosed
from knockdown.tables.table import GM, Table
from knockdown.tables.views import Views

_PUSH = b'{"jsonrpc":"2.0","method":"table.%b","params":%b}'


class Room:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.watchers: set[tuple[Feed, str]] = set()  # each with its seat
        self.lock = asyncio.Lock()  # one change at a time
        self.waiting = 0
        self.used = monotonic()
        self.is_shut = False
        self.views = Views(table)

    def _online(self) -> set[str]:
        return {seat for _, seat in self.watchers}

    def show(self, table: Table) -> None:
        self.table, self.views = table, Views(table, self._online(), self.views)
        for feed, seat in list(self.watchers):
            if table.head.seat(seat):
                feed.owe(self, seat)
            else:
                feed.cut_off(self, seat, "The GM has withdrawn your key.")

    def shut(self, why: str) -> None:
        self.is_shut = True
        for feed, seat in list(self.watchers):
            feed.cut_off(self, seat, why)

    def seat(self, feed: "Feed", seat: str, is_watching: bool) -> None:
        """The GM is told who comes and goes."""
        before, self.used = self._online(), monotonic()
        (self.watchers.add if is_watching else self.watchers.discard)((feed, seat))
        if seat != GM and self._online() != before:
            self.views = Views(self.table, self._online(), self.views)
            for other, _ in (watcher for watcher in self.watchers if watcher[1] == GM):
                other.owe(self, GM)


class Feed:
    """One connection's pushes. It notes which views it owes, and not the views, so a slow reader gets the latest."""

    def __init__(self) -> None:
        self.watching: set[tuple[Room, str]] = set()
        self._owed: dict[tuple[Room, str], str] = {}  # to why it was cut off, if it was
        self._woken = asyncio.Event()

    def watch(self, room: Room, seat: str) -> None:
        self.watching.add((room, seat))
        room.seat(self, seat, True)

    def owe(self, room: Room, seat: str, farewell: str = "") -> None:
        self._owed[room, seat] = farewell
        self._woken.set()

    def cut_off(self, room: Room, seat: str, why: str) -> None:
        self.watching.discard((room, seat))
        room.watchers.discard((self, seat))
        self.owe(room, seat, why)

    def close(self) -> None:
        while self.watching:
            room, seat = self.watching.pop()
            room.seat(self, seat, False)

    @property
    def is_idle(self) -> bool:
        return not (self.watching or self._owed)

    async def next_push(self) -> bytes:
        while not self._owed:
            self._woken.clear()
            await self._woken.wait()
        room, seat_id = next(iter(self._owed))
        farewell, seat = self._owed.pop((room, seat_id)), room.table.head.seat(seat_id)
        if farewell or not seat:
            return _PUSH % (b"closed", json.encode(TableClosed(room.table.id, farewell)))
        return _PUSH % (b"changed", room.views.encoded(seat))
