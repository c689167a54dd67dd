"""No hidden number or seed reaches a player's key, over random legal play in each game.

The same moves are made at twin tables, whose NPCs differ in every number. For as long as an onlooker would see the same
fight at both, a player must be sent the very same things. In some runs numbers are also marked, by being huge.

A slam's damage and a feint's penalty are worked out from an NPC's numbers, and their victim must be told them. So they
count as seen, and are tried only where no number is marked.
"""

import asyncio
import json
import re
from functools import partial
from itertools import count

import msgspec
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import knockdown
from knockdown.engine.errors import KnockdownError
from knockdown.engine.reading import read
from knockdown.fight.state import read_fight
from knockdown.rpc.tables import METHODS
from knockdown.rules import RULESETS
from knockdown.tables import hall as halls
from knockdown.tables import secrecy
from tests.fight.table import DAMAGE, NEXT, START, edit, hit, join

MARK = 800
# With room for what is added to a marked number, or taken off it. A player's own injuries last many seconds.
MARKED = re.compile(r'(?<!"seconds": )\b[78]\d\d\b|\b[12]\dD|SECRET')
PLAYERS, NPCS = ("ann", "bob"), ("orc", "elf")
SWORD = {"name": "Sword", "skill": 13, "damage": "1d+1 cut", "reach": "1", "parry": 9}
BOW = {"name": "Bow", "skill": 13, "damage": "1d imp", "range": "100/200"}
HEROES = {"gurps": {"hp_max": 30, "basic_speed": 6, "weapons": [SWORD, BOW]}, "d6": {"con": "5D"}}
HEROES["traveller"] = {"weapons": [{"name": "Pistol", "skill": 1, "damage": "1D"}]}
# Each is met with a refusal, or an answer, that the rules make by looking at an NPC.
PRYING = ["attack orc", "orc attacks ann with pike", "attack ann with pike", "orc hp 3", "attack elf at wing", "orc"]


def code(dice):
    return f"{dice % MARK + 20 * (dice > MARK)}D"


def npc(game, number):
    """`number(usual)` gives this twin's figure. Damage is the same for both, since its victim is told it."""
    if game == "gurps":
        scores = {name: number(11) for name in ("hp_max", "fp_max", "ht", "dx", "iq", "dodge")}
        weapons = [{**SWORD, "skill": number(12), "parry": number(9)}]
        return {
            **scores,
            "basic_speed": 5 + number(0) / 100,
            "dr": number(0),
            "weapons": weapons,
            "skills": {"SECRET": 9},
        }
    if game == "traveller":
        stats, pistol = {name: number(7) for name in ("str", "dex", "end")}, {"name": "Pistol", "damage": "1D"}
        return {"full": stats, "weapons": [{**pistol, "skill": number(1) % MARK}]}  # no skill can be that high
    codes = {name: code(number(3)) for name in ("con", "perception", "dodge")}
    return {**codes, "weapons": [{"name": "Blaster", "skill": code(number(4)), "damage": "4D"}]}


class Twin:
    def __init__(self, hall):
        self.hall, self.keys = hall, {}

    async def call(self, who, verb, /, **params):
        seat = {"table": self.table, "key": self.keys[who]} if who else {}
        try:
            result = await self.hall.call(verb, read({**seat, **params}, METHODS[f"table.{verb}"].params))
        except KnockdownError as error:
            return {"refused": [error.code, error.message, error.data]}
        return json.loads(msgspec.json.encode(result))

    async def set_up(self, game, number):
        opened = await self.call(None, "open", ruleset=game)
        self.table, self.keys["gm"] = opened["table"], opened["key"]
        heroes = [join(who, game, "heroes", **HEROES[game]) for who in PLAYERS]
        foes = [join(who, game, "foes", **npc(game, number)) for who in NPCS]
        order = {"order": ["ann", "orc", "bob", "elf"]}
        assert "refused" not in await self.call("gm", "play", commands=[*heroes, *foes, START | order])
        for who in PLAYERS:
            self.keys[who] = (await self.call("gm", "invite", fighters=[who]))["key"]
        await self.call("ann", "play", ask=True)


def in_plain_sight(view):
    """From the GM's view, so that it owes nothing to the filter."""
    fight, ask = view["fight"], view["ask"] or {}
    rolls = [*view["rolled"], *(roll for entry in view["log"] for roll in entry.get("rolls", ()))]
    return (
        [(entry.get("summary"), "struck" in entry) for entry in view["log"]],
        [(roll["key"], roll.get("success"), roll.get("total")) for roll in rolls if roll["who"] in PLAYERS],
        [roll.get("target") for roll in (*rolls, ask) if roll.get("who") in PLAYERS and roll["purpose"] == "defense"],
        ask.get("who") in PLAYERS and (ask.get("lead_in"), [each.get("score") for each in ask.get("options", ())]),
        [wound for entry in view["log"] for wound in entry.get("wounds", ()) if wound["who"] in PLAYERS],
        [(who, set(each["combatant"]["conditions"]) - {"reeling"}) for who, each in fight["fighters"].items()],
        (fight["order"], fight["acting"], ask.get("key"), view["serial"]),
    )


def answer_to(pick, ask):
    if not ask.get("dice"):
        return pick.choice(ask["choices"])
    dice = 2 if ask["dice"] == "d66" else int(re.search(r"\d+", ask["dice"])[0])
    return [pick.randint(2, 5) for _ in range(dice)]


def next_call(pick, game, view, mark):
    """Who sends it, the method and its params."""
    acting, ask, luck = view["fight"]["acting"], view["ask"], pick.randrange(20)
    if ask:
        return (
            ask["who"] if ask["who"] in PLAYERS and luck else "gm",
            "play",
            {"given": {ask["key"]: answer_to(pick, ask)}},
        )
    if luck == 19:
        return "ann", "play", {"commands": [{"kind": "say", "text": pick.choice(PRYING)}]}
    if luck == 18:
        entry = {"entry": pick.randint(6, max(6, view["entries"]))}
        return "gm", *pick.choice([("undo", {}), ("redo", {}), ("remove", entry), ("amend", entry)])
    if luck > 13 or not acting:
        who = pick.choice(PLAYERS + NPCS)
        meddling = [
            hit(who, damage=pick.choice(DAMAGE[game]), location="random"),
            hit(["ann", "orc"], damage=DAMAGE[game][0]),
            {"kind": "apply", "who": who, "events": [{"kind": "treat"}]},
            {"kind": "apply", "events": [{"kind": "time", "seconds": 60}]},
            edit(who, remove=["unconscious", "stunned"]),
            edit("orc", combatant=npc(game, lambda usual: mark + usual + 2)),
        ]
        return "gm", "play", {"commands": [pick.choice(meddling)]}
    telling = "slam" if acting in PLAYERS else "slam|feint"
    told = [move["command"] for move in view["legal"] if re.search(telling, move["label"], re.I)]
    moves = [move["command"] for move in view["legal"] if not re.search(f"{telling}|end the", move["label"], re.I)]
    attacks = [move for move in moves if "attacks" in move or ("weapon" in move and game != "gurps")]
    move = pick.choice(told if told and luck < 5 and not mark else attacks if attacks and luck < 9 else moves)
    sender = move.get("who", acting)
    return (
        sender if sender in PLAYERS else "gm",
        "play",
        {"commands": [move] if luck % 2 or move == NEXT else [move, NEXT]},
    )


async def play_at_twin_tables(path, game, pick, marked, patch):
    hall = halls.Hall(path)
    twins = [Twin(hall), Twin(hall)]
    try:
        for more, twin in enumerate(twins):
            marks = iter(marked * 2)
            await twin.set_up(game, lambda usual, marks=marks, more=more: usual + more + MARK * next(marks))
        view = await twins[0].call("gm", "view")
        for step in range(40):
            sender, verb, params = next_call(pick, game, view, MARK * any(marked))
            patch.setattr(halls, "new_seed", partial(str, f"SECRET{pick.randrange(99)}-{step}"))
            heard, stories = [], []
            for twin in twins:
                forecast = await twin.call(sender, "preview", commands=params.get("commands", [])[:1], who="orc")
                reply = await twin.call(sender, verb, **params)
                seen = [await twin.call("ann", "view"), await twin.call("bob", "view", before=step + 2)]
                heard.append(json.dumps([*seen, sender != "gm" and [reply, forecast]]).replace(twin.table, ""))
                stories.append(await twin.call("gm", "view"))
                assert not MARKED.findall(heard[-1])
                assert '"seed"' not in heard[-1]
            view = stories[0]
            if in_plain_sight(view) != in_plain_sight(stories[-1]) or len(twins) == 1:
                del twins[1:]
            else:
                assert heard[0].split(", ") == heard[1].split(", ")
    finally:
        await hall.close()


def test_a_refusal_that_quotes_anothers_sheet_is_not_passed_on():
    fight = read_fight(knockdown.play("gurps", [join("ann"), join("orc")]).fight)
    error = KnockdownError(-32602, "Orc, DR: 713 is too much.", {"who": "orc", "nearest": 713})
    told = secrecy.error_for(error, fight, ["ann"])
    assert "Orc" in told.message
    assert not MARKED.search(f"{told.message} {told.data}")
    assert secrecy.error_for(error, fight, ["orc"]) is error


@pytest.mark.parametrize("game", RULESETS)
def test_no_hidden_number_or_seed_reaches_a_players_key(game, tmp_path, monkeypatch):
    files = count()

    @settings(max_examples=settings().max_examples // 10, phases=[Phase.generate])
    @given(st.randoms(use_true_random=True))
    def holds(pick):
        share = pick.choice([0, 1 / 3])
        marked = [pick.random() < share for _ in range(10)]
        asyncio.run(play_at_twin_tables(tmp_path / str(next(files)), game, pick, marked, monkeypatch))

    holds()
