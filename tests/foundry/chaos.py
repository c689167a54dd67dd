"""A random fight with faults, and its own account of what each actor should have been sent.

KNOCKDOWN_CHAOS_SEED=3 plays another fight.
"""

import asyncio
import json
import os
import random
import re
from collections import Counter
from contextlib import asynccontextmanager

from tests.foundry.exchange import answer, attack, press_apply
from tests.foundry.sheets import fighter
from tests.foundry.table import LOCATIONS

BLASTER = {"name": "Blaster", "mode": "", "level": 14, "damage": "1d burn", "rof": "10", "rcl": "2", "shots": "99(3)"}
DROPS_A_LETTER = re.compile(r'"outbox": {("-=|"\w+": {"__)')
ROUSED = ("unconscious", "prone")


def is_write(kind, nth=1):
    """Picks the lead's nth write of this kind."""
    seen = []

    def test(request):
        seen.extend([request] * (request["op"] in ("create", "update") and kind in json.dumps(request)))
        return len(seen) == nth

    return test


class ServiceOutage:
    def __init__(self, service):
        self.service = service

    async def begin(self, _):
        self.service.kill()

    async def end(self, _):
        self.service.start()


class Chaos:
    # What goes wrong in mid-attack: the rules, a tab, or the lead at one of its writes.
    MISHAPS = ("rules", "player", "absent", "delivery", "tidying", "card", "ledger")

    def __init__(self, table, actors, gm, ann, outage, attack_chance, repeats):
        self.outage, self.attack_chance, self.repeats = outage, attack_chance, repeats
        self.table, self.actors, self.gm, self.ann = table, actors, gm, ann
        self.random = random.Random(int(os.environ.get("KNOCKDOWN_CHAOS_SEED", "7")))
        self.events = {actor: [] for actor in actors}
        self.round = 1
        self.moment(actors[0], "turn_start")
        self.roused = {actor: [] for actor in actors}
        self.turn, self.rules_up = 0, True
        self.hp = dict.fromkeys(actors, 40)
        self.attacks, self.mishaps = 0, []

    def moment(self, actor, kind):
        self.events[actor].append([{"kind": kind, "round": self.round}])

    async def act(self):
        actor, dice = self.random.choice(self.actors), self.random.random()
        if dice < self.attack_chance and self.hp[actor] > 4 and self.attacks < 5:
            await self.exchange(actor)
        elif dice < 0.35 and self.hp[actor] > -4:
            await self.blow(actor)
        elif self.hp[actor] < (40 if dice < 0.5 else -5):
            healed = self.random.randint(1, 40 - self.hp[actor])
            self.hp[actor] += healed
            await self.gm.set_hp(actor, self.hp[actor], settle=False)
            self.events[actor].append([{"kind": "heal", "amount": healed}])
        elif dice < 0.85:
            await self.next_turn()
        elif dice < 0.93 and self.rules_up:
            await self.rouse()
        else:
            await self.fault(actor)

    async def blow(self, actor):
        where, damage = self.random.choice(list(LOCATIONS)), self.random.randint(1, 9)
        injury = max(0, damage - 2 * (where == "Skull")) * (4 if where in ("Skull", "Eye") else 1)
        if await press_apply(self.gm, actor, damage, location=where, type="burn"):
            await answer(self.gm, "Another blow")
        self.hp[actor] -= injury
        self.events[actor].append([{"kind": "blow", "injury": injury, "location": where}])

    async def exchange(self, victim):
        """A burst of two hits, answered prompt by prompt, with something going wrong after most steps."""
        hero = self.actors[0]
        attacker = self.actors[1] if victim == hero else hero
        await self.calm()
        await self.gm.setting("roller", "owner")
        self.attacks, typed = self.attacks + 1, {}
        async with self.mishap(("delivery", "tidying", "card", "rules", "absent")):
            tab = self.ann if attacker == hero else self.gm
            await attack(tab, attacker, victim, "Blaster", total=12, shots=2, mods=["+120 however hurt"], settle=False)
        while queue := [each for each in (await self.gm.ledger(victim))["queue"] if each["state"] != "refused"]:
            ask, prompt = queue[0]["result"]["ask"], self.ann.page.locator(".kd-ask")
            prompt = prompt if await prompt.count() else self.gm.page.locator(".kd-ask")
            total = self.random.randint(1, 6) if ask["purpose"] == "damage" else self.random.randint(6, 14)
            choosing = ask["purpose"] == "defense_choice"
            typed |= {ask["key"]: "dodge", "0.defense": total} if choosing else {ask["key"]: total}
            await prompt.locator("[name=dice]").fill(str(total))
            async with self.mishap(("rules", "player", "absent", "ledger", None, None)):
                await prompt.get_by_role("button", name="Dodge (" if choosing else "Use mine").click()
        await self.gm.setting("roller", "automatic")
        self.hp[victim] = await self.gm.hp(victim)
        self.events[victim].append(
            [{"kind": "attacked", "damage": "1d burn", "by": "bullet", "tight_beam": True, "hits": 2, "typed": typed}]
        )

    async def switch_rules(self):
        self.rules_up = not self.rules_up
        await (self.outage.end if self.rules_up else self.outage.begin)(self.gm)

    async def calm(self):
        if not self.rules_up:
            await self.switch_rules()
        await self.table.settle()

    @asynccontextmanager
    async def mishap(self, kinds):
        """Follows hard on whatever is done inside it. Those that have not happened yet come first."""
        again = kinds if self.repeats else ["rules" if self.mishaps.count("rules") < 2 else None]
        kind = self.random.choice([each for each in kinds if each and each not in self.mishaps] or again)
        self.mishaps += [kind] * bool(kind)
        world = self.table.world
        world.was_cut.clear()
        world.cut = cut = {
            "delivery": is_write("delivered"),
            "tidying": lambda request: bool(DROPS_A_LETTER.search(json.dumps(request))),
            "card": is_write('"card"'),
            "ledger": is_write('"ledger"'),
        }.get(kind)
        yield
        if cut:
            await asyncio.wait_for(world.was_cut.wait(), 10)
            await self.gm.reload()
        elif kind == "rules":
            await self.switch_rules()
        elif kind:
            # A click that never left the browser is not the module's to keep.
            for tab in (self.gm, self.ann):
                await tab.page.evaluate("standin.ping().then(standin.ping)")
            await (self.ann.reload() if kind == "player" else self.gm.leave())
            self.gm = self.gm if kind == "player" else await self.table.join("gm", connect=False)
        await self.calm()

    async def rouse(self):
        """The GM gets everyone up by hand, or the fight would soon be three bodies."""
        await self.table.settle()
        for actor in self.actors:
            for status in ROUSED:
                await self.gm.run("(actor, id) => actor.toggleStatusEffect(id, { active: false })", actor, status)
            self.roused[actor].append(len(self.events[actor]))

    async def next_turn(self):
        await (self.ann if self.turn == 0 else self.gm).next_turn(settle=False)
        await self.gm.page.evaluate("standin.ping().then(standin.ping)")  # people are slower than the network
        await self.ann.page.evaluate("standin.ping()")
        self.moment(self.actors[self.turn], "turn_end")
        self.turn = (self.turn + 1) % len(self.actors)
        for actor in self.actors if self.turn == 0 else ():
            self.moment(actor, "round_end")
        self.round += self.turn == 0
        self.moment(self.actors[self.turn], "turn_start")

    async def fault(self, actor):
        kind = self.random.choice(["rules", "rules", "reload", "tab", "rewind", "absent", "refused"])
        if kind == "rules":
            await self.switch_rules()
        elif kind == "reload":
            await self.gm.reload()
        elif kind == "tab":
            await (await self.table.join("gm", connect=False)).leave()
        elif kind == "rewind" and self.turn < len(self.actors) - 1:
            # Straight after Next Turn. Any later, the turn would start again after its own blows, unlike this account.
            await self.next_turn()
            await self.gm.run(
                "async () => { const [combat] = game.combats; await combat.previousTurn(); await combat.nextTurn(); }"
            )
        elif kind == "absent":
            await self.gm.leave()
            self.hp[self.actors[0]] -= 3
            await self.ann.set_hp(self.actors[0], self.hp[self.actors[0]], settle=False)
            self.events[self.actors[0]].append([{"kind": "blow", "injury": 3}])
            self.gm = await self.table.join("gm", connect=False)
        elif kind == "refused":
            await self.gm.run("(actor) => game.modules.get('knockdown').api.send(actor, { kind: 'nonsense' })", actor)


def seeds_of(table, actor):
    """Only the dice are taken from the module: the seed of each blow in order, and of each turn by round and kind."""
    blows, turns = {}, {}
    for request in table.writes_to(actor):
        for text in request.get("data", {}).get("flags", {}).get("knockdown", {}).get("ledger", {}).values():
            history = json.loads(text)["history"] if isinstance(text, str) else []
            entry = history[-1]["entry"] if history else {"events": []}
            if entry["events"] and "turn" in entry:
                turns[entry["turn"]["mark"] % 3_000_000 // 3, entry["events"][0]["kind"]] = entry["seed"]
            elif entry["events"]:
                blows[entry["id"]] = entry["seed"]
    return list(blows.values()), turns


async def play_and_check(table, outage, referee, length, repeats=True):
    """The fight must end as its `length` events do when they are sent straight to `referee`, a service.

    Without `repeats`, the rules fail twice in mid-attack and every other mishap comes once.
    """
    sheet = {"hp": 40, "ht": 13, "melee": (), "ranged": [BLASTER]}
    hero, base = fighter(table, "Hero", "ann", **sheet), fighter(table, "Goblin", **sheet)
    actors = [hero, table.token(base), table.token(base)]
    gm, ann = await table.join("gm"), await table.join("ann")
    await gm.setting("roller", "automatic")
    await gm.setting("attacks", True)
    options = {"catch_fire": False}  # its blows burn only so as to cause no knockback
    await gm.setting("houseRules", json.dumps(options))
    await table.fight(gm, *actors)
    chaos = Chaos(table, actors, gm, ann, outage, 30 / length, repeats)
    while sum(map(len, chaos.events.values())) < length:
        await chaos.act()
    await chaos.calm()

    table.forgive_late_writes()
    rolls = Counter()
    for actor in actors:
        combatant, (seeds, turn_seeds) = {"hp_max": 40, "ht": 13, "dodge": 9}, seeds_of(table, actor)
        assert len(seeds) == sum("round" not in events[0] for events in chaos.events[actor])
        for count, events in enumerate(chaos.events[actor], 1):
            # Every turn is sent here, those that the module saw no need to send included.
            turn = events[0].pop("round", None)
            seed = turn_seeds.get((turn, events[0]["kind"]), "unsent") if turn else seeds.pop(0)
            given = events[0].pop("typed", {})
            result = referee.call(
                "gurps.resolve", combatant=combatant, events=events, seed=seed, given=given, options=options
            )
            combatant = result["combatant"]
            rolls.update(roll["purpose"] for roll in result["rolls"])
            if count in chaos.roused[actor]:
                combatant["conditions"] = [name for name in combatant["conditions"] if name not in ROUSED]
        shock = [f"shock{result['effects']['shock']}"] if result["effects"]["shock"] else []
        expected = sorted([*(name.replace("stunned", "stun") for name in combatant["conditions"]), *shock])
        assert ((await ann.statuses(actor)).split(), await ann.hp(actor)) == (expected, chaos.hp[actor])
        assert combatant["hp"] == chaos.hp[actor]
    assert Counter(await ann.rolls()) == rolls
    assert rolls.total() > 10
    assert set(chaos.mishaps) == set(chaos.MISHAPS)
    assert {"defense", "damage"} <= set(await ann.rolls())
