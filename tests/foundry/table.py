"""The people at the table: browser tabs on one stand-in world, and what they do there."""

import asyncio
import json
from contextlib import AsyncExitStack

from playwright.async_api import expect

from tests.browser_dice import dice_for_a_new_tab

FLAGS = "(await import(standin.module + 'scripts/flags.js'))"
IDLE = """async () => {
  const { entriesOf, ordersOf, outboxOf, ledgersOf } = FLAGS;
  const actors = [...game.actors, ...game.scenes.contents.flatMap((scene) => scene.tokens.map((token) => token.actor))];
  if (standin.inFlight() || document.querySelector("form[aria-busy]")) return false;
  return actors.filter(Boolean).every((actor) => {
    const queue = entriesOf(actor);
    const head = queue.find((entry) => entry.state !== "refused");
    const busy = queue.some((entry) => entry.chores || entry.turn?.rewinds) || head?.state === "new";
    const posted = outboxOf(actor).filter((letter) => !letter.defense);  // which waits for a person
    return !busy && !ordersOf(actor).length && !posted.length && ledgersOf(actor).length < 2;
  });
}""".replace("FLAGS", FLAGS)
# With no service, the usual address must not reach one that happens to be running on this computer.
NO_SERVICE = """WebSocket = class extends WebSocket {
  constructor(url) { super(url.replace("127.0.0.1:3420", location.host)); }
};
{
  const plain = fetch;
  fetch = (url, ...rest) => plain(String(url).replace("127.0.0.1:3420", location.host), ...rest);
}"""
LOCATIONS = {
    "Eye": "-", "Skull": "3-4", "Face": "5", "Right Leg": "6-7", "Right Arm": "8", "Torso": "9-10", "Groin": "11",
    "Left Arm": "12", "Left Leg": "13-14", "Hand": "15", "Foot": "16", "Neck": "17-18", "Vitals": "-",
}  # fmt: skip


def game_aid_sheet(typed, hp=10, ht=10, st=30, dr=0, traits=()):
    """A character in either data model. In 0.18 numbers may be strings, and traits may be folded away in a group."""
    locations = {
        f"{index:05}": {"where": where, "roll": roll, "dr": str(dr + 2 * (where == "Skull"))}
        for index, (where, roll) in enumerate(LOCATIONS.items())
    }
    scores = {"ST": st, "DX": 10, "IQ": 10, "HT": ht, "WILL": 10}
    attributes = {name: {"value": score if typed else str(score)} for name, score in scores.items()}
    if typed:
        items = [{"name": name, "system": {"level": None, "notes": ""}} for name in traits]
        items.append({"name": "Low Pain Threshold", "disabled": True, "system": {}})
        pools = {"HP": {"damage": 0, "max": hp, "min": 0}, "FP": {"damage": 0, "max": ht, "min": 0}}
        return {"items": items, "system": {**pools, "attributes": attributes, "hitlocationsV2": locations}}
    group = {
        "name": "Race",
        "contains": {},
        "collapsed": {f"{i:05}": {"name": name, "notes": ""} for i, name in enumerate(traits)},
    }
    pools = {"HP": {"value": hp, "max": hp, "min": 0}, "FP": {"value": ht, "max": ht, "min": 0}}
    return {"system": {**pools, "attributes": attributes, "hitlocations": locations, "ads": {"00000": group}}}


class Tab:
    def __init__(self, table, page, close):
        self.table, self.page, self._close = table, page, close

    def run(self, script, *args):
        """`script` is a function. Arguments that are uuids arrive as their documents."""
        found = "(arg) => (typeof arg === 'string' && fromUuidSync(arg)) || arg"
        return self.page.evaluate(f"async (args) => {{ await ({script})(...args.map({found})); }}", list(args))

    def read(self, script, *args):
        return self.page.evaluate(f"(args) => ({script})(...args.map((arg) => fromUuidSync(arg) ?? arg))", list(args))

    async def do(self, script, *args):
        await self.run(script, *args)
        await self.table.settle()

    def hit(self, actor, *hits, direct=False, publicly=True, settle=True, **choices):
        """Applies damage through the Game Aid's dialog."""
        press = "submitDirectApply" if direct else "submitInjuryApply"
        script = (
            f"(actor, hits, choices, publicly) => new GURPS.ApplyDamageDialog(actor, hits, choices).{press}(publicly)"
        )
        return (self.do if settle else self.run)(script, actor, hits, choices, publicly)

    def set_hp(self, actor, hp, settle=True):
        script = """(actor, hp) => actor.update("damage" in actor.system.HP
            ? { "system.HP.damage": actor.system.HP.max - hp, "system.HP.max": actor.system.HP.max }
            : { "system.HP.value": hp, "system.HP.max": actor.system.HP.max })"""
        return (self.do if settle else self.run)(script, actor, hp)

    def toggle(self, actor, status, active):
        return self.do("(actor, id, active) => actor.toggleStatusEffect(id, { active })", actor, status, active)

    def setting(self, key, value, namespace="knockdown"):
        return self.do("(namespace, key, value) => game.settings.set(namespace, key, value)", namespace, key, value)

    async def next_turn(self, times=1, settle=True):
        for _ in range(times):
            await (self.do if settle else self.run)("() => game.combats.contents[0].nextTurn()")

    async def previous_turn(self, times=1):
        for _ in range(times):
            await self.do("() => game.combats.contents[0].previousTurn()")

    def ledger(self, actor):
        return self.read(f"async (actor) => {FLAGS}.ledgerOf(actor)", actor)

    def end_combat(self):
        return self.do("() => game.combats.contents[0].delete()")

    def hp(self, actor):
        return self.read("(actor) => actor.system.HP.value", actor)

    def statuses(self, actor):
        """One for each effect, so that a duplicate shows."""
        return self.read(
            "(actor) => actor.effects.contents.flatMap((each) => [...each.statuses]).sort().join(' ')", actor
        )

    def results(self):
        """Of every card in the world, as the service gave them."""
        return self.read(
            "() => game.messages.map((m) => JSON.parse(m.flags.knockdown?.card ?? '{}').result ?? []).flat()"
        )

    async def rolls(self):
        return [roll["purpose"] for result in await self.results() for roll in result["rolls"]]

    @property
    def cards(self):
        return self.page.locator(".kd-card")

    @property
    def window(self):
        return self.page.locator(".kd-window")

    async def click(self, label, within=None):
        await (within or self.page).get_by_role("button", name=label).last.click()
        await self.table.settle()

    async def type_dice(self, *totals):
        for total in totals:
            await self.page.locator(".kd-ask input").first.fill(str(total))
            await self.click("Use mine", self.page.locator(".kd-ask").first)

    async def open_menu(self, key):
        await self.run(
            "(key) => new (game.settings.menus.get(key).type)().render({ force: true })", f"knockdown.{key}Menu"
        )

    def open_panel(self, actor):
        return self.run("(actor) => game.modules.get('knockdown').api.openPanel(actor)", actor)

    async def reload(self):
        await self.page.reload()
        await self.page.wait_for_function("globalThis.game?.ready")

    async def connected(self, yes=True):
        await expect(self.page.locator(".kd-badge.kd-connected")).to_have_count(int(yes), timeout=40_000)

    async def leave(self):
        self.table.tabs.remove(self)
        await self._close()


class Table:
    def __init__(self, venue, world, service):
        self.venue, self.world, self.url, self.service = venue, world, venue.url, service
        self.typed = not world.config["version"].startswith("0.")
        self.tabs, self.errors = [], []
        self.game = f"{self.url}/game?"
        self._made = 0
        self.scene = self._put("Scene", {})

    def _put(self, kind, data):
        self._made += 1
        uuid = f"{kind}.{self._made:016}"
        self.world.documents[uuid] = data
        return uuid

    def actor(self, name, owner=None, data=None, **sheet):
        """With one linked token. Actors and tokens are made before anyone joins."""
        data = data or game_aid_sheet(self.typed, **sheet)
        uuid = self._put("Actor", {"name": name, "type": "character", "ownership": {owner: 3} if owner else {}, **data})
        self.token(uuid, linked=True)
        return uuid

    def token(self, actor, linked=False, **data):
        """Returns the uuid of the token's actor."""
        actor_id, name = actor.split(".")[1], self.world.documents[actor]["name"]
        token = self._put(f"{self.scene}.Token", {"name": name, "actorId": actor_id, "actorLink": linked, **data})
        if linked:
            return actor
        self.world.documents[f"{token}.{actor}"] = {}
        return f"{token}.{actor}"

    def tokens_of(self, actor):
        if "Token" in actor:
            return [actor.rsplit(".", 2)[0]]
        return [
            uuid
            for uuid, data in self.world.documents.items()
            if data.get("actorLink") and actor.endswith(data["actorId"])
        ]

    async def join(self, user, connect=True, before="", **settings):
        stored = {"address": self.service.ws, **settings}.items() if self.service else settings.items()
        lines = [f"localStorage['knockdown.{key}'] ??= {json.dumps(json.dumps(value))};" for key, value in stored]
        lines += [] if self.service else [NO_SERVICE]
        listeners = {"pageerror": lambda error: self.errors.append(str(error)), "console": self._note}
        lent = AsyncExitStack()
        page = await lent.enter_async_context(
            self.venue.window("\n".join([dice_for_a_new_tab(), *lines, before]), **listeners)
        )
        await page.goto(f"{self.game}user={user}")
        await page.wait_for_function("globalThis.game?.ready")
        self.tabs.append(tab := Tab(self, page, lent.aclose))
        if user.startswith("gm") and connect:
            await tab.connected()
        return tab

    def _note(self, message):
        if message.type == "error" and not message.text.startswith(
            ("WebSocket connection to", "Failed to load resource", "Access to fetch")
        ):
            self.errors.append(message.text)

    async def fight(self, gm, *actors, **data):
        tokens = [token for actor in actors for token in self.tokens_of(actor)]
        script = """async (data, ...tokens) => {
          const combat = await standin.create("Combat", { round: 0, turn: null, ...data });
          const combatants = tokens.map(({ uuid }, i) => ({ token: uuid, initiative: 100 - i }));
          await combat.createEmbeddedDocuments("Combatant", combatants);
          await combat.startCombat();
        }"""
        await gm.do(script, data, *tokens)

    def writes_to(self, actor):
        """To the actor itself, or to its effects."""
        return [each for each in self.world.log if each.get("uuid", "").startswith(actor)]

    def forgive_late_writes(self):
        """Foundry refuses the second of two tabs that make or delete the same document, and nothing comes of it."""
        self.world.denied[:] = [text for text in self.world.denied if not text.endswith((" exists", "not exist"))]

    async def settle(self):
        """Until every queue is empty or waits for a person, on every client, twice running."""
        calm = 0
        async with asyncio.timeout(30):
            while calm < 2:
                idle = await asyncio.gather(*(tab.page.evaluate(f"standin.ping().then({IDLE})") for tab in self.tabs))
                calm = calm + 1 if all(idle) else 0
                await asyncio.sleep(0.005)
