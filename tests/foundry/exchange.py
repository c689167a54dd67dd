"""What the people at the table do in an attack."""

from tests.foundry.sheets import roll, target

CLUB = {"name": "Club", "mode": "", "level": 14, "damage": "1d+1 cr"}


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


async def press_apply(tab, victim, *hits, by=None, **choices):
    """Presses Apply Injury in the damage dialog, for damage that `by` rolled. Returns whether a question came up."""
    script = """(actor, hits, by, choices) => {
      globalThis.dialog = new GURPS.ApplyDamageDialog(actor, hits, { attacker: by?.id, ...choices });
      globalThis.pressed = "waits";
      dialog.submitInjuryApply(true).then(() => { globalThis.pressed = "done"; });
    }"""
    await tab.run(script, victim, hits, by, choices)
    await tab.page.wait_for_function("pressed === 'done' || document.querySelector('.kd-window')")
    return await tab.page.evaluate("pressed !== 'done'")


async def answer(tab, label):
    await tab.window.get_by_role("button", name=label).click()
    await tab.page.wait_for_function("pressed === 'done'")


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
