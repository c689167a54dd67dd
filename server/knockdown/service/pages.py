"""What the service hands out besides answers. All of it is read into memory: no request names a file on disk."""

import asyncio
from functools import cache, partial
from pathlib import Path
from typing import Literal

from aiohttp import web

from knockdown.service.module_package import archive, manifest, own_files
from knockdown.service.runtime import HOW_TO_GET, PACKAGE, files_under, fingerprint, runtime_files

# Not the `mimetypes` module: Windows' registry often calls JavaScript plain text, which browsers will not run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".json": "application/json"}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'",
}
_RUNTIME_TYPES = {**_TYPES, ".wasm": "application/wasm", ".zip": "application/zip", ".txt": "text/plain"}
# A Worker has the policy of its own script, and not the page's.
_RUNTIME_HEADERS = {**_HEADERS, "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"}


def add_routes(app: web.Application) -> None:
    app.router.add_get("/module.json", _manifest)
    app.router.add_get("/module.zip", _archive)
    app.router.add_get("/runtime/{name:.+}", _runtime_file)
    app.router.add_get("/", _index)
    # The module's copy of what it shares with the page has released addresses too.
    copied = ("scripts/shared/", "styles/shared", "lang/")
    released = {f"module/{name}": body for name, body in own_files().items() if name.startswith(copied)}
    for name, body in (page_files() | released).items():
        if content_type := _TYPES.get(Path(name).suffix):
            app.router.add_get(f"/{name}", partial(_file, body, content_type))


@cache
def page_files() -> dict[str, bytes]:
    """The table page, and what it shares with the module."""
    return {
        f"{folder}/{name}": body
        for folder in ("web", "shared_js")
        for name, body in files_under(PACKAGE / folder).items()
        if Path(name).suffix in _TYPES
    }


def index_for(rules: Literal["service", "automatic", "built-in"]) -> bytes:
    """The page, told which rules it has."""
    return page_files()["web/index.html"].replace(b'content="service"', f'content="{rules}"'.encode())


async def _index(request: web.Request) -> web.Response:
    return await _file(index_for("automatic" if runtime_files() else "service"), "text/html", request)


async def _file(body: bytes, content_type: str, _: web.Request) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8", headers=_HEADERS)


@cache
def _runtime_tag() -> str:
    return fingerprint(runtime_files())


async def _runtime_file(request: web.Request) -> web.Response:
    """They are megabytes, so a browser that has them is told to keep them."""
    name = request.match_info["name"]
    if name not in runtime_files():
        raise web.HTTPNotFound(text=None if runtime_files() else f"This install has no built-in rules. {HOW_TO_GET}")
    headers = {**_RUNTIME_HEADERS, "ETag": f'"{_runtime_tag()}"'}
    if any(tag.value == _runtime_tag() for tag in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=runtime_files()[name], content_type=_RUNTIME_TYPES[Path(name).suffix], headers=headers)


async def _manifest(request: web.Request) -> web.Response:
    scheme = "https" if request.secure or request.headers.get("X-Forwarded-Proto") == "https" else "http"
    return web.json_response(manifest(f"{scheme}://{request.host}"))


async def _archive(_: web.Request) -> web.Response:
    return web.Response(body=await asyncio.to_thread(archive), content_type="application/zip")
