"""The routes, and what every request passes on its way to them."""

import asyncio
import json
from collections.abc import AsyncIterator
from itertools import count
from pathlib import Path

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler

from knockdown.engine.errors import BUSY, OVER_LIMIT, UNAUTHORIZED, KnockdownError
from knockdown.rpc.limits import too_large
from knockdown.rpc.methods import VERSION
from knockdown.service import limits, pages
from knockdown.service.access import Access, bearer
from knockdown.service.seats import Seats
from knockdown.service.session import Queues, Session, needs_token
from knockdown.service.sockets import Sockets
from knockdown.sheets import read_character
from knockdown.tables.hall import Hall

_PIECE = 256 * 1024
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "600",
}


def make_app(access: Access | None = None, data: Path | None = None) -> web.Application:
    """`data` is the file for shared tables. Without it, the service keeps none."""
    service = _Service(access or Access(), Hall(data) if data else None)
    app = web.Application(middlewares=[service.guard_origin])
    app.on_response_prepare.append(service.add_headers)
    app.on_response_prepare.append(_drop_if_unread)
    app.on_shutdown.append(service.sockets.close_all)
    app.on_cleanup.append(service.close)
    app.router.add_get("/ws", service.websocket)
    app.router.add_post("/rpc", service.rpc)
    app.router.add_post("/import", service.import_file)
    app.router.add_get("/health", service.health)
    pages.add_routes(app)
    return app


class _Service:
    def __init__(self, access: Access, hall: Hall | None) -> None:
        self.access, self.hall = access, hall
        self.sockets = Sockets()
        self.queues = Queues()
        self.numbers = count(1)

    def session(self, request: web.Request) -> Session:
        log = structlog.get_logger().bind(client=next(self.numbers), peer=request.remote)
        authorization = request.headers.get("Authorization", "")
        is_trusted = self.access.trusts(request.headers.get("Origin"), request.host)
        seats = Seats(self.hall, is_trusted, bearer(authorization), self.access.host)
        return Session(self.access, authorization, self.queues, log, seats)

    async def close(self, _: web.Application) -> None:
        if self.hall:
            await self.hall.close()

    @web.middleware
    async def guard_origin(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        origin = request.headers.get("Origin")
        if not self.access.allows(origin, request.host):
            structlog.get_logger().warning("origin refused", origin=origin)
            raise web.HTTPForbidden(text="This origin is not allowed. Add it with --allow-origin.")
        if request.method == "OPTIONS":
            return web.Response(status=204, headers=_PREFLIGHT)
        return await handler(request)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        origin = request.headers.get("Origin")
        response.headers.update({"Vary": "Origin", "X-Content-Type-Options": "nosniff"})
        if origin and origin.isascii() and origin.isprintable() and self.access.allows(origin, request.host):
            response.headers["Access-Control-Allow-Origin"] = origin

    async def health(self, _: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "version": VERSION})

    async def websocket(self, request: web.Request) -> web.StreamResponse:
        return await self.sockets.serve(request, self.session(request))

    async def rpc(self, request: web.Request) -> web.Response:
        session = self.session(request)
        try:
            body = await _body(request, "message", limits.MAX_MESSAGE_BYTES)
        except KnockdownError as error:
            return _json(session.refuse(None, error), 413)
        reply = await session.answer(body.removeprefix(b"\xef\xbb\xbf"))
        return _json(reply, 401 if session.turned_away else 200) if reply else web.Response(status=204)

    async def import_file(self, request: web.Request) -> web.Response:
        """The body of the answer is a combatant and nothing else, so warnings go in a header."""
        session = self.session(request)
        try:
            if not (session.authorized or await session.seats.holds_a_key()):
                raise needs_token()
            data = await _body(request, "file", limits.MAX_FILE_BYTES)
            combatant, warnings = await self.queues.files.in_thread(read_character, data, request.query.get("name"))
        except KnockdownError as error:
            return _json(
                session.refuse(None, error), {UNAUTHORIZED: 401, OVER_LIMIT: 413, BUSY: 503}.get(error.code, 400)
            )
        headers = {
            "Knockdown-Warnings": json.dumps(warnings[:5]),
            "Access-Control-Expose-Headers": "Knockdown-Warnings",
        }
        return web.json_response(combatant, headers=headers)


async def _drop_if_unread(request: web.Request, response: web.StreamResponse) -> None:
    """aiohttp would wait for ever on a client that has stopped reading, with the whole answer in memory."""
    transport, sending = request.transport, asyncio.current_task()  # each request has a task of its own
    if transport and sending and not isinstance(response, web.WebSocketResponse):
        transport.set_write_buffer_limits(high=1, low=0)  # so that the task lasts until the last byte has gone
        timer = asyncio.get_running_loop().call_later(limits.SEND_DEADLINE_SECONDS, transport.abort)
        sending.add_done_callback(lambda _: timer.cancel())


def _json(body: bytes, status: int) -> web.Response:
    headers = {"Content-Length": str(len(body)), **({"WWW-Authenticate": "Bearer"} if status == 401 else {})}
    sent = _in_pieces(body) if len(body) > _PIECE else body
    return web.Response(body=sent, status=status, content_type="application/json", headers=headers)


async def _in_pieces(body: bytes) -> AsyncIterator[bytes]:
    """TLS would take a whole answer at once, and hide that nobody is reading it."""
    for start in range(0, len(body), _PIECE):
        yield body[start : start + _PIECE]


async def _body(request: web.Request, what: str, most: int) -> bytes:
    if (request.content_length or 0) > most:
        raise too_large(what, most)
    try:
        async with asyncio.timeout(limits.BODY_DEADLINE_SECONDS):
            return await request.clone(client_max_size=most).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large(what, most) from None
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout(text=f"The {what} did not arrive in time.") from None
