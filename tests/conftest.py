import fcntl
import os

import pytest
from hypothesis import HealthCheck, settings
from playwright.async_api import async_playwright

from knockdown.engine.budget import Budget
from knockdown.service.app import make_app
from tests.support import Service, rpc
from tools import build_runtime
from tools.install_test_programs import system_browser

# Whether or not `make module` has been run, an install has the built-in rules only where a test gives it them.
os.environ["KNOCKDOWN_RUNTIME"] = os.devnull

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile("seeded")

# A full Chromium starts extra renderers for its address bar in every window, which costs more than the page does.
# The flag replaces Playwright's own list, so the second half repeats what is needed of that.
SWITCHED_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,"
    "SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,"
    "LensOverlay,MediaRouter,PaintHolding,SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning,"
    "AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
# These names lead to loopback, but a browser does not count them as secure.
AS_ON_A_LAN = "--host-resolver-rules=MAP *.lan.test 127.0.0.1"


@pytest.fixture(scope="session")
def service():
    with Service() as running:
        yield running


@pytest.fixture(scope="session")
def runtime(tmp_path_factory):
    """The folder of the built-in rules, not to be written to. The lock spares a second process the same build."""
    with (tmp_path_factory.getbasetemp().parent / "runtime.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return build_runtime.build()


@pytest.fixture(scope="session")
def service_with_runtime(runtime):
    with Service(env={**os.environ, "KNOCKDOWN_RUNTIME": str(runtime)}) as running:
        yield running


@pytest.fixture(scope="session")
async def browser():
    """Never skipped: without a browser, every test that needs one fails."""
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(
            executable_path=system_browser(),
            args=["--disable-gpu", "--disable-quic", f"--disable-features={SWITCHED_OFF}", AS_ON_A_LAN],
        )
        yield launched
        await launched.close()


@pytest.fixture
async def http(aiohttp_client):
    return await aiohttp_client(make_app())


@pytest.fixture
async def over_ws(http):
    """Sends one call over a WebSocket, and returns the whole reply."""
    async with http.ws_connect("/ws") as socket:

        async def send(method, params=None):
            await socket.send_json(rpc(method, params))
            return await socket.receive_json()

        yield send


@pytest.fixture
def budgets(monkeypatch):
    """Those of the odds asked for in the test, to see how many steps each took."""
    made, make = [], Budget.__init__
    monkeypatch.setattr(Budget, "__init__", lambda budget, *args: made.append(budget) or make(budget, *args))
    return made
