"""Links that a phone can open, and stopping without losing a move."""

import pytest

from knockdown.service import lan
from tests.tables.party import NEXT, Key, refusal

LAN = ["192.168.1.7", "10.0.0.2"]


@pytest.mark.parametrize(
    ("listening_on", "page", "pages", "reachable"),
    [
        ("127.0.0.1", "http://localhost:3420/", ["http://localhost:3420/"], False),
        ("0.0.0.0", "http://localhost:3420/", ["http://192.168.1.7:3420/", "http://10.0.0.2:3420/"], True),
        ("0.0.0.0", "http://0.0.0.0/", ["http://192.168.1.7/", "http://10.0.0.2/"], True),
        ("0.0.0.0", "http://10.0.0.2:3420/", ["http://10.0.0.2:3420/"], True),
        ("fd00::7", "https://[::1]:3420/", ["https://[fd00::7]:3420/"], True),
        ("127.0.0.1", "https://example.com/tables/", ["https://example.com/tables/"], True),
    ],
)
async def test_a_link_names_the_machine_as_a_phone_knows_it(serve, monkeypatch, listening_on, page, pages, reachable):
    monkeypatch.setattr(lan, "addresses", lambda: LAN)
    gm = await Key.open(await serve(host=listening_on))
    result = await gm("link", url=f"{page}#key=K")
    assert [link["url"] for link in result["links"]] == [f"{each}#key=K" for each in pages]
    assert result["reachable"] is reachable


async def test_a_link_needs_the_gm_and_a_whole_address(party):
    assert (await refusal(party.ann("link", url="http://localhost/"))).word == "forbidden"
    for url in ("", "localhost", "http://[", "http://localhost:port/"):
        assert "whole address" in str(await refusal(party.gm("link", url=url)))


async def test_a_table_is_not_closed_over_a_move_that_the_gm_has_not_seen(party):
    seen = (await party.gm("view"))["revision"]
    await party.ann.play(NEXT)
    assert (await refusal(party.gm("close", revision=seen))).word == "stale"
    assert (await party.gm("close", revision=seen + 1))["table"] == party.gm.table
