"""`Client` at a shared table. test_kill.py has its retries."""

import asyncio
import signal

import pytest

import knockdown
from knockdown import client as client_module
from knockdown.rpc.limits import MAX_MESSAGE_BYTES
from knockdown.rpc.tables import METHODS
from knockdown.tables.store import Store
from tests.support import Service
from tests.tables.party import ANN, NEXT, ORC, attack, hurt, join

OPENING = (join("ann", ANN), join("orc", ORC, "foes"), {"kind": "start"})


@pytest.fixture
async def client(http):
    async with knockdown.Client(str(http.make_url("/"))) as client:
        yield client


def hp(view, who="orc"):
    return view["fight"]["fighters"][who]["combatant"]["hp"]


def test_it_has_every_method_of_a_table():
    lacking = {name for name in METHODS if not hasattr(knockdown.SharedTable, name.removeprefix("table."))}
    assert lacking == {"table.open", "table.upload", "table.close"}  # `Client.open_table`, and `delete`


async def test_a_gm_and_a_player_use_every_method(client):
    gm = await client.open_table("gurps", {"bleeding": True})
    assert (await gm.play(*OPENING))["fight"]["options"] == {"bleeding": True}
    invited = await gm.invite(name="Sam")
    sam = client.table(invited["key"])
    await gm.offer(["ann"])
    assert (await sam.take("ann"))["yours"] == ["ann"]

    assert (await sam.preview(attack("orc", location="neck")))["forecasts"][0]["score"] == 10
    assert "https://example.com/#seat" in str(await gm.link("https://example.com/#seat"))

    view = await sam.play("attack orc", ask=["attack", "damage"])
    assert view["ask"]["purpose"] == "attack"
    assert (await gm.cancel())["asking"] is None
    with pytest.raises(ValueError, match="asks nothing"):
        await gm.answer(await gm.view(), 10)
    view = await sam.answer(await sam.play(attack("orc"), ask=["attack"]), 16)
    assert (view["ask"], view["log"][-1]["rolls"][0]["total"]) == (None, 16)
    with pytest.raises(knockdown.KnockdownError, match="moved on"):
        await sam.play(NEXT, revision=view["revision"] - 1)

    assert hp(await gm.remove(4)) == 713
    assert hp(await gm.play(hurt("orc", 3), id="once")) == hp(await gm.play(hurt("orc", 3), id="once")) == 710
    assert [hp(await gm.undo()), hp(await gm.redo())] == [713, 710]
    assert hp(await gm.amend(5, "hit orc 1d cr at torso", given={"5.orc.damage": 6})) == 707
    assert "Rolled again" in (await gm.reroll("5.orc.damage"))["line"]
    assert hp(await gm.correct("ann", {"hp_max": 14}), "ann") == 14
    assert [entry["number"] for entry in (await gm.view(before=3))["log"]] == [1, 2]

    sams, gms = sam.watch(), gm.watch()
    assert [(await anext(each))["role"] for each in (sams, gms)] == ["player", "gm"]
    await gm.withdraw(invited["invite"])
    assert [view async for view in sams] == []
    await gm.delete()
    assert [view["keys"] async for view in gms][-1] == []
    with pytest.raises(knockdown.KnockdownError, match="opens no table"):
        await anext(gm.watch())


async def test_a_saved_fight_longer_than_a_message_goes_up_and_comes_back(client):
    saved = knockdown.SavedFight("gurps")
    notes = [{"name": f"Quirk {number}", "notes": "é" * 10_000} for number in range(30)]
    saved.play(*OPENING, join("bore", {**ANN, "traits": notes}), hurt("orc"))
    assert len(saved.dump()) > MAX_MESSAGE_BYTES
    table = await client.open_table(saved.dump())
    assert knockdown.SavedFight.load(await table.export()).dump() == saved.dump()
    with pytest.raises(knockdown.KnockdownError, match="not a saved fight"):
        await client.open_table(b"{}")


async def test_a_watcher_needs_no_token_and_catches_up_after_a_stall_or_a_restart(data, monkeypatch):
    monkeypatch.setattr(client_module, "_PING_SECONDS", 1)
    with Service("--data", data, "--token", "sesame") as service:
        async with (
            knockdown.Client(service.url, "sesame") as owner,
            knockdown.Client(service.url) as guest,
            asyncio.timeout(60),
        ):
            gm = await owner.open_table("gurps")
            await gm.play(*OPENING)
            key = (await gm.invite(["ann"]))["key"]
            views, impatient = guest.table(key).watch(), guest.table(key, patience=0).watch()
            assert hp(await anext(views), "ann") == hp(await anext(impatient), "ann") == 12

            service.process.send_signal(signal.SIGSTOP)
            with pytest.raises(ConnectionError):  # only a ping can tell, since the socket stays open
                await anext(impatient)
            service.kill()
            service.start()
            for _ in range(2):
                await gm.play(hurt("ann"))
            assert hp(await anext(views), "ann") == 10
            await gm.play(hurt("ann"))
            assert hp(await anext(views), "ann") == 9

            service.kill()
            with Store(data) as store:
                store.delete(gm.table)
            rest, _ = await asyncio.gather(anext(views, "over"), asyncio.to_thread(service.start))
            assert rest == "over"
