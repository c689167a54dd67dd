"""What the released table page stored and exported opens in today's. Never edit the samples."""

import json
from pathlib import Path

from playwright.async_api import expect

import knockdown
from tests.web.driver import say

HERE = Path(__file__).parent
WAITING = HERE / "format-1/fight.json"  # saved while it asked for a roll


def stored(**items):
    """A script that puts them where the released page kept them."""
    keys = {f"knockdown.table.{name.replace('_', '.')}": text for name, text in items.items()}
    return f"if (!localStorage.length) Object.assign(localStorage, {json.dumps(keys)})"


async def test_each_games_stored_fight_opens_with_its_settings_and_the_old_copy_stays(open_page):
    texts = {game: (HERE / f"page-fights/{game}.json").read_text("utf-8") for game in ("traveller", "d6", "gurps")}
    texts["gurps"] = json.dumps({**json.loads(texts["gurps"]), "options": {"bleeding": True}})
    old = {f"fight_{game}": text for game, text in texts.items()}
    phone = await open_page(before=stored(game="traveller", ownDice="true", **old))
    await expect(phone.page.get_by_label("Game")).to_have_value("traveller")
    assert await phone.desk("(desk) => desk.dice.all") == "real"
    for game, text in texts.items():
        await phone.page.get_by_label("Game").select_option(game)
        await expect(phone.page.locator("body")).to_have_attribute("data-game", game)
        view, expected = await phone.view(), knockdown.SavedFight.load(text)
        assert (view["fight"], view["entries"]) == (expected.view().fight, len(json.loads(text)["moves"]))
    assert view["fight"]["options"] == {"bleeding": True}
    await phone.tap("Undo")
    await expect(phone.latest).to_contain_text("Undone")
    await phone.reload()
    assert (await phone.view())["entries"] == view["entries"] - 1
    assert await phone.page.evaluate("localStorage['knockdown.table.fight.gurps']") == texts["gurps"]


async def test_a_fight_that_was_saved_at_a_roll_asks_for_it_and_carries_on(phone):
    await phone.set_dice("real")
    await phone.choose_fight(WAITING)
    await expect(phone.move).to_contain_text("Recover from stun")
    ask = (await phone.view())["ask"]
    assert ask["target"] == 13
    await phone.desk("(desk, given) => desk.answer(given)", {ask["key"]: 9})
    fighters = (await phone.view())["fight"]["fighters"]
    assert list(fighters) == ["Hjalmarr", "Orc"]
    assert (fighters["Hjalmarr"]["combatant"]["hp"], fighters["Hjalmarr"]["combatant"]["conditions"]) == (8, ["prone"])


async def test_an_old_burn_lights_no_fire_even_when_it_is_corrected(phone):
    await phone.import_fight(HERE / "page-fights/burn-before-fire.json")
    await phone.correct((await phone.view())["entries"], {"Troll: Damage": 6})
    assert [(await phone.sheet("Troll"))[field] for field in ("hp", "conditions")] == [24, []]
    await phone.play(say("hit troll 3 burn"))
    assert "on_fire" in (await phone.sheet("Troll"))["conditions"]


async def test_a_stored_fight_longer_than_any_message_opens_whole(open_page):
    old = json.loads((HERE / "page-fights/gurps.json").read_text("utf-8"))
    turns = [move for move in old["moves"] if move.get("turn")][-1:]
    old["moves"] += turns * (1_200_000 // len(json.dumps(turns, separators=(",", ":"))))
    phone = await open_page(before=stored(fight_gurps=json.dumps(old)))
    whole = knockdown.SavedFight.load(json.dumps(old))
    assert (await phone.view())["fight"] == whole.view().fight
    assert json.loads(await phone.desk("(desk) => desk.export()")) == json.loads(whole.dump())
