import pytest

from knockdown.service.access import Access
from knockdown.service.app import make_app
from tests.tables.party import Party


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data" / "tables.sqlite"


@pytest.fixture
def serve(aiohttp_client, data):
    return lambda **access: aiohttp_client(make_app(Access(**access), data))


@pytest.fixture
async def http(serve):
    return await serve()


@pytest.fixture
async def party(http):
    return await Party.at(http)
