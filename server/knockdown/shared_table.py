"""A shared table, from the seat of one key."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import aclosing
from random import uniform
from secrets import token_urlsafe
from time import monotonic
from typing import Any, TypedDict, Unpack

from msgspec import json

from knockdown.api import DiceParams, FightParams, Json, as_commands
from knockdown.engine.errors import KnockdownError
from knockdown.engine.wire import Answer

View = dict[str, Any]
Call = Callable[[str, Json], Awaitable[dict[str, Any]]]
Listen = Callable[[str, Json], AsyncGenerator[dict[str, Any], None]]


class ChangeParams(TypedDict, total=False):
    id: str | int
    revision: int


class RollingParams(ChangeParams, DiceParams, total=False):
    pass


class MoveParams(ChangeParams, FightParams, total=False):
    pass


def _pauses(patience: float) -> Iterator[float]:
    """Longer each time, and uneven, so that a crowd does not come back all at once."""
    pause, until = 0.05, monotonic() + patience
    while monotonic() < until:
        yield uniform(pause / 2, pause)
        pause = min(pause * 1.5, 2.0)


async def _sleep(seconds: float) -> None:
    import asyncio  # the package must load without it, as it does in a browser

    await asyncio.sleep(seconds)


class SharedTable:
    """From `Client.open_table` or `Client.table`. Most methods return the view, as a dict.

    A call that gets no answer is sent again for `patience` seconds. Each change has an `id`, so it is made only once.
    """

    def __init__(self, call: Call, listen: Listen, key: str, patience: float) -> None:
        self.key, self.table, self.patience = key, key.partition(".")[0], patience
        self._call, self._listen = call, listen

    async def _ask(self, verb: str, **params: Any) -> dict[str, Any]:
        pauses = _pauses(self.patience)
        while True:
            try:
                return await self._call(f"table.{verb}", {"table": self.table, "key": self.key, **params})
            except ConnectionError:
                if (pause := next(pauses, None)) is None:
                    raise
            await _sleep(pause)

    async def _change(self, verb: str, **params: Any) -> dict[str, Any]:
        return await self._ask(verb, **{"id": token_urlsafe(12), **params})

    async def view(self, before: int | None = None) -> View:
        """With `before`, its `log` has the entries that come before that one."""
        return await self._ask("view", before=before)

    async def watch(self) -> AsyncGenerator[View, None]:
        """The view now, and then later ones, until the table is closed or the key withdrawn.

        After a lost connection it goes on from the present view, so some may be skipped.
        """
        last, pauses = None, _pauses(self.patience)
        while True:
            try:
                async with aclosing(self._views()) as views:
                    async for view in views:
                        pauses = _pauses(self.patience)
                        if view != last:
                            last = view
                            yield json.decode(json.encode(view))  # the caller's own, to change
                return
            except KnockdownError as error:
                if last is None or error.data["code"] != "no_such_key":
                    raise
                return  # it was closed while we were away
            except ConnectionError:
                if (pause := next(pauses, None)) is None:
                    raise
            await _sleep(pause)

    async def _views(self) -> AsyncGenerator[View, None]:
        """Over one connection, where a push can overtake the answer to `table.watch`."""
        serial = 0
        async with aclosing(self._listen("table.watch", {"table": self.table, "key": self.key})) as messages:
            async for message in messages:
                if message.get("method") == "table.closed":
                    return
                view = message["params"] if message.get("method") == "table.changed" else message.get("result")
                if view and view["serial"] >= serial:
                    serial = view["serial"]
                    yield view

    async def play(self, *commands: Json | str, **params: Unpack[MoveParams]) -> View:
        """Text is a typed command. With `revision`, the move is refused if the fight has moved on since."""
        return await self._change("play", commands=as_commands(commands), **params)

    async def answer(self, view: Mapping[str, Any], answer: Answer = "throw") -> View:
        """Answers that view's `ask`. By default, the service throws the dice."""
        if not view["ask"]:
            raise ValueError("That view asks nothing of this key.")
        return await self.play(given={view["ask"]["key"]: answer}, revision=view["revision"])

    async def preview(self, *commands: Json, who: str | None = None) -> Json:
        return await self._ask("preview", commands=commands, who=who)

    async def advise(self, target: str | None = None, thorough: bool = False, situation: Json | None = None) -> Json:
        return await self._ask("advise", target=target, thorough=thorough, situation=situation or {})

    async def allow(self, advice: bool, **params: Unpack[ChangeParams]) -> View:
        return await self._change("allow", advice=advice, **params)

    async def cancel(self, **params: Unpack[ChangeParams]) -> View:
        return await self._change("cancel", **params)

    async def undo(self, **params: Unpack[ChangeParams]) -> View:
        return await self._change("undo", **params)

    async def redo(self, **params: Unpack[ChangeParams]) -> View:
        return await self._change("redo", **params)

    async def amend(self, entry: int, *commands: Json | str, **params: Unpack[RollingParams]) -> View:
        return await self._change("amend", entry=entry, commands=as_commands(commands) or None, **params)

    async def remove(self, entry: int, **params: Unpack[RollingParams]) -> View:
        return await self._change("remove", entry=entry, **params)

    async def reroll(self, roll: str, **params: Unpack[RollingParams]) -> View:
        return await self._change("reroll", roll=roll, **params)

    async def correct(self, who: str, combatant: Json, **params: Unpack[RollingParams]) -> View:
        return await self._change("correct", who=who, combatant=combatant, **params)

    async def invite(self, fighters: Sequence[str] = (), name: str = "", **params: Unpack[ChangeParams]) -> Json:
        """The player's `key`, and the `invite` by which to withdraw it."""
        return await self._change("invite", fighters=fighters, name=name, **params)

    async def link(self, url: str) -> Json:
        return await self._ask("link", url=url)

    async def withdraw(self, invite: str, **params: Unpack[ChangeParams]) -> View:
        return await self._change("withdraw", invite=invite, **params)

    async def offer(self, fighters: Sequence[str], **params: Unpack[ChangeParams]) -> View:
        return await self._change("offer", fighters=fighters, **params)

    async def take(self, who: str, **params: Unpack[ChangeParams]) -> View:
        return await self._change("take", who=who, **params)

    async def export(self) -> bytes:
        """A saved fight, for `SavedFight.load`, `Client.open_table` or the page."""
        return json.encode((await self._ask("export"))["log"])

    async def delete(self) -> None:
        """`table.close`: the table, its log and its keys are gone for good."""
        await self._change("close")
