"""Armed Game Aid characters, and rolling on their sheets as a player does."""

import re

from playwright.async_api import expect

from tests.foundry.table import game_aid_sheet

AXE = {"name": "Axe", "mode": "Swung", "level": 14, "damage": "2d+1 cut", "reach": "1", "parry": "10", "block": ""}
SHIELD = {"name": "Shield", "mode": "Bash", "level": 12, "damage": "1d cr", "reach": "1", "parry": "No", "block": "9"}
SMG = {"name": "SMG", "mode": "", "level": 14, "damage": "2d pi", "rof": "10", "rcl": "2", "shots": "30(3)"}
# What 1.0 calls each figure, as the sheet spells it.
TYPED = {
    "name": "_displayName", "parry": "parryText", "block": "blockText", "reach": "reachText", "rof": "rofText",
    "rcl": "recoilText", "shots": "shotsText",
}  # fmt: skip


def fighter(table, name, owner=None, melee=(AXE, SHIELD), ranged=(SMG,), dodge=9, db=0, load=0, stowed=(), **sheet):
    """`dodge` is before `load`, the level of encumbrance. `db` is noted on the shield, and is in no score.

    `stowed` names the weapons whose equipment is not equipped.
    """
    data = game_aid_sheet(table.typed, **sheet)
    system = data["system"]
    system["defenses"] = {kind: {"bonus": db} if db or table.typed else {} for kind in ("dodge", "parry", "block")}
    system["spells"] = {"00000": {"name": "Fireball", "level": 15}}
    system["dodge"] = {"value": dodge if table.typed else 0}
    levels = [{"level": level, "dodge": dodge - level, "current": level == load} for level in range(5)]
    system["encumbrance"] = levels if table.typed else _keyed(levels)
    system["equipment"] = {"carried": _keyed({"name": each, "equipped": False} for each in stowed)}
    for key, rows in {"melee": melee, "ranged": ranged}.items():
        if table.typed:
            listed = [row | {"damage": [row["damage"]], "item": _item(row, stowed)} for row in rows]
            system[f"{key}V2"] = [{TYPED.get(field, field): value for field, value in row.items()} for row in listed]
        else:
            system[key] = _keyed(rows)
    return table.actor(name, owner, data)


def _item(row, stowed):
    return {"system": {"equipped": row["name"] not in stowed}}


def _keyed(rows):
    return {f"{index:05}": row for index, row in enumerate(rows)}


def faces_of(total):
    return [(total + extra) // 3 for extra in (2, 1, 0)]


def target(tab, *actors):
    """Targets these actors' tokens, and no others."""
    tokens = [token for actor in actors for token in tab.table.tokens_of(actor)]
    script = """(...tokens) => {
      game.user.targets = new Set(tokens.map((document) => ({ document, id: document.id, actor: document.actor })));
    }"""
    return tab.run(script, *tokens)


def maneuver(tab, actor, name):
    """`name` is the Game Aid's, such as `aoa_strong` or `aod_dodge`."""
    return tab.do("(actor, name) => standin.setManeuver(actor, name)", actor, name)


async def roll(tab, actor, button, total=10, mods=(), shots=None, keys=(), settle=True):
    """Clicks `Axe`, `Dodge`, `Parry Axe` or `Block Shield`. The key `Control` makes it blind; `Shift` whispers.

    `mods` go into the modifier bucket first, as `-5 to hit Neck`.
    """
    script = """(actor, faces, mods) => {
      for (const [mod, words] of mods) GURPS.ModifierBucket.addModifier(mod, words);
      Roll.faces.unshift(...faces);
      standin.openSheet(actor);
    }"""
    await tab.run(script, actor, faces_of(total), [mod.split(" ", 1) for mod in mods])
    sheet = tab.page.locator("#sheet")
    if shots:
        await sheet.get_by_label("Shots").fill(str(shots))
    await sheet.get_by_role("button", name=re.compile(rf"^{re.escape(button)}( \(|$)")).first.click(modifiers=keys)
    await expect(sheet).to_have_count(0)
    if settle:
        await tab.table.settle()
