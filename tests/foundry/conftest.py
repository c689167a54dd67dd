from contextlib import asynccontextmanager

import pytest
from aiohttp.test_utils import TestServer

from tests.foundry.table import Table
from tests.foundry.world import World
from tests.support import Service

GAME_AIDS = {"aid0.18-v13": ("gurps", "0.18.22", 13), "aid1.0-v14": ("gurps", "1.0.0", 14)}


@pytest.fixture
def open_table(browser, service):
    """Any error on any client, and any request that the world refuses, fails the test."""

    @asynccontextmanager
    async def opened(*config, service=service):
        world = World(*config)
        async with TestServer(world.app) as server:
            table = Table(browser, world, str(server.make_url("")), service)
            try:
                yield table
            finally:
                for tab in list(table.tabs):
                    await tab.leave()
        assert (table.errors, world.denied) == ([], [])

    return opened


@pytest.fixture(params=GAME_AIDS)
async def table(request, open_table):
    async with open_table(*GAME_AIDS[request.param]) as opened:
        yield opened


@pytest.fixture(params=GAME_AIDS)
async def shaky_table(request, open_table):
    """With a service of its own, for the test to kill."""
    with Service() as service:
        async with open_table(*GAME_AIDS[request.param], service=service) as opened:
            yield opened
