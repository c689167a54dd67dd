"""A GM, two players and an orc at a table on a real socket."""

import asyncio
from itertools import count

from tests.support import rpc

ANN = {"name": "Ann", "hp_max": 12, "ht": 11, "dx": 12, "basic_speed": 7, "dodge": 9}
ANN |= {"weapons": [{"name": "Sword", "skill": 15, "damage": "1d+1 cut", "reach": "1", "parry": 10}]}
BOB = {**ANN, "name": "Bob", "basic_speed": 5}
ORC = {**ANN, "name": "Orc", "hp_max": 713, "basic_speed": 6}
NEXT = {"kind": "next"}
_numbers = count(1)


def join(who, combatant, side="heroes"):
    return {"kind": "join", "who": who, "side": side, "combatant": combatant}


def attack(target, **fields):
    return {"kind": "act", "maneuver": "attack", "attacks": [{"target": target, "weapon": "Sword", **fields}]}


def hurt(who, injury=1):
    return {"kind": "apply", "who": who, "events": [{"kind": "blow", "injury": injury}]}


class RefusedError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.word, self.error = error["code"], error["data"]["code"], error


async def call(http, method, headers=None, **params):
    reply = await (await http.post("/rpc", json=rpc(method, params), headers=headers)).json()
    if "error" in reply:
        raise RefusedError(reply["error"])
    return reply["result"]


async def refusal(calling):
    try:
        result = await calling
    except RefusedError as error:
        return error
    raise AssertionError(f"It was not refused: {result}")


class Key:
    """`await key("view")` calls `table.view`."""

    def __init__(self, http, table, key, invite=None):
        self.http, self.table, self.key, self.invite = http, table, key, invite

    @classmethod
    async def open(cls, http, headers=None, **params):
        return cls(http, **await call(http, "table.open", headers, **(params or {"ruleset": "gurps"})))

    async def __call__(self, verb, **params):
        return await call(self.http, f"table.{verb}", **{"table": self.table, "key": self.key, **params})

    async def play(self, *commands, **params):
        return await self("play", **{"id": next(_numbers), "commands": commands, **params})

    async def answer(self, answer):
        return await self.play(given={(await self("view"))["ask"]["key"]: answer})

    async def guest(self, *fighters, **params):
        return Key(self.http, **await self("invite", fighters=fighters, **params))

    async def watch(self):
        socket = await self.http.ws_connect("/ws")
        await socket.send_json(rpc("table.watch", {"table": self.table, "key": self.key}))
        assert "result" in await socket.receive_json()
        return socket


async def pushed(socket):
    message = await asyncio.wait_for(socket.receive_json(), 20)
    return message["method"], message["params"]


class Party:
    """The fight has started, and the order is Ann, Orc, Bob."""

    @classmethod
    async def at(cls, http, headers=None):
        party = cls()
        gm = party.gm = await Key.open(http, headers)
        await gm.play(join("ann", ANN), join("orc", ORC, "foes"), join("bob", BOB), {"kind": "start"})
        party.ann, party.bob = await gm.guest("ann", name="Sam"), await gm.guest("bob")
        return party

    async def move_to(self, http):
        self.gm.http = self.ann.http = self.bob.http = http

    async def orc_hits_ann(self):
        await self.ann.play(NEXT)
        return await self.gm.play(attack("ann"), given={"6.orc.attack": 10}, seed="the-gm's-seed")
