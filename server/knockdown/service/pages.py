"""What the service hands out besides answers. All of it is read into memory: no request names a file on disk."""

from aiohttp import web

from knockdown.service.module_package import archive, manifest


def add_routes(app: web.Application) -> None:
    app.router.add_get("/module.json", _manifest)
    app.router.add_get("/module.zip", _archive)


async def _manifest(request: web.Request) -> web.Response:
    scheme = "https" if request.secure or request.headers.get("X-Forwarded-Proto") == "https" else "http"
    return web.json_response(manifest(f"{scheme}://{request.host}"))


async def _archive(_: web.Request) -> web.Response:
    return web.Response(body=archive(), content_type="application/zip")
