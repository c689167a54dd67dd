"""The baseline: a bare aiohttp WebSocket that sends back what it gets."""

import asyncio

from aiohttp import web


async def echo(request):
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    async for message in socket:
        await socket.send_str(message.data)
    return socket


async def main():
    app = web.Application()
    app.router.add_get("/ws", echo)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    print(f"Listening on :{runner.addresses[0][1]}. Ctrl-C stops it.", flush=True)
    await asyncio.sleep(900)  # so that it stops by itself, whatever becomes of the benchmark


asyncio.run(main())
