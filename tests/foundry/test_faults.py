"""No blow is lost or counted twice."""

import asyncio
import json
import signal

import pytest
from playwright.async_api import expect

from tests.foundry.chaos import ServiceOutage, is_write, play_and_check


async def test_two_gms_make_one_roll_and_one_card_and_the_second_carries_on(table):
    orc, troll = table.actor("Orc"), table.actor("Troll", ht=2)
    gm, other = await table.join("gm"), await table.join("gm2")
    await other.toggle(troll, "stun", True)
    await table.fight(other, orc, troll)
    await other.hit(orc, 6)
    await other.next_turn()
    assert (await gm.rolls())[0] == "knockdown"
    before = len(await gm.results())
    await gm.leave()
    await other.next_turn()
    await other.hit(orc, 1)
    assert [len(result["rolls"]) for result in (await other.results())[before:]] == [1, 0]


async def test_one_gm_with_two_tabs_makes_one_card_and_either_tab_may_close(table):
    orc = table.actor("Orc", hp=30)
    first, second = await table.join("gm"), await table.join("gm")
    await first.hit(orc, 16)
    assert (await first.rolls(), await second.cards.count()) == (["knockdown"], 1)
    await first.leave()
    await second.hit(orc, 1)
    assert await second.cards.count() == 2


@pytest.mark.parametrize(
    "late",
    [('"ledger"', 1), ('"ledger"', 2), ('"ledger"', 3), ("ActiveEffect", 1), ("ChatMessage", 1), ("ChatMessage", 2)],
)
async def test_a_write_from_the_old_lead_changes_nothing_however_late_it_lands(table, late):
    """The old tab stalls with one write on its way. The new one settles that blow, an undo and two more blows."""
    orc = table.actor("Orc", hp=20, ht=2)
    old = await table.join("gm")
    send = "(orc, injury) => game.modules.get('knockdown').api.send(orc, { kind: 'blow', injury })"
    table.world.hold = is_write(*late)
    await old.run(send, orc, 11)
    if late in (('"ledger"', 3), ("ChatMessage", 2)):
        await table.settle()
        await old.cards.get_by_role("button", name="Amend").click()
        await old.window.get_by_label("Injury", exact=True).fill("12")
        await old.window.get_by_role("button", name="Amend").click()
    await asyncio.wait_for(table.world.was_held.wait(), 10)
    table.tabs.remove(old)
    new = await table.join("gm")
    await table.settle()
    await new.click("Undo")
    await new.do(send, orc, 1)
    await new.hit(orc, 2)

    table.world.released.set()
    table.tabs.append(old)
    await table.settle()
    assert (await new.hp(orc), await new.statuses(orc)) == (17, "shock1")
    assert [result["wounds"][0]["injury"] for result in await new.results()] == [1, 2]
    await new.click("Undo")
    assert await new.hp(orc) == 19
    table.forgive_late_writes()


async def test_the_service_is_killed_between_request_and_answer(shaky_table):
    table, orc = shaky_table, shaky_table.actor("Orc")
    gm = await table.join("gm")
    await gm.run("""() => {
      const send = WebSocket.prototype.send;
      WebSocket.prototype.send = function (text) {
        globalThis.asked ||= text.includes("gurps.resolve");
        send.call(this, text);
      };
    }""")
    table.service.process.send_signal(signal.SIGSTOP)
    await gm.hit(orc, 6, settle=False)
    await gm.page.wait_for_function("globalThis.asked")
    table.service.kill()
    table.service.start()
    await table.settle()
    assert (await gm.rolls(), await gm.hp(orc)) == (["knockdown"], 4)


async def test_ten_blows_while_the_service_is_down_are_each_resolved_once(shaky_table):
    table, orc, troll = shaky_table, shaky_table.actor("Orc", ht=30), shaky_table.actor("Troll", hp=30)
    gm = await table.join("gm")
    table.service.kill()
    await gm.connected(False)
    for actor, damage in [(orc, 8)] * 3 + [(troll, 1)] * 7:
        await gm.hit(actor, damage, settle=False)
    assert (await gm.hp(orc), await gm.hp(troll), await gm.cards.count()) == (-14, 23, 0)
    table.service.start()
    await table.settle()
    assert (await gm.cards.count(), (await gm.rolls()).count("death"), await gm.hp(orc)) == (10, 1, -14)


@pytest.mark.parametrize("cut_at", ['"ledger"', "ActiveEffect", "ChatMessage", "deletion"])
async def test_a_reload_in_mid_write_is_finished_not_repeated(table, cut_at):
    orc = table.actor("Orc", ht=2)
    gm = await table.join("gm")
    marks = ('"-=', "ForcedDeletion") if cut_at == "deletion" else (cut_at,)
    table.world.cut = lambda request: any(mark in json.dumps(request) for mark in marks)
    await gm.run(
        "(orc) => game.modules.get('knockdown').api.send(orc, { kind: 'blow', injury: 8, location: 'skull' })", orc
    )
    await asyncio.wait_for(table.world.was_cut.wait(), 10)
    await gm.reload()
    await table.settle()
    assert (await gm.hp(orc), await gm.statuses(orc), await gm.rolls()) == (
        2,
        "prone reeling shock4 unconscious",
        ["knockdown"],
    )
    assert (await gm.ledger(orc))["queue"] == []


async def test_what_happens_with_no_gm_connected_is_resolved_when_one_comes(table):
    hero, orc = table.actor("Hero", "ann"), table.actor("Orc")
    gm, ann = await table.join("gm"), await table.join("ann")
    await table.fight(gm, hero, orc)
    await gm.hit(orc, 5, 5)
    await gm.leave()
    await ann.set_hp(hero, 4, settle=False)
    await ann.next_turn(settle=False)
    gm = await table.join("gm")
    await table.settle()
    await ann.type_dice(11)
    assert sorted(await gm.rolls()) == ["consciousness", "knockdown"]  # stunned in her own turn, so no roll to recover


async def test_a_refused_entry_is_set_aside_and_blocks_nothing(table):
    orc = table.actor("Orc")
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.do(
        "(orc) => game.modules.get('knockdown').api.send(orc, { kind: 'blow', injury: 2, location: 'elbo' })", orc
    )
    await gm.hit(orc, 1)
    await expect(gm.cards.first).to_contain_text("unknown location 'elbo'")
    assert (await gm.statuses(orc), await ann.cards.count()) == ("shock1", 1)
    await gm.click("Amend", gm.cards.first)
    await gm.window.get_by_label("Location").select_option("left_arm")
    await gm.click("Amend", gm.window)
    assert (await gm.statuses(orc), await gm.hp(orc)) == ("shock3", 7)


@pytest.mark.parametrize(("choice", "cards", "statuses"), [("Resolve", 2, "shock3"), ("Discard", 1, "")])
async def test_the_gm_chooses_for_events_that_have_waited_long(table, choice, cards, statuses):
    hero = table.actor("Hero", "ann")
    ann = await table.join("ann", before="const now = Date.now; Date.now = () => now() - 7 * 86400e3")
    await ann.set_hp(hero, 9, settle=False)
    await ann.set_hp(hero, 7, settle=False)
    await ann.leave()
    gm = await table.join("gm")
    await expect(gm.cards).to_contain_text("2 in all, the oldest from 7 d ago")
    await gm.click(choice)
    assert (await gm.cards.count(), await gm.statuses(hero), await gm.hp(hero)) == (cards, statuses, 7)
    assert (await gm.ledger(hero))["queue"] == []


async def test_500_events_with_faults_end_as_they_would_sent_straight_to_the_service(shaky_table):
    await play_and_check(shaky_table, ServiceOutage(shaky_table.service), shaky_table.service, length=500)
