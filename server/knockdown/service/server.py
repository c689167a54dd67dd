"""Listening, and stopping cleanly."""

import asyncio
import signal
import ssl
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from knockdown.service import garbage, limits
from knockdown.service.access import Access
from knockdown.service.app import make_app

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def serve(
    host: str,
    port: int,
    access: Access,
    tls: ssl.SSLContext | None,
    announce: Callable[[int], None],
    data: Path | None = None,
) -> None:
    """Runs until SIGTERM or Ctrl-C. `announce` is handed the port once it is open."""
    _allow_enough_sockets()
    if sys.platform == "win32":
        from asyncio import run
    else:
        from uvloop import run  # about a tenth more blows a second
    run(_serve(host, port, access, tls, announce, data))


async def _serve(
    host: str, port: int, access: Access, tls: ssl.SSLContext | None, announce: Callable[[int], None], data: Path | None
) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))  # Windows has no add_signal_handler
    runner = web.AppRunner(
        make_app(access, data),
        access_log=None,
        auto_decompress=False,
        handler_cancellation=True,  # odds stop when whoever asked has gone
        keepalive_timeout=limits.IDLE_HTTP_SECONDS,
        shutdown_timeout=limits.SHUTDOWN_SECONDS / 2,  # aiohttp waits it twice
    )
    await runner.setup()
    collecting = asyncio.create_task(garbage.collect_on_growth())
    try:
        await web.TCPSite(runner, host, port, ssl_context=tls, backlog=1024).start()
        announce(runner.addresses[0][1])
        await stop.wait()
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)  # a second one stops at once
    finally:
        await runner.cleanup()
        collecting.cancel()


def _allow_enough_sockets() -> None:
    """macOS starts a program with 256 open files, and Linux with 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.MAX_CONNECTIONS
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))
