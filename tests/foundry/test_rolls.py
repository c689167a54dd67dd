"""What the Game Aid's host makes of the rolls on its sheets."""

from tests.foundry.sheets import AXE, SHIELD, SMG, fighter, maneuver, roll, target

HOST = "(await import('/modules/knockdown/scripts/hosts/host.js')).host"
LISTEN = f"""async () => {{
  globalThis.told = [];
  const note = ({{ actor, token, targets, ...rest }}) => {{
    told.push({{ actor: actor.uuid, token: token.name, targets: targets?.map((each) => each.name), ...rest }});
  }};
  {HOST}.watchRolls({{ attack: note, defense: note }});
}}"""
BOW = {"name": "Bow [PDF:B275]", "mode": "", "level": 13, "damage": "1d+1 imp", "rof": "1", "rcl": "", "shots": "1(2)"}
KNIFE = {"name": "Al's 6\" knife", "mode": "Thrown", "level": 12, "damage": "", "rof": "1", "shots": "T(1)"}


async def listening(table, user, **more):
    tab = await table.join(user, **more)
    await tab.run(LISTEN)
    return tab


async def told(tab, *args, **how):
    """All that the listeners hear of one roll."""
    await roll(tab, *args, **how)
    return await tab.read("() => JSON.parse(JSON.stringify(told.splice(0)))")


async def test_each_roll_is_told_once_to_its_roller_with_what_its_modifiers_show(table):
    hero = fighter(
        table, "Ann", "ann", ranged=[SMG, BOW, KNIFE, SMG | {"name": "Laser", "damage": "3d(2) burn"}], st=12
    )
    orc = table.token(fighter(table, "Orc", melee=[AXE]), name="Grunt")
    gm, ann = await listening(table, "gm"), await listening(table, "ann", before="language = 'de'")
    await target(ann, orc)

    aimed = ["-5 auf Angriff Nacken", "-2 to hit (Deceptive Attack)", "-2 to hit (Deceptive Attack)", "+8 luck"]
    event = {
        "kind": "attacked", "from_sheet": True, "weapon": "Axe", "mode": "Swung", "damage": "2d+1 cut", "by": "melee",
        "attacker_st": 12, "hits": 1, "critical": False, "location": "Neck", "deceptive_cost": 4,
        "location_hint": "torso",
    }  # fmt: skip
    who = {"actor": hero, "token": "Ann", "secrecy": None}
    assert await told(ann, hero, "Axe", mods=aimed) == [
        who | {"targets": ["Grunt"], "outcome": "hit", "event": event, "assumed": ["from"]}
    ]
    assert await gm.read("() => [told, GURPS.lastTargetedRoll.thing]") == [[], "Axe"]

    async def attack(*args, **how):
        (one,) = await told(ann, hero, *args, **how)
        return one | (one["event"] or {})

    await maneuver(ann, hero, "aoa_strong")
    wild = await attack("Axe", 4, ["+4 to hit (Telegraphic Attack)", "-1 Arm in a sling"], keys=["Control"])
    assert wild.items() >= {"outcome": "critical_hit", "strong": True, "telegraphic": True, "secrecy": "blind"}.items()
    assert (wild["location"], wild["assumed"]) == ("Torso", ["location", "from"])
    sly = await attack("Axe", 5, ["-5 to hit Skull, from behind"])
    assert (sly["location"], sly["from"], sly["assumed"]) == ("Skull", "behind", ["penalty"])
    assert (await attack("Axe", 5, ["-7 to hit Nose [front only, *hit chest]"]))["location"] == "Face"
    assert (await attack("Bow", 5, ["-8 to hit Chinks in armor (torso) [½ DR]"]))["chinks"] is True
    burst = await attack("SMG", 7, ["-2 to hit Right Arm"], shots=5, keys=["Shift"])
    assert burst.items() >= {"hits": 3, "by": "bullet", "location": "Right Arm", "secrecy": "whispered"}.items()
    assert not {"strong", "tight_beam"} & burst.keys()
    laser = await attack("Laser")
    assert (laser["tight_beam"], "tight_beam" in laser["assumed"]) == (True, True)
    assert (await attack("Bow")).items() >= {"weapon": "Bow", "by": "missile", "damage": "1d+1 imp"}.items()
    thrown = await attack(KNIFE["name"])
    assert (thrown["weapon"], thrown["by"], thrown["assumed"][0]) == (KNIFE["name"], "thrown", "damage")
    assert (await attack("Axe", 15)).items() >= {"outcome": "miss", "event": None}.items()
    assert (await attack("Axe", 18))["event"] == {"kind": "critical_miss", "weapon": "Axe", "mode": "Swung"}
    assert await told(ann, hero, "Fireball") == []

    dodge = await told(ann, hero, "Dodge", 11, ["+3 Ausweichen (Rückzug)"])
    before = {"defender": {"in_fight": False, "modifiers": []}}
    assert dodge == [who | {"choice": "dodge+retreat=12", "dice": [4, 4, 3], "before": before}]
    assert (await told(ann, hero, "Block Shield"))[0]["choice"] == "block=9"
    (parry,) = await told(gm, orc, "Parry Axe", mods=["+1 retreat"])
    assert (parry["actor"], parry["token"], parry["choice"]) == (orc, "Grunt", "parry:Axe+retreat=11")

    await ann.run(f"async () => {HOST}.watchRolls({{ attack() {{ throw new Error('Ours.'); }} }})")
    before = await gm.read("() => game.messages.size")
    assert len(await told(ann, hero, "Axe")) == 1
    assert await gm.read("() => game.messages.size") == before + 1
    assert "Ours." in table.errors.pop()


async def test_the_rules_offer_the_scores_that_the_sheet_rolls_against(table):
    melee = [AXE, AXE | {"level": 12, "parry": "9"}, AXE | {"name": "Rapier", "parry": "13F"}, SHIELD]
    hero = fighter(table, "Ann", "ann", melee, stowed=["Rapier"], dodge=10, db=2, load=1, hp=12)
    orc = fighter(table, "Orc")
    gm, ann = await listening(table, "gm"), await table.join("ann")
    assert "weapons" not in await gm.read(f"async (actor) => {HOST}.combatant(actor, {{}})", hero)
    await gm.setting("attacks", True)

    async def offered():
        script = f"""async (actor) => {{
          const host = {HOST};
          const {{ resolve }} = await import('/modules/knockdown/scripts/request.js');
          const {{ conditionsOf }} = await import('/modules/knockdown/scripts/statuses.js');
          const events = [{{ kind: 'attacked', damage: '1d cr', ...host.defending(actor) }}];
          const now = {{ pools: host.pools(actor), conditions: conditionsOf(actor) }};
          return (await resolve(actor, now, {{ events, ask: ['defense_choice'] }})).ask?.options ?? [];
        }}"""
        return {each["id"]: each.get("score") for each in await gm.read(script, hero) if each["id"][0] != "+"}

    async def rolled(button, *mods):
        await roll(ann, hero, button, mods=["+2 DB", *mods])
        return await ann.read("() => GURPS.lastTargetedRoll.finaltarget")

    await table.fight(gm, orc, hero)
    await maneuver(ann, hero, "aod_parry")
    assert (await offered())["parry"] == await rolled("Parry Axe") == 14
    assert (await offered())["parry"] == await rolled("Parry Axe", "+1 retreat") - 1 == 10
    assert (await offered())["block"] == 11
    await rolled("Block Shield")
    assert await offered() == {"dodge": 11, "parry": 6, "none": None}

    await gm.next_turn()
    assert (await offered()).items() >= {"parry": 14, "block": 11, "dodge+retreat": 14}.items()
    await maneuver(ann, hero, "aoa_determined")
    assert await offered() == {}

    await maneuver(ann, hero, "attack")
    for status in ("kneel", "reeling", "stun"):
        await gm.toggle(hero, status, True)
    noted = ["+1 Blur #Dodge @custom", "+3 Shield spell #defense", "+4 to hit #hit", "Lucky #all"]
    await ann.do("(actor, lines) => actor.update({ 'system.conditions.usermods': lines })", hero, noted)
    worst = await offered()
    assert worst["dodge"] == await rolled("Dodge") == (5 if table.typed else 4)
    assert worst["parry"] == await rolled("Parry Axe") == 9

    async def faults(description):
        found = await gm.read(f"async () => {HOST}.checkRolls({description})")
        return [each["text"][:30] for each in found if not each["ok"]]

    assert await faults("(await import('/modules/knockdown/scripts/service.js')).description") == []
    await gm.setting("use-max-actions", "Disable", "gurps")
    assert await faults("{ events: [] }") == ["The service is too old to take", "The Game Aid is set not to cou"]
