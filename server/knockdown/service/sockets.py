"""GET /ws. Each connection reads, answers and writes in turn, so a slow reader holds up only itself."""

import asyncio
from contextlib import suppress

from aiohttp import WSCloseCode, WSMsgType, web

from knockdown.engine.errors import INVALID_REQUEST, KnockdownError
from knockdown.service import limits
from knockdown.service.inbox import Inbox
from knockdown.service.lockstep import Lockstep
from knockdown.service.session import Session
from knockdown.tables.rooms import Feed

_TEXT = WSMsgType.TEXT  # an enum is slow to look up
_SMALL_REPLY = 16 * 1024  # fits an empty send buffer, so it needs no timer


class Sockets:
    def __init__(self) -> None:
        self._busy: dict[web.WebSocketResponse, bool] = {}  # every open socket, and whether it has a call in hand
        self._closing = False
        self._lockstep = Lockstep()

    async def serve(self, request: web.Request, session: Session) -> web.StreamResponse:
        if len(self._busy) >= limits.MAX_CONNECTIONS:
            session.log.warning("too many connections")
            raise web.HTTPServiceUnavailable(
                text=f"The service is at its limit of {limits.MAX_CONNECTIONS} connections."
            )
        socket = web.WebSocketResponse(
            compress=False,
            heartbeat=limits.HEARTBEAT_SECONDS,
            max_msg_size=limits.MAX_FRAME_BYTES,
            timeout=limits.CLOSE_SECONDS,
            decode_text=False,
        )
        self._busy[socket], transport = False, request.transport
        feed = session.seats.feed = Feed()
        pushing = asyncio.create_task(_push(feed, socket, session, transport))
        try:
            await socket.prepare(request)
            session.log.info("connected", origin=request.headers.get("Origin"))
            with suppress(ConnectionError):
                # In a task of its own, each message wakes it without going through aiohttp's callers.
                await asyncio.create_task(self._converse(socket, session, transport))
        finally:
            pushing.cancel()
            feed.close()
            session.log.info("disconnected", code=socket.close_code and int(socket.close_code))
            del self._busy[socket]
            if transport and transport.get_write_buffer_size():  # closing waits for what a client may never read
                asyncio.get_running_loop().call_later(limits.SEND_DEADLINE_SECONDS, transport.abort)
        return socket

    async def _converse(
        self, socket: web.WebSocketResponse, session: Session, transport: asyncio.Transport | None
    ) -> None:
        try:
            async with asyncio.timeout(None if session.authorized else limits.TOKEN_DEADLINE_SECONDS) as deadline:
                await self._answer_all(socket, session, deadline, transport)
        except TimeoutError:
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"The token did not come in time.")
        await socket.close(code=WSCloseCode.GOING_AWAY)

    async def _answer_all(
        self,
        socket: web.WebSocketResponse,
        session: Session,
        deadline: asyncio.Timeout,
        transport: asyncio.Transport | None,
    ) -> None:
        on_trial, inbox = not session.authorized, Inbox(socket)
        while not self._closing:
            message = inbox.early.popleft() if inbox.early else await socket.receive()
            self._busy[socket] = True
            if message.type is _TEXT:
                call = await self._lockstep.begin(session.answering(message.data))
                reply = (
                    call.reply if call.is_answered else await inbox.during(session.go_on(call.answering, call.heavy))
                )
            elif message.type is WSMsgType.BINARY:
                await asyncio.sleep(0)
                reply = session.refuse(
                    None, KnockdownError(INVALID_REQUEST, "Send JSON in text frames, not binary ones.")
                )
            else:
                return
            if reply:
                await _send(socket, reply, transport)
            self._busy[socket] = False
            if on_trial and session.is_known:
                on_trial = False
                deadline.reschedule(None)

    async def close_all(self, _: web.Application) -> None:
        """Idle sockets close now; busy ones once their answer is sent."""
        self._closing = True
        idle = [socket for socket, busy in self._busy.items() if not busy and socket.prepared]
        await asyncio.gather(
            *(socket.close(code=WSCloseCode.GOING_AWAY, drain=False) for socket in idle), return_exceptions=True
        )


async def _push(
    feed: Feed, socket: web.WebSocketResponse, session: Session, transport: asyncio.Transport | None
) -> None:
    """The next view is made only when the last has been taken, so none piles up."""
    with suppress(ConnectionError):
        while True:
            await _send(socket, await feed.next_push(), transport)
            if feed.is_idle and not (session.authorized or await session.seats.holds_a_key()):
                await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"The key opens no table any more.")


async def _send(socket: web.WebSocketResponse, reply: bytes, transport: asyncio.Transport | None) -> None:
    if not transport or (len(reply) <= _SMALL_REPLY and not transport.get_write_buffer_size()):
        await socket.send_frame(reply, _TEXT)
        return
    try:
        async with asyncio.timeout(limits.SEND_DEADLINE_SECONDS):
            await socket.send_frame(reply, _TEXT)
    except TimeoutError:
        transport.abort()  # a polite close would wait on the same full buffer
        raise ConnectionResetError from None
