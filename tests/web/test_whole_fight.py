"""The sample fight, from the first visit to its end, by taps alone. It also takes the manual's pictures."""

import pytest
from playwright.async_api import expect

from tests.pictures import picture
from tests.web.driver import LAPTOP, PHONE

SAME_DICE = """let drawn = 7;
const random = crypto.getRandomValues.bind(crypto); // which axe uses too
crypto.getRandomValues = (list) => (list instanceof Uint32Array ? list.map(() => ++drawn) : random(list));"""


def sides_up(view):
    fighters = view["fight"]["fighters"].values()
    return {each["side"] for each in fighters if not {"unconscious", "dead"} & set(each["combatant"]["conditions"])}


async def take_turn(table, at_defense):
    """Attacks if it can, and takes the last answer at 0 HP, which is to fight on, and otherwise the first."""

    async def tap_and_answer(button):
        before = (await table.view())["revision"]
        await table.tap(button)
        asked = None
        while (view := await table.changed(before, asked))["ask"]:
            asked, purpose = view["ask"]["key"], view["ask"]["purpose"]
            if purpose == "defense_choice":
                await at_defense()
            answers = table.move.locator(".prompt .buttons button")
            await table.tap(answers.last if purpose == "do_nothing" else answers.first)

    attack = table.move.locator(".strike .kd-primary:not(.refused)").first
    if await attack.is_visible():
        await tap_and_answer(attack)
    await tap_and_answer(table.bar.get_by_role("button", name="Next turn"))


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])
async def test_the_sample_fight(open_page, screen):
    table = await open_page(screen=screen, before=SAME_DICE)
    defenses = []

    async def at_defense():
        defenses.append(True)
        if len(defenses) == 2 and screen is PHONE:
            await table.page.emulate_media(color_scheme="dark")
            await picture(table.page, "page-defense-dark")
            await table.check_access()

    await table.tap("Try a sample fight")
    await expect(table.bar).to_contain_text("Round 1")
    for _ in range(8):
        await take_turn(table, at_defense)
    if screen is LAPTOP:
        await picture(table.page, "page-laptop")
        await table.check_access()
        for panel in (table.roster, table.move, table.log):
            await expect(panel).to_be_in_viewport(ratio=1)
        return
    for panel, name in (("roster", "fighters"), ("log", "log"), ("move", "fight")):
        await table.show(panel)
        await picture(table.page, f"page-{name}")
        await table.check_access()

    while len(sides_up(view := await table.view())) > 1:
        assert view["fight"]["round"] < 20
        await take_turn(table, at_defense)
    await table.tap("End the fight")
    await table.tap("End it")
    await expect(table.bar).to_contain_text("Not in a fight")
    assert len(defenses) > 5
