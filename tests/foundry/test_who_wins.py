"""The GM's "Who wins?" for the encounter on the combat tracker."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.foundry.sheets import AXE, SMG, fighter
from tests.foundry.test_other_hosts import spacer, traveller
from tests.pictures import serious_faults

RENDER_TRACKER = """() => {
  const html = document.body.appendChild(document.createElement("section"));
  html.innerHTML = '<header class="combat-tracker-header"></header>';
  for (const _ of [1, 2]) Hooks.callAll("renderCombatTracker", { viewed: game.combats.contents[0] }, html);
}"""
LISTEN = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (text.includes('"fight.simulate"')) Object.assign(globalThis, { asked: text, aside: this });
  send.call(this, text);
};"""


def dispose(table, actor, disposition):
    table.world.documents[table.tokens_of(actor)[0]]["disposition"] = disposition


async def simulated(gm):
    """Opens the window, and returns the fighters that were put to the rules, in the order of turns."""
    await gm.run(RENDER_TRACKER)
    await gm.page.get_by_role("button", name="Who wins?").dispatch_event("click")
    await expect(gm.window.locator(".kd-verdict")).to_be_visible(timeout=20_000)
    fight = json.loads(await gm.page.evaluate("asked"))["params"]["fight"]
    return [fight["fighters"][who] for who in fight["order"]]


async def test_the_encounter_is_played_out_as_it_stands_for_the_gm_alone(table):
    gun = SMG | {"range": "160/1700", "rangeText": "160/1700"}
    hero = fighter(table, "<b>Hero</b>", "ann", hp=14, ranged=[gun])
    orc, bystander = (fighter(table, name, melee=[AXE], ranged=[]) for name in ("Orc", "Barkeep"))
    dispose(table, hero, 1)
    dispose(table, bystander, 0)
    gm, ann = await table.join("gm", before=LISTEN), await table.join("ann")
    await table.fight(gm, hero, orc, bystander)
    await gm.set_hp(hero, 11)
    await gm.toggle(orc, "prone", True)
    await gm.next_turn()
    await ann.run(RENDER_TRACKER)
    await expect(ann.page.get_by_role("button", name="Who wins?")).to_have_count(0)

    before = json.dumps(table.world.documents)
    foe, ours = await simulated(gm)
    assert (foe["name"], foe["side"], foe["combatant"]["conditions"]) == ("Orc", "Hostile", ["prone"])
    assert (ours["side"], ours["combatant"]["hp"]) == ("Friendly", 11)
    smg = ours["combatant"]["weapons"][-1]
    assert [smg[each] for each in ("skill", "range", "rof", "shots")] == [14, "160/1700", "10", "30(3)"]
    await expect(gm.window.locator(".kd-warnings p")).to_have_text(
        ["Barkeep is left out. The token is neither friendly nor hostile."]
    )
    await expect(gm.window.locator(".kd-verdict")).to_contain_text(re.compile("(with|for) Friendly"), timeout=20_000)
    await expect(gm.window.get_by_role("rowheader", name="<b>Hero</b>")).to_be_visible()
    assert await serious_faults(gm.page, ".kd-ahead") == []
    assert json.dumps(table.world.documents) == before

    await gm.do("(token) => token.update({ disposition: -1 })", table.tokens_of(hero)[0])
    await gm.click("Read the encounter again", gm.window)
    await expect(gm.window).to_contain_text("It takes a friendly token and a hostile one")
    assert await gm.page.evaluate("aside.readyState >= WebSocket.CLOSING")


def item(kind, name, **system):
    return {"_id": name, "type": kind, "name": name, "system": system}


TWODSIX = [
    item("skills", "Gun Combat", value=2),
    item("weapon", "Rifle", damage="3d6 + 1", skill="Gun Combat", skillModifier=1, equipped="equipped", range="50"),
    item("weapon", "Laser", damage="4d6", damageType="laser", armorPiercing="2", equipped="equipped"),
    item("weapon", "Unarmed", damage="max(@characteristics.strength.mod, 1)", equipped="equipped", range="Melee"),
    item("weapon", "Spare", damage="2d6", equipped="backpack"),
    item("weapon", "Club", damage="By grenade", equipped="equipped"),
]
TWODSIX_READ = {
    "weapons": [
        {"name": "Rifle", "damage": "3d6+1", "skill": 3},
        {"name": "Laser", "damage": "4d6 AP 2 laser", "skill": -3},
        {"name": "Unarmed", "damage": "2", "skill": -3, "melee": True},
    ],
    "armor": {"rigid": 3, "laser": 5},
}
IN_HAND = {"equipped": {"value": True}, "stats": {"attribute": "STR", "skill": "Axes"}, "subtype": "Melee"}
OPEN_D6 = [
    item("skill", "Axes", score=4),
    item("weapon", "Axe", **IN_HAND, damage={"score": 13, "type": "p"}, difficulty="OD6S.DIFFICULTY_VERY_EASY"),
    item("weapon", "Club", **IN_HAND, damage={"score": 0}),
]
OPEN_D6_READ = {"weapons": [{"name": "Axe", "skill": "4D+1", "damage": "4D+1", "type": "physical", "difficulty": 5}]}


def in_ablat(table):
    actor = traveller(table, 12, armor=3, secondaryArmor={"value": 5, "protectionTypes": ["laser", "fire"]})
    table.world.documents[actor]["system"]["characteristics"]["strength"]["mod"] = 2
    return actor


@pytest.mark.parametrize(
    ("world", "make", "items", "read", "note"),
    [
        (("twodsix", "7.5.2", 14), in_ablat, TWODSIX, TWODSIX_READ, "extra armor counts here only against lasers"),
        (("nonex-ist-od6s", "3.0.0", 14), spacer, OPEN_D6, OPEN_D6_READ, "Parries, ranges, scale"),
    ],
    ids=["twodsix", "od6s"],
)
async def test_other_systems_give_their_arms_and_say_what_is_missing(open_table, world, make, items, read, note):
    async with open_table(*world) as table:
        armed, unarmed = make(table), make(table)
        table.world.documents[armed]["items"] = items
        dispose(table, armed, 1)
        gm = await table.join("gm", before=LISTEN)
        await table.fight(gm, armed, unarmed)
        sheet = (await simulated(gm))[0]["combatant"]
        assert {name: sheet[name] for name in read} == read
        options = json.loads(await gm.page.evaluate("asked"))["params"]["fight"]["options"]
        assert options.get("allocation") == ("in_order" if world[0] == "twodsix" else None)
        for words in ("Club is left out", note, "never attacks"):
            await expect(gm.window).to_contain_text(words)
