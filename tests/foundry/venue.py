"""The web server and the browser windows that every test's table uses in turn.

A new window has to start a process, and fetch and compile the module, which costs more than most tests do. A used one
has its page unloaded and its storage cleared, and keeps only its cache of scripts.
"""

from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import urljoin

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support import ROOT

STANDIN = ROOT / "tests/foundry/standin"


class Venue:
    def __init__(self, browser, installed):
        """`installed` is a folder for a built module. It is served under a route prefix, and to any origin."""
        self.installed = installed
        self.browser, self.world, self._idle = browser, None, []
        app = web.Application()
        app.router.add_get("/game", self._game)
        app.router.add_get("/blank", self._blank)
        app.router.add_get("/socket", self._socket)
        app.router.add_static("/standin", STANDIN)
        app.router.add_static("/modules/knockdown", ROOT / "foundry-module")
        app.router.add_get("/vtt/game", self._game)
        app.router.add_static("/vtt/modules/knockdown", installed)
        app.router.add_static("/assets/1.0", installed)
        app.on_response_prepare.append(self._cached)
        self._server = TestServer(app)

    async def __aenter__(self):
        await self._server.start_server()
        self.url = str(self._server.make_url(""))
        return self

    async def __aexit__(self, *_):
        for page in self._idle:
            await page.context.close()
        await self._server.close()

    async def _game(self, _):
        return web.FileResponse(STANDIN / "game.html")

    async def _blank(self, _):
        return web.Response(text='<link rel="icon" href="data:,">', content_type="text/html")

    async def _socket(self, request):
        return await self.world.serve(request)

    async def _cached(self, request, response):
        if request.path.startswith("/assets/"):
            response.headers["Access-Control-Allow-Origin"] = "*"
        if isinstance(response, web.FileResponse):
            response.headers["Cache-Control"] = "max-age=86400, immutable"

    @asynccontextmanager
    async def window(self, script, **listeners):
        """A page that runs `script` before whatever it loads. No two that are open share any storage."""
        page = self._idle.pop() if self._idle else await self._new_page()
        async with AsyncExitStack() as lent:
            await lent.enter_async_context(await page.add_init_script(script))
            for event, listener in listeners.items():
                page.on(event, listener)
                lent.callback(page.remove_listener, event, listener)
            yield page
        await page.goto(urljoin(page.url, "/blank"))  # at the origin whose storage was used
        await page.evaluate("localStorage.clear(); sessionStorage.clear()")
        await page.mouse.move(0, 0)
        self._idle.append(page)

    async def _new_page(self):
        context = await self.browser.new_context(viewport={"width": 1100, "height": 900})
        context.set_default_timeout(15_000)
        return await context.new_page()
