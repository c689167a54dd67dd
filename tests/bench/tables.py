"""Many shared tables on one service, each with a GM and four players watching."""

import asyncio
import gc
import json
import random
import re
import resource
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

import msgspec
import psutil

import knockdown
from knockdown.cli.samples import character_called
from tests.bench.measure import report
from tests.bench.on_the_wire import client
from tests.support import Service, rpc

TABLES, PLAYERS, SECONDS_BETWEEN_MOVES, MOVES_AT_EACH = 300, 4, 2.0, 18
WARM_UP = 3  # of those moves, which are not timed
EARLIER_MOVES = 16  # so that every view has its full share of the log from the first move
SERIAL = re.compile(r'"serial":(\d+)')


class Standing(msgspec.Struct):
    acting: str


class View(msgspec.Struct):
    """Only what it takes to choose a move, since this program shares the machine with the service."""

    revision: int
    fight: Standing
    ask: dict[str, Any] | None
    legal: msgspec.Raw


class Message(msgspec.Struct):
    params: View | None = None
    result: View | None = None


def opening():
    """With hit points to last, so that no fight ends early."""
    hero, orc = ({**character_called(f"sample:{name}"), "hp_max": 200} for name in ("brenna", "orc"))
    return [
        {"kind": "join", "who": "hero", "side": "heroes", "copies": PLAYERS, "combatant": hero},
        {"kind": "join", "who": "orc", "side": "foes", "copies": PLAYERS, "combatant": orc},
        {"kind": "start"},
    ]


def next_move(legal, rng):
    """One move, as one tap on the page sends it: an attack, or once that is made, the end of the turn."""
    attacks = [move["command"] for move in legal if move["command"].get("attacks")]
    return rng.choice(attacks) if attacks else {"kind": "next"}


class Seat:
    def __init__(self, table, key, socket):
        self.at, self.socket = {"table": table, "key": key}, socket
        self.latest = self.pushed = self.answered = None
        self.serial = -1

    @property
    def view(self):
        message = msgspec.json.decode(self.latest, type=Message)
        return message.params or message.result

    async def listen(self):
        async for message in self.socket:
            text = message.data
            if '"table.changed"' not in text[:60]:
                self.latest = self.latest or text
                self.answered.set_result(text)
            elif (serial := int(SERIAL.search(text)[1])) > self.serial:
                self.latest, self.serial = text, serial
                if self.pushed:
                    self.pushed.set_result(perf_counter())

    async def call(self, method, **params):
        self.answered = asyncio.get_running_loop().create_future()
        await self.socket.send_str(json.dumps(rpc(method, {**self.at, **params})))
        reply = await self.answered
        assert '"result"' in reply[:60], reply
        self.serial = max(self.serial, int(SERIAL.search(reply)[1])) if method == "table.watch" else self.serial


async def seated(service, session, listening, rng):
    """The seats of a fight that is under way, by the fighter that each plays. The GM's is under None."""
    async with knockdown.Client(service.url) as owner:
        gm = await owner.open_table("gurps")
        view = await gm.play(*opening())
        for _ in range(EARLIER_MOVES):
            view = await gm.play(next_move(view["legal"], rng))
        heroes = [who for who in view["fight"]["order"] if who.startswith("hero")]
        keys = {who: (await gm.invite([who]))["key"] for who in heroes} | {None: gm.key}
    seats = {who: Seat(gm.table, key, await session.ws_connect(service.ws)) for who, key in keys.items()}
    for seat in seats.values():
        listening.create_task(seat.listen())
        await seat.call("table.watch")
    return seats


async def play(seats, start, rng):
    """Times run from when each move was due, so a service that falls behind cannot hide it."""
    waits = []
    for number in range(MOVES_AT_EACH):
        due = start + number * SECONDS_BETWEEN_MOVES
        await asyncio.sleep(due - perf_counter())
        view = seats[None].view
        mover = seats.get(view.ask["who"] if view.ask else view.fight.acting, seats[None])
        if view.ask:
            move = {"given": {view.ask["key"]: "throw"}}
        else:
            move = {"commands": [next_move(msgspec.json.decode(mover.view.legal), rng)]}
        for seat in seats.values():
            seat.pushed = asyncio.get_running_loop().create_future()
        await mover.call("table.play", id=number, revision=view.revision, **move)
        waits.append(max([await seat.pushed for seat in seats.values()]) - due)
    return waits


async def tables():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, Service("--data", Path(folder, "tables.sqlite")) as service:
        process, memory = psutil.Process(service.process.pid), []
        async with asyncio.timeout(900), client() as session, asyncio.TaskGroup() as group:
            parties = [await seated(service, session, group, rng) for _ in range(TABLES)]
            gc.collect()
            gc.freeze()
            start, cpu = perf_counter() + 1, sum(process.cpu_times()[:2])
            playing = [
                group.create_task(play(seats, start + rng.uniform(0, SECONDS_BETWEEN_MOVES), random.Random(number)))
                for number, seats in enumerate(parties)
            ]
            while (await asyncio.wait(playing, timeout=1))[1]:
                memory.append(process.memory_info().rss / 2**20)
            cpu = sum(process.cpu_times()[:2]) - cpu
            service.kill()
    waits = [1000 * wait for task in playing for wait in task.result()[WARM_UP:]]
    slow = quantiles(waits, n=100)[98]
    figure = f"{slow:.0f} ms; median {median(waits):.1f} ms; {1000 * cpu / TABLES / MOVES_AT_EACH:.1f} ms of CPU a move"
    name = f"{TABLES} tables: a move reaching all {PLAYERS + 1} watchers, 99th percentile (one run)"
    report(name, figure, "under 100 ms", slow < 100)
    report("The same, most memory", f"{max(memory):.0f} MiB", "under 300", max(memory) < 300)
