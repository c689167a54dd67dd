"""A fight kept in the browser: no move is lost, and none is played twice."""

import asyncio
import json
import signal

import pytest
from playwright.async_api import expect

from tests.support import Service
from tests.web.driver import ANN, NEXT, ORC, START, say

ANSWER = "(desk, given) => desk.answer(given).catch((error) => error.data.plain)"
TRY = "(desk, commands) => desk.play(commands).catch((error) => error.message)"


class Link:
    """Between a page and the service. It can go silent, or lose only the replies."""

    def __init__(self):
        self.requests = self.replies = True

    async def attach(self, page):
        def connect(socket):
            server = socket.connect_to_server()
            socket.on_message(lambda text: self.requests and server.send(text))
            server.on_message(lambda text: self.replies and socket.send(text))

        await page.route_web_socket("**/ws", connect)


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="Windows cannot suspend a process")
async def test_moves_made_in_two_tabs_while_the_service_is_stopped_are_all_played_once(open_page):
    with Service() as service:
        one = await open_page(service)
        await one.play(ANN, ORC, START)
        two = await open_page(service, beside=one)
        service.process.send_signal(signal.SIGSTOP)
        assert await asyncio.gather(one.play(say("hit orc 1 cr")), two.play(say("hit ann 2 cr"))) == ["waiting"] * 2
        for tab in (one, two):
            await expect(tab.page.locator("#waiting")).to_contain_text("hit orc 1 cr")
            await expect(tab.page.locator("#waiting")).to_contain_text("hit ann 2 cr")
            await tab.tap("Next turn")  # both saw Ann's turn, so it ends once
        await expect(one.notices).to_contain_text("not answering")
        service.process.send_signal(signal.SIGCONT)
        for tab in (one, two):
            await expect(tab.latest).to_contain_text("Orc's turn")
            assert [(await tab.sheet(who))["hp"] for who in ("ann", "orc")] == [10, 13]
            assert (await tab.view())["entries"] == 6
        await expect(one.notices).to_be_empty()

        service.kill()
        assert await one.play(say("hit orc 3 cr")) == "waiting"
        service.start()
        assert (await two.sheet("orc"))["hp"] == 10


async def test_on_a_silent_link_moves_outlast_reloads_and_a_late_refusal_says_what_was_typed(open_page):
    link = Link()
    phone = await open_page(prepare=link.attach)
    await phone.play(ANN, ORC, START)
    link.replies = False  # the service plays it, but the page never hears
    await phone.play(say("hit orc 4 cr"))
    await phone.reload()
    await expect(phone.page.locator("#waiting")).to_have_text("Saved, waiting: hit orc 4 cr")
    await expect(phone.bar).to_contain_text("Round 1 · Ann")
    late = {"kind": "act", "maneuver": "do_nothing"}
    await phone.desk(
        "async (desk, moves) => { await Promise.all(moves.map((move) => desk.play([move], { label: move.text }))); }",
        [say("hit ogre 9 cut"), NEXT, late, say("hit ann 1 cr")],
    )
    await phone.tap("Undo")
    await expect(phone.latest).to_have_text("Taken back: hit ann 1 cr")
    await phone.check_access()

    link.replies = True
    await phone.reload()
    view = await phone.view()
    assert (view["entries"], view["fight"]["acting"], (await phone.sheet("orc"))["hp"]) == (5, "orc", 10)
    await expect(phone.notices).to_contain_text("Not played: “hit ogre 9 cut”.")
    await expect(phone.notices).to_contain_text("The turn that it was meant for had passed.")


async def test_a_move_that_is_refused_late_is_put_back_in_its_form(open_page):
    link = Link()
    phone = await open_page(prepare=link.attach)
    await phone.play(ANN, ORC, START)
    await phone.show("move")
    await phone.move.get_by_text("Damage, healing and hazards").click()
    await phone.tap("Orc", phone.move.locator(".events"))
    damage, line = phone.move.get_by_role("textbox", name="Damage"), phone.move.get_by_label("Type a move")
    link.requests = False
    for field, text in ((damage, "2d kut"), (line, "hit ogre 3")):
        await field.fill(text)
        await field.press("Enter")
        await expect(field).to_have_value("")
    link.requests = True
    await phone.reload()
    await expect(damage).to_have_value("2d kut")
    await expect(line).to_have_value("hit ogre 3")


async def test_tabs_that_race_lose_no_move_and_no_house_rule(open_page):
    one = await open_page()
    await one.play({**ORC, "combatant": {**ORC["combatant"], "hp_max": 900}})
    two = await open_page(beside=one)
    rush = """async (desk, [first, options]) => {
      await desk.play([], { options });
      for (let n = first; n < 21; n += 2) await desk.play([{ kind: "say", text: `hit orc ${n} cr` }]);
    }"""
    await asyncio.gather(one.desk(rush, [1, {"bleeding": True}]), two.desk(rush, [2, {"catch_fire": False}]))
    for tab in (one, two):
        await expect(tab.log.locator(".entry")).to_have_count(21)
        assert (await tab.sheet("orc"))["hp"] == 900 - sum(range(21))
        assert (await tab.view())["fight"]["options"] == {"bleeding": True, "catch_fire": False}


async def test_an_open_ask_outlasts_a_reload_and_a_bad_answer(phone):
    await phone.play(ANN, ORC, START)
    await phone.set_dice("real", "orc")
    assert await phone.play(say("hit ann 8 cr")) == "done"
    assert await phone.play(say("hit orc 8 cr")) == "asked"
    await phone.reload()
    key = (await phone.view())["ask"]["key"]
    assert "still open" in await phone.desk(TRY, [NEXT])
    assert "3 to 18" in await phone.desk(ANSWER, {key: 25})
    assert await phone.desk(ANSWER, {key: None}) == "done"
    assert (await phone.sheet("orc"))["hp"] == 6


async def test_choices_are_asked_when_dice_are_thrown_unless_the_fighter_is_left_to_the_page(phone):
    await phone.play(ANN, ORC, START, say("hit ann 12 cr"), say("ann is not stunned"))
    await phone.play(say("ann is not unconscious"), NEXT)
    await phone.desk("(desk) => desk.cancel()")
    await phone.play({"kind": "edit", "who": "ann", "remove": ["stunned", "unconscious"]})
    while (view := await phone.view())["ask"] is None:
        await phone.play(NEXT)
    assert (view["ask"]["purpose"], view["ask"]["who"]) == ("do_nothing", "ann")
    await phone.tap("Undo")
    await expect(phone.latest).to_contain_text("Taken back")
    await phone.tap("Menu")
    await phone.dialog.get_by_label("Roll and choose for me").check()
    await phone.tap("Close")
    assert await phone.play(NEXT) == "done"


FULL = """const put = IDBObjectStore.prototype.put;
IDBObjectStore.prototype.put = function (...all) {
  if (window.isFull) throw new DOMException("", "QuotaExceededError");
  return put.apply(this, all);
};"""
BLOCKED = """for (const name of ["indexedDB", "localStorage"])
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });"""


async def test_full_or_blocked_storage_is_told_and_the_fight_goes_on(open_page):
    phone = await open_page(before=FULL)
    await phone.play(ANN, ORC)
    await phone.page.evaluate("window.isFull = true")
    assert await phone.play(say("hit orc 2 cr")) == "done"
    await expect(phone.notices).to_contain_text("storage is full")
    async with phone.page.expect_download() as download:
        await phone.tap("Export")
    assert len(json.loads((await (await download.value).path()).read_text())["entries"]) == 3
    await phone.page.evaluate("window.isFull = false")
    await phone.play(say("hit orc 3 cr"))
    await expect(phone.notices).to_be_empty()
    await phone.reload()
    assert (await phone.sheet("orc"))["hp"] == 9

    phone = await open_page(before=BLOCKED)
    await phone.play(ORC, say("hit orc 2 cr"))
    await expect(phone.notices).to_contain_text("not letting the page store")
    assert (await phone.sheet("orc"))["hp"] == 12
