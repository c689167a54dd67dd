"""An attack rolled on a sheet, from the roll to the statuses."""

from playwright.async_api import expect

from tests.foundry.sheets import faces_of, fighter, roll, target

COUNT_CLICKS = (
    "addEventListener('click', (event) => { globalThis.clicks = (globalThis.clicks ?? 0) + event.isTrusted; }, true)"
)


async def sit_down(table, *players, **more):
    tabs = [await table.join(user, **more) for user in ("gm", *players)]
    await tabs[0].setting("attacks", True)
    return tabs


async def attack(tab, attacker, victim, weapon="Axe", **how):
    await target(tab, victim)
    await roll(tab, attacker, weapon, **how)


async def throw(tab, label, *faces):
    """One click on the open prompt, with these faces to come from Foundry's dice."""
    await tab.run("(faces) => Roll.faces.push(...faces)", list(faces))
    await tab.page.locator(".kd-ask").get_by_role("button", name=label, exact=True).click()
    await tab.table.settle()


def prompts(tab):
    return tab.page.locator(".kd-ask").count()


def npc_defends(gm, total):
    """The dice that the service is to throw for every NPC's defense from now on."""
    script = """(total) => {
      globalThis.npcRolls = total;
      const send = (globalThis.plainSend ??= WebSocket.prototype.send);
      WebSocket.prototype.send = function (text) {
        const request = JSON.parse(text);
        const { events, ask, given } = request.params ?? {};
        if (events?.[0]?.kind === "attacked" && ask && !ask.includes("defense")) given["0.defense"] ??= npcRolls;
        send.call(this, JSON.stringify(request));
      };
    }"""
    return gm.run(script, total)


async def test_five_rounds_take_one_click_each_for_attack_defense_and_damage(table):
    hero, archer = fighter(table, "Ann", "ann", hp=60), fighter(table, "Bob", "bob", hp=60)
    ogre = fighter(
        table, "Ogre", hp=200, ht=20, dodge=6, melee=[{"name": "Club", "mode": "", "level": 14, "damage": "1d+1 cr"}]
    )
    gm, ann, bob = tabs = await sit_down(table, "ann", "bob", before=COUNT_CLICKS)
    await table.fight(gm, hero, archer, ogre)
    await npc_defends(gm, 14)

    async def clicks():
        return [
            await tab.read("() => { const n = globalThis.clicks ?? 0; globalThis.clicks = 0; return n; }")
            for tab in tabs
        ]

    for turn in range(5):
        await attack(ann, hero, ogre)
        assert [await prompts(tab) for tab in tabs] == [1, 1, 0]
        await throw(ann, "Roll", 2, 3)  # 2d+1 cut: 9 injury
        assert (await clicks(), await bob.hp(ogre), await bob.statuses(ogre)) == ([0, 2, 0], 191 - 21 * turn, "")
        await ann.next_turn()

        await attack(bob, archer, ogre, "SMG", total=10, shots=3)  # three hits
        await throw(bob, "Roll", 1, 1, 2, 2, 3, 3)
        assert (await clicks(), await bob.hp(ogre)) == ([0, 0, 2], 179 - 21 * turn)
        await bob.next_turn()

        await attack(gm, ogre, hero, "Club")
        assert [await prompts(tab) for tab in tabs] == [1, 1, 0]
        if turn % 2:
            await throw(ann, "Parry with Axe (10)", *faces_of(10))
            await expect(bob.cards.last).to_contain_text("Ann parries with Axe")
        else:
            await throw(ann, "Dodge and retreat (12)", *faces_of(13))
            await throw(gm, "Roll", 6)
            assert await bob.statuses(hero) == "shock1"
        assert await clicks() == [2 - turn % 2, 1, 0]
        await gm.next_turn()
    assert (await gm.hp(hero), await gm.hp(ogre), await bob.cards.count()) == (39, 95, 15)
