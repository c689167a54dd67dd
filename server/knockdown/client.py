"""The same calls, made of a running service."""

from base64 import b64encode
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self, Unpack

import msgspec

from knockdown.api import FightParams, Json, OddsParams, Params, play_params
from knockdown.engine.errors import KnockdownError
from knockdown.engine.mending import mended_value
from knockdown.engine.wire import Done, Odds, Waiting
from knockdown.fight.wire import Played
from knockdown.rpc.limits import MAX_MESSAGE_BYTES
from knockdown.shared_table import SharedTable
from knockdown.sheets import Imported

if TYPE_CHECKING:
    import aiohttp

_PART_BYTES = MAX_MESSAGE_BYTES // 2  # base64 adds a third
_PATIENCE_SECONDS = 120.0
_PING_SECONDS = 10.0  # so that a link that has gone silent is noticed


class Client:
    """Use as `async with Client() as service`. A refusal raises KnockdownError, and no answer ConnectionError.

    Each call is one HTTP request, so a restart of the service between calls goes unnoticed.
    """

    def __init__(self, url: str = "http://127.0.0.1:3420", token: str | None = None) -> None:
        base = (
            (url if "://" in url else f"http://{url}")
            .partition("#")[0]
            .rstrip("/")
            .removesuffix("/ws")
            .removesuffix("/rpc")
        )
        self._url = "http" + base[2:] if base.startswith("ws") else base
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._session: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    @contextmanager
    def _reaching(self) -> Iterator["aiohttp.ClientSession"]:
        import aiohttp  # slow to load, and callers in process do without it

        self._session = self._session or aiohttp.ClientSession(
            headers=self._headers,
            timeout=aiohttp.ClientTimeout(60),
            connector=aiohttp.TCPConnector(limit=0),  # each watch holds a connection, and calls must not wait for one
        )
        try:
            yield self._session
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ConnectionError(f"No answer from Knockdown at {self._url}/rpc: {error}") from error

    async def call(self, method: str, params: Json | None = None) -> dict[str, Any]:
        with self._reaching() as session:
            async with session.post(
                f"{self._url}/rpc", data=_request(method, params), headers={"Content-Type": "application/json"}
            ) as response:
                result: dict[str, Any] = _unless_refused(await response.json(loads=msgspec.json.decode))["result"]
        return result

    async def _listen(self, method: str, params: Json) -> AsyncGenerator[dict[str, Any], None]:
        """Makes one call over a WebSocket, and yields all that comes back until the connection is lost."""
        with self._reaching() as session:
            async with session.ws_connect(f"{self._url}/ws", heartbeat=_PING_SECONDS, max_msg_size=0) as socket:
                await socket.send_str(_request(method, params).decode())
                async for message in socket:
                    if isinstance(message.data, str):
                        yield _unless_refused(msgspec.json.decode(message.data))
        raise ConnectionError(f"The connection to Knockdown at {self._url} was lost.")

    async def resolve(
        self, ruleset: str, combatant: Json, events: Sequence[Json], **params: Unpack[Params]
    ) -> Done | Waiting:
        result = await self.call(f"{ruleset}.resolve", {"combatant": combatant, "events": events, **params})
        return msgspec.convert(result, Waiting) if result["status"] == "waiting" else msgspec.convert(result, Done)

    async def odds(self, ruleset: str, combatant: Json, events: Sequence[Json], **params: Unpack[OddsParams]) -> Odds:
        return msgspec.convert(
            await self.call(f"{ruleset}.odds", {"combatant": combatant, "events": events, **params}), Odds
        )

    async def play(
        self, fight: str | Json, commands: Sequence[Json | str] = (), **params: Unpack[FightParams]
    ) -> Played | Waiting:
        result = await self.call("fight.play", play_params(fight, commands, params))
        return msgspec.convert(result, Waiting) if result["status"] == "waiting" else msgspec.convert(result, Played)

    async def read_character(self, data: bytes, name: str | None = None) -> Imported:
        """The file must fit one message, as base64. `knockdown.read_character` needs no service, and takes any."""
        chosen = {} if name is None else {"name": name}
        result = await self.call("character.read", {"base64": b64encode(data).decode(), **chosen})
        return Imported(result["combatant"], result["warnings"])

    def table(self, key: str, patience: float = _PATIENCE_SECONDS) -> SharedTable:
        """The table that a key opens. It needs no token."""
        return SharedTable(self.call, self._listen, key.strip(), patience)

    async def open_table(self, fight: str | bytes, options: Json | None = None) -> SharedTable:
        """A new table, from the GM's seat. `fight` is a ruleset's name, or the bytes of a saved fight of any length."""
        source = {"ruleset": fight} if isinstance(fight, str) else {"upload": await self._upload(fight)}
        return self.table((await self.call("table.open", {**source, "options": options}))["key"])

    async def _upload(self, data: bytes) -> str | None:
        upload = None
        for part, start in enumerate(range(0, len(data) or 1, _PART_BYTES)):
            piece = b64encode(data[start : start + _PART_BYTES]).decode()
            upload = (await self.call("table.upload", {"base64": piece, "part": part, "upload": upload}))["upload"]
        return upload


def _request(method: str, params: Json | None) -> bytes:
    return msgspec.json.encode(mended_value({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}}))


def _unless_refused(reply: dict[str, Any]) -> dict[str, Any]:
    if "error" in reply:
        raise KnockdownError(reply["error"]["code"], reply["error"]["message"], reply["error"].get("data"))
    return reply
