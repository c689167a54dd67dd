import os
from contextlib import asynccontextmanager
from zlib import crc32

import pytest

from tests.foundry.table import Table
from tests.foundry.venue import Venue
from tests.foundry.world import World
from tests.support import Service

GAME_AIDS = {"aid0.18-v13": ("gurps", "0.18.22", 13), "aid1.0-v14": ("gurps", "1.0.0", 14)}
# These lean on what differs between the two: the data model, the dialog, the rolls and the list of statuses.
ON_BOTH = ("test_agreement", "test_blows", "test_dialog", "test_statuses", "test_rolls")


def pytest_generate_tests(metafunc):
    """Other tests are shared out between the Game Aids, to save time. KNOCKDOWN_BOTH_AIDS=1 runs them all on both."""
    aids = list(GAME_AIDS)
    if metafunc.definition.path.stem not in ON_BOTH and not os.environ.get("KNOCKDOWN_BOTH_AIDS"):
        aids = [aids[crc32(metafunc.function.__name__.encode()) % len(aids)]]
    for fixture in ("table", "shaky_table"):
        if fixture in metafunc.fixturenames:
            metafunc.parametrize(fixture, aids, indirect=True)


@pytest.fixture(scope="session")
async def venue(browser, tmp_path_factory):
    async with Venue(browser, tmp_path_factory.mktemp("installed")) as opened:
        yield opened


@pytest.fixture
def open_table(venue, service):
    """Any error on any client, and any request that the world refuses, fails the test."""

    @asynccontextmanager
    async def opened(*config, service=service):
        world = venue.world = World(*config)
        table = Table(venue, world, service)
        try:
            yield table
        finally:
            for tab in list(table.tabs):
                await tab.leave()
        assert (table.errors, world.denied) == ([], [])

    return opened


@pytest.fixture
async def table(request, open_table):
    async with open_table(*GAME_AIDS[request.param]) as opened:
        yield opened


@pytest.fixture
async def shaky_table(request, open_table):
    """With a service of its own, for the test to kill."""
    with Service() as service:
        async with open_table(*GAME_AIDS[request.param], service=service) as opened:
            yield opened
