"""The stand-in Foundry's server: one world's documents, shared by every client, with Foundry's permissions.

It models the host, from its published types and its game systems' source. It knows nothing of the module but its
manifest. Documents are kept by uuid; an unlinked token's actor is kept as its delta.
"""

import asyncio
import json
import random

from aiohttp import WSMsgType, web

USERS = {"gm": True, "gm2": True, "ann": False, "bob": False}
DELETE = "__$OPERATOR$__"


class Denied(Exception):  # noqa: N818
    pass


def merge(target, changes):
    """Objects merge; everything else replaces."""
    for key, value in changes.items():
        if key.startswith("-="):
            target.pop(key[2:], None)
        elif isinstance(value, dict) and DELETE in value:
            target.pop(key, None)
        elif isinstance(value, dict):
            if not isinstance(target.get(key), dict):
                target[key] = {}
            merge(target[key], value)
        else:
            target[key] = value


class World:
    def __init__(self, system, version, generation):
        self.config = {"system": system, "version": version, "generation": generation}
        self.documents = {}
        self.settings = {}
        self.clients = {}  # socket -> user id
        self.denied = []
        self.log = []  # every change that was made
        self.lag = 0.0  # the most that a request is delayed on its way, in seconds
        self.cut = None  # a test of each request; its sender is heard no more from the first that passes it
        self.was_cut = asyncio.Event()
        self.hold = None  # likewise, but its sender is only stalled, until `released`
        self.was_held, self.released = asyncio.Event(), asyncio.Event()
        self._random = random.Random(1)
        self._in_turn = asyncio.Lock()

    async def serve(self, request):
        """One client's socket."""
        user, socket = request.query["user"], web.WebSocketResponse(max_msg_size=0)
        await socket.prepare(request)
        async with self._in_turn:
            first = user not in self.clients.values()
            self.clients[socket] = user
            users = [{"id": name, "isGM": gm, "active": name in self.clients.values()} for name, gm in USERS.items()]
            await socket.send_json(
                {**self.config, "users": users, "documents": self.documents, "settings": self.settings}
            )
            if first:
                await self._send_all({"op": "user", "id": user, "active": True}, but=socket)
        heard = True
        async for message in socket:
            if message.type is WSMsgType.TEXT and heard:
                asked = json.loads(message.data)
                if self.cut and self.cut(asked):
                    heard, self.cut = False, None
                    self.was_cut.set()
                    continue
                if self.hold and self.hold(asked):
                    self.hold = None
                    self.was_held.set()
                    await self.released.wait()
                await asyncio.sleep(self._random.random() * self.lag)
                async with self._in_turn:
                    await self._handle(socket, user, asked)
        async with self._in_turn:
            del self.clients[socket]
            if user not in self.clients.values():
                await self._send_all({"op": "user", "id": user, "active": False})
        return socket

    async def _handle(self, socket, user, asked):
        ticket = asked.pop("ticket", None)
        reply = {**asked, "userId": user}
        try:
            if asked["op"] not in ("emit", "ping"):
                self._apply(user, asked)
                self.log.append(json.loads(json.dumps(asked)))
        except Denied as error:
            self.denied.append(str(error))
            reply = {"error": str(error)}
        else:
            if asked["op"] != "ping":
                await self._send_all(reply, but=socket)
        if ticket and not socket.closed:
            await self._send(socket, {**reply, "ticket": ticket})

    async def _send_all(self, message, but=None):
        for socket in list(self.clients):
            if socket is not but:
                await self._send(socket, message)

    @staticmethod
    async def _send(socket, message):
        try:
            await socket.send_json(message)
        except ConnectionError:
            await socket.close()

    def _apply(self, user, asked):
        op, uuid = asked["op"], asked.get("uuid")
        if not USERS[user] and not self._may(user, asked):
            raise Denied(f"User {user} lacks permission to {op} {uuid or asked['key']}")
        if op == "setting":
            self.settings[asked["key"]] = asked["value"]
        elif (uuid in self.documents) == (op == "create"):
            raise Denied(f"{uuid} {'already exists' if op == 'create' else 'does not exist'}")
        elif op == "create":
            self.documents[uuid] = asked["data"]
        elif op == "update":
            merge(self.documents[uuid], asked["data"])
        else:
            self.documents = {key: data for key, data in self.documents.items() if not f"{key}.".startswith(f"{uuid}.")}

    def _may(self, user, asked):
        parts = asked.get("uuid", "").split(".")
        if "Actor" in parts:
            actor = self.documents[f"Actor.{parts[parts.index('Actor') + 1]}"]
            return actor.get("ownership", {}).get(user) == 3
        if parts[-2:-1] == ["Token"] and asked["op"] == "update":  # a token is its actor's owners'
            return self._may(user, {"uuid": f"Actor.{self.documents[asked['uuid']]['actorId']}"})
        if parts[0] == "ChatMessage":
            return asked["op"] == "create" or self.documents[asked["uuid"]]["author"] == user
        return (
            parts[0] == "Combat"
            and len(parts) == 2
            and asked["op"] == "update"
            and set(asked["data"]) <= {"round", "turn"}
        )
