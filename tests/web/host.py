"""A plain static host, which can be switched off."""

from pathlib import PurePosixPath

from aiohttp import web

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".png": "image/png"}


class Host:
    """`sites` is from a path, such as `/a/`, to its files. It keeps its port across a restart."""

    def __init__(self, sites):
        self.sites, self.port, self.asked, self.missing = sites, 0, [], []

    async def _answer(self, request):
        path = request.path + ("index.html" if request.path.endswith("/") else "")
        self.asked.append(path)
        for top, files in self.sites.items():
            if path.startswith(top) and (body := files.get(path.removeprefix(top))):
                kind = _TYPES.get(PurePosixPath(path).suffix, "application/octet-stream")
                return web.Response(body=body, content_type=kind, headers={"Cache-Control": "no-store"})
        self.missing.append(path)
        return web.Response(status=404)

    async def start(self):
        self._runner = web.ServerRunner(web.Server(self._answer), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        self.port = self._runner.addresses[0][1]
        self.origin = f"http://127.0.0.1:{self.port}"

    async def stop(self):
        if self._runner.server:
            await self._runner.cleanup()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
