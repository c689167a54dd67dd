"""Fights in and out of files, and storage that cannot be read."""

import json

from playwright.async_api import expect

import knockdown
from tests.support import ROOT
from tests.web.driver import ANN, ORC, START, join, say


def saved(game, *commands):
    fight = knockdown.SavedFight(game)
    fight.play(*commands, seed="files")
    return json.loads(fight.dump())


GOOD = saved("gurps", join("zoë", hp_max=10, ht=10), ORC, START, say("hit orc 3 cr"))


def with_entry(index, **fields):
    entries = [{**entry, **fields} if at == index else entry for at, entry in enumerate(GOOD["entries"])]
    return json.dumps({**GOOD, "entries": entries})


DAMAGED = {
    "cut short": json.dumps(GOOD)[:-40],
    "not a saved fight": "",
    "For a character": json.dumps(ANN["combatant"]),
    "newer Knockdown": json.dumps({**GOOD, "format": 99}),
    "is damaged": with_entry(0, change={"combatants": {"zoë": {"hp_max": "many"}}}),
    "damaged.": json.dumps({"knockdown": "fight", "format": 1, "game": "gurps", "options": {}, "moves": [{}]}),
    "fight is damaged": (ROOT / "tests/compatibility/format-1/fight.json").read_text().replace('"done"', '"Done"'),
    "only the end": json.dumps({**GOOD, "earlier": {"entries": 3, "fight": {}}}),
}


async def test_a_fight_goes_out_and_comes_back_and_a_bad_file_changes_nothing(phone, tmp_path):
    await phone.play(ANN, say("hit ann 2 cr"))
    await phone.tap("Menu")
    async with phone.page.expect_download() as download:
        await phone.tap("Export the fight")
    await (await download.value).save_as(exported := tmp_path / "ours.json")

    for cause, text in DAMAGED.items():
        (tmp_path / "bad.json").write_text(text)
        await phone.choose_fight(tmp_path / "bad.json")
        await expect(phone.notices).to_contain_text("bad.json was not imported.")
        await expect(phone.notices).to_contain_text(cause)
    assert (await phone.view())["entries"] == 2

    for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252"):
        (tmp_path / f"{encoding}.json").write_text(json.dumps(GOOD, ensure_ascii=False, indent=1), encoding)
        await phone.import_fight(tmp_path / f"{encoding}.json", replacing=True)
        assert (await phone.view())["fight"]["fighters"]["zoë"]["name"] == "Zoë"

    await phone.page.get_by_label("Game").select_option("d6")
    await expect(phone.page.locator("body")).to_have_attribute("data-game", "d6")
    await phone.choose_fight(exported)
    await phone.tap("Cancel")
    await phone.reload()
    await expect(phone.page.get_by_label("Game")).to_have_value("d6")
    await phone.import_fight(exported, replacing=True)
    await expect(phone.page.get_by_label("Game")).to_have_value("gurps")
    assert (await phone.sheet("ann"))["hp"] == 10


async def test_odd_entries_that_the_rules_let_through_are_still_drawn(phone):
    odd = [{"kind": "apply", "events": 5}, {"kind": "act", "attacks": [None]}, {"kind": ["x"]}, {}]
    text = with_entry(3, commands=odd, wounds=[{"who": {"a": 1}}, {}, {"who": "constructor"}])
    await phone.page.evaluate(
        """(text) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], "odd.json"));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }""",
        text,
    )
    await expect(phone.latest).to_have_text("Imported odd.json.")
    await phone.open_entry(4)
    await phone.tap("Correct", phone.entry(4))
    await expect(phone.dialog).to_contain_text("Orc takes 3 injury")


STORE = """(change) => new Promise((done) => {
  indexedDB.open("knockdown").onsuccess = ({ target }) => {
    const transaction = target.result.transaction("page", "readwrite");
    const shelf = transaction.objectStore("page");
    shelf.get("fight.gurps").onsuccess = ({ target }) => shelf.put({ ...target.result, ...change }, "fight.gurps");
    transaction.oncomplete = done;
  };
})"""


async def test_damaged_storage_is_put_aside_and_the_page_still_works(open_page):
    phone = await open_page(game="chess")
    await phone.play(ANN, ORC)
    for change in ({"shown": {"fight": None}}, {"outbox": [7], "game": 3}):
        await phone.page.evaluate(STORE, change)
        await phone.reload()
        assert (await phone.view())["fight"]["order"] == ["ann", "orc"]

    await phone.page.evaluate(STORE, {"log": '{"knockdown": "fi'})
    await phone.reload()
    await expect(phone.notices).to_contain_text("could not be opened, and is put aside")
    assert await phone.play(ANN) == "done"
    await phone.reload()
    async with phone.page.expect_download() as download:
        await phone.tap("Save it as a file")
    assert (await (await download.value).path()).read_text() == '{"knockdown": "fi'
    await phone.tap("Throw it away")
    await phone.tap("Throw away")
    await expect(phone.notices).to_be_empty()
