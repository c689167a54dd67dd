"""All of a service's tables. Each call is checked, worked out, written to disk, and only then shown to anyone."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from msgspec import Raw, json
from msgspec.structs import replace

from knockdown.engine.errors import BUSY, INVALID_REQUEST, OVER_LIMIT, KnockdownError
from knockdown.fight.log import Log
from knockdown.rpc import tables as wire
from knockdown.rpc.seeds import new_seed
from knockdown.tables import keys, limits, looking, moves, opening, seating
from knockdown.tables.keeper import Keeper
from knockdown.tables.pacing import let_go, paced
from knockdown.tables.rights import must_be_gm
from knockdown.tables.rooms import Feed, Room
from knockdown.tables.store import MovedError, Stored, Write
from knockdown.tables.table import Change, Head, Seat, Table, numbered
from knockdown.tables.uploads import Uploads

T = TypeVar("T")
_CLOSED = "This table has been closed."


class Hall:
    """It starts no thread and touches no file until a call needs one."""

    def __init__(self, path: Path) -> None:
        self.keeper, self.uploads = Keeper(path), Uploads()
        self.rooms: dict[str, Room] = {}
        self._loading: dict[str, asyncio.Future[Room]] = {}
        self._sought: Counter[str] = Counter()  # calls in progress, by table
        self._whole_logs = asyncio.Semaphore(2)  # a long one takes many times its size in memory
        self._tasks: set[asyncio.Task[Any]] = set()
        self._sweeper: asyncio.Task[None] | None = None

    async def call(self, verb: str, params: Any, feed: Feed | None = None) -> Any:
        """`verb` is a method's name without `table.`. The token and the origin are the caller's to check."""
        self._sweeper = self._sweeper or asyncio.create_task(self._sweep())
        if verb == "upload":
            return self.uploads.add(params)
        if verb == "open":
            return await self._to_the_end(self._open(params))
        with self._kept(params.table):
            return await self._at_table(verb, params, feed)

    async def _at_table(self, verb: str, params: Any, feed: Feed | None) -> Any:
        room, seat = await self._seated(params.table, params.key)
        if isinstance(params, wire.TableChange):
            return await self._to_the_end(self._in_turn(room, verb, params))
        if verb == "export":
            must_be_gm(seat, "export the fight")
            async with self._whole_logs:
                return wire.TableExported(Raw(await asyncio.to_thread((await self._stored(params.table)).as_file)))
        if verb == "link":  # the service makes it
            return must_be_gm(seat, "make a link")
        if verb == "preview":
            return await paced(looking.previewed(room.table, seat, params))
        if verb == "advise":
            return await paced(looking.advised(room.table, seat, params))
        if verb == "watch":
            _watch(room, seat, feed)
        elif params.before:
            return await self._older(room, params)
        return Raw(room.views.encoded(seat))

    async def accepts(self, key: str) -> bool:
        try:
            with self._kept(table := keys.table_of(key)):
                await self._seated(table, key)
        except KnockdownError:
            return False
        return True

    async def close(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()
            await asyncio.gather(self._sweeper, *self._tasks, return_exceptions=True)
        await self.keeper.close()

    def _to_the_end(self, work: Coroutine[Any, Any, T]) -> asyncio.Future[T]:
        """A caller who leaves must not stop a change between the disk and the watchers."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return asyncio.shield(task)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.exception()  # whoever it was for may have gone

    @contextmanager
    def _kept(self, table: str) -> Iterator[None]:
        """If it were swept from memory meanwhile, the call would watch or change a copy that nobody else has."""
        self._sought[table] += 1
        try:
            yield
        finally:
            self._sought[table] -= 1
            if not self._sought[table]:
                del self._sought[table]

    async def _seated(self, table: str, key: str) -> tuple[Room, Seat]:
        if keys.table_of(key) != table:
            raise keys.no_such_key()
        while not (room := self.rooms.get(table)):
            if table not in self._loading:
                self._loading[table] = self._to_the_end(self._load(table))
            await asyncio.shield(self._loading[table])
        room.used = monotonic()
        return room, keys.seat_of(room.table.head, key)

    async def _stored(self, table: str) -> Stored:
        if not (stored := await self.keeper.do(self.keeper.store.read, table)):
            raise keys.no_such_key()
        return stored

    @asynccontextmanager
    async def _whole_log(self, table: str) -> AsyncIterator[tuple[Head, Log]]:
        async with self._whole_logs:
            stored = await self._stored(table)
            log = await asyncio.to_thread(stored.as_log)
            try:
                yield stored.head, log
            finally:
                await asyncio.to_thread(let_go, log)

    async def _read(self, table: str) -> Table:
        async with self._whole_log(table) as (head, log):
            return await asyncio.to_thread(Table.of, table, head, log)

    async def _load(self, table: str) -> Room:
        try:
            return self.rooms.setdefault(table, Room(await self._read(table)))
        finally:
            del self._loading[table]

    async def _open(self, params: wire.TableOpen) -> wire.TableOpened:
        key = keys.new_key(table := keys.new_table_id())
        async with self._whole_logs:
            file = self.uploads.whole(params.upload) if params.upload else None
            change = await asyncio.to_thread(opening.opened, table, keys.digest_of(key), params, file)
            await self.keeper.write(Write(change, None))
        self.uploads.drop(params.upload or "")
        self.rooms[table] = Room(change.table)
        return wire.TableOpened(table, key)

    async def _older(self, room: Room, params: wire.TableLook) -> Raw:
        async with room.lock:  # or a correction could come between the entries and the rest of the view
            last = min(params.before or 0, room.table.count + 1) - 1
            first = max(1, last - limits.OLDER_ENTRIES + 1)
            entries = await self.keeper.do(self.keeper.store.entries, params.table, first, last)
            return Raw(room.views.with_entries(keys.seat_of(room.table.head, params.key), numbered(entries, first)))

    async def _in_turn(self, room: Room, verb: str, params: wire.TableChange) -> Any:
        if room.waiting >= limits.MAX_WAITING_MOVES:
            raise KnockdownError(BUSY, "Too many moves are waiting at this table. Try again shortly.")
        room.waiting += 1
        try:
            async with room.lock:
                if room.is_shut:
                    raise keys.no_such_key()
                return await self._change(room, keys.seat_of(room.table.head, params.key), verb, params)
        finally:
            room.waiting -= 1

    async def _change(self, room: Room, seat: Seat, verb: str, params: wire.TableChange) -> Any:
        table, store = room.table, self.keeper.store
        if verb == "close":
            must_be_gm(seat, "close the table")
            moves.must_be_current(table, params)
            await self.keeper.do(store.delete, table.id)
            self._shut(room)
            return wire.TableClosed(table.id, _CLOSED)
        call = None if params.id is None else f"{seat.id} {json.encode(params.id).decode()}"
        new_key = "" if verb != "invite" else keys.key_from(params.key, call) if call else keys.new_key(table.id)
        try:
            change = await self._worked_out(table, seat, verb, params, new_key)
            if change.table is not table:
                await self._make(room, change if seat.is_gm else replace(change, may_overflow=False), call)
        except KnockdownError:
            # A call that was carried out before always ends up here, if only because the store will not take its id.
            if call is None or not await self.keeper.do(store.has_done, table.id, call):
                raise
        if new_key:
            return wire.TableInvited(table.id, new_key, _guest(new_key).id)
        return Raw(room.views.encoded(keys.seat_of(room.table.head, params.key)))

    async def _make(self, room: Room, change: Change, call: str | None) -> None:
        table, was = change.table, room.table.head.serial
        table = replace(table, head=replace(table.head, serial=was + 1))
        try:
            await self.keeper.write(Write(replace(change, table=table), was, call))
        except MovedError:
            if not await self.keeper.do(self.keeper.store.has, table.id):
                self._shut(room)
            room.show(await self._read(table.id))
            raise moves.stale(room.table) from None
        room.show(table)

    async def _worked_out(self, table: Table, seat: Seat, verb: str, params: wire.TableChange, new_key: str) -> Change:
        match params:
            case wire.TableInvite():
                guest = replace(_guest(new_key), name=params.name, fighters=tuple(params.fighters))
                return seating.invite(table, seat, guest)
            case wire.TableWithdraw():
                return seating.withdraw(table, seat, params.invite)
            case wire.TableOffer():
                return seating.offer(table, seat, params.fighters)
            case wire.TableAllow():
                return seating.allow(table, seat, params.advice)
            case wire.TableTake():
                return seating.take(table, seat, params.who)
        if verb == "cancel":
            return moves.cancel(table, seat, params)
        table = moves.with_wishes(table, seat, params)
        if not (attempt := moves.attempt_of(table, seat, verb, params, new_seed())):
            return Change(table)
        if not moves.needs_whole_log(table, attempt):
            return await paced(moves.run(table, seat, attempt))
        async with self._whole_log(table.id) as (_, log):
            return await paced(moves.run(table, seat, attempt, log), reads_whole_log=True)

    def _shut(self, room: Room) -> None:
        room.shut(_CLOSED)
        self.rooms.pop(room.table.id, None)

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(limits.SWEEP_SECONDS)
            long_ago = monotonic() - limits.IDLE_SECONDS
            self.uploads.drop_unused_since(long_ago)
            for table, room in list(self.rooms.items()):
                if room.used < long_ago and not (room.watchers or room.waiting or table in self._sought):
                    del self.rooms[table]
            if held := dict(self.rooms):
                with suppress(KnockdownError):
                    for table in held.keys() - await self.keeper.do(self.keeper.store.ids):
                        self._shut(held[table])


def _guest(key: str) -> Seat:
    digest = keys.digest_of(key)
    return Seat(digest[:12], digest)


def _watch(room: Room, seat: Seat, feed: Feed | None) -> None:
    if feed is None:
        raise KnockdownError(INVALID_REQUEST, "`table.watch` needs a WebSocket. Over HTTP, call `table.view`.")
    if len(feed.watching) >= limits.MAX_WATCHED:
        raise KnockdownError(OVER_LIMIT, f"One connection can watch with up to {limits.MAX_WATCHED:,} keys.")
    feed.watch(room, seat.id)
