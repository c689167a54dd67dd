"""A plain web host, as unhelpful as they come: a path prefix, no types but JavaScript's, and no secure context."""

import pytest
from aiohttp import web

from knockdown.service.runtime import PACKAGE, files_under

PAGE = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import { BuiltInClient } from "./shared_js/built-in.js";
import { Chooser } from "./shared_js/chooser.js";
const outcome = (call) => call.catch((error) => `${error.constructor.name}: ${error.message}`);
Object.assign(window, { BuiltInClient, Chooser, outcome });
</script>"""
# It speaks as the rules do, starts at once, and does what the method's name says.
SCRIPTED = """
const answer = (id, result) => postMessage(JSON.stringify({ id, result }));
onmessage = ({ data }) => {
  const { id, method, params } = JSON.parse(data);
  if (method === "crash") {
    onmessage = null;
    throw new Error("Scripted");
  }
  while (method === "hang");
  if (method.endsWith(".odds")) setTimeout(() => answer(id, "odds"), params.ms);
  else if (id !== undefined) answer(id, method);
};
"""


class Host:
    def __init__(self, runtime):
        self.files = {"index.html": PAGE.encode(), "scripted.js": SCRIPTED.encode()}
        self.files |= {f"shared_js/{name}": data for name, data in files_under(PACKAGE / "shared_js").items()}
        self.files |= {f"runtime/{name}": data for name, data in files_under(runtime).items()}
        self.headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "no-store"}

    async def serve(self, request):
        name = request.match_info["name"]
        if name not in self.files:
            return web.Response(status=404, headers=self.headers)
        kind = {"js": "text/javascript", "html": "text/html"}.get(name.rpartition(".")[2], "application/octet-stream")
        return web.Response(body=self.files[name], content_type=kind, headers=self.headers)

    def url(self, name, machine="foundry"):
        return f"http://{machine}.lan.test:{self.port}/a/prefix/{name}"


@pytest.fixture
async def host(runtime, aiohttp_server):
    host, app = Host(runtime), web.Application()
    app.router.add_get("/a/prefix/{name:.+}", host.serve)
    host.port = (await aiohttp_server(app)).port
    return host


@pytest.fixture(scope="session")
async def window(browser):
    context = await browser.new_context()
    yield await context.new_page()
    await context.close()


@pytest.fixture
async def page(window, host):
    await window.goto(host.url("index.html"))
    yield window
    await window.goto("about:blank")
