"""The D6 System, with a fan combat chapter's hit locations and initiative."""

from knockdown.engine import wire as common
from knockdown.engine.describe import Entry, Toughness, WoundLevel, describe, questions_among
from knockdown.engine.names import label_of
from knockdown.engine.ruleset import Extra, Ruleset
from knockdown.rules.d6 import attack, blow, controls, initiative, recovery, wire
from knockdown.rules.d6.cards import D6Cards
from knockdown.rules.d6.locations import LOCATIONS, PAIRED
from knockdown.rules.d6.referee import ruled_by
from knockdown.rules.d6.styles import D6Styles
from knockdown.rules.d6.tactics import D6Tactics
from knockdown.rules.d6.track import LEVELS
from knockdown.rules.d6.victim import Victim
from knockdown.rules.d6.wounds import CHART

_LEAST = {level: least for least, level in CHART}
_FIGHTERS = [{"name": "Dash", "perception": "3D+1"}, {"name": "Trooper", "perception": "2D"}]

RULESET = Ruleset(
    id="d6",
    request=wire.Request,
    combatant=wire.Combatant,
    wound=wire.Wound,
    begin=Victim,
    tactics=D6Tactics(),
    cards=D6Cards(),
    styles=D6Styles,
    handlers={
        wire.Blow: blow.blow,
        common.RoundEnd: recovery.round_end,
        common.CombatEnd: recovery.combat_end,
        common.Time: recovery.time,
        wire.Heal: recovery.heal,
        wire.Treat: recovery.treat,
        wire.Stuns: recovery.recount,
        recovery.GetUp: recovery.get_up,
    },
    description=describe(
        wire.Request,
        Victim,
        id="d6",
        label="D6",
        credit="Hit locations after an unsigned fan combat chapter for the D6 System. An unofficial, free aid.",
        locations=[Entry(name, label_of(name)) for name in (*LOCATIONS, *PAIRED)],
        damage_types=controls.DAMAGE_TYPES,
        traits=[],
        gauges=[["CON", "con"]],
        toughness=Toughness("CON", ["con"], ["1D", "2D", "3D", "4D", "5D", "6D"]),
        example={"con": "3D"},
        questions=questions_among(Victim.PURPOSES, D6Tactics.PURPOSES),
        moves=controls.MOVES,
        turn_order="d6.initiative",
        wound_levels=[WoundLevel(level, label_of(level), _LEAST.get(level)) for level in LEVELS],
    ),
    example={
        "combatant": {"name": "Dash", "con": "3D"},
        "events": [{"kind": "blow", "damage": "4D", "type": "physical", "location": "head"}],
        "given": {"0.damage": 13, "0.resistance": 10, "0.blackout": 9, "0.duration": 7},
        "seed": "example",
    },
    extras={
        "attack": Extra(
            "Difficulty, defense and aiming for one attack.",
            attack.Attack,
            attack.Outcome | common.Waiting,
            ruled_by(attack.attack),
            {
                "skill": "6D",
                "actions": 2,
                "aim": "vitals",
                "range": "medium",
                "given": {"0.attack": [5, 5, 4]},
                "seed": "example",
            },
        ),
        "initiative": Extra(
            "The order of turns, with challenges and holds.",
            initiative.Initiative,
            initiative.Turns | common.Waiting,
            ruled_by(initiative.initiative),
            {"events": [{"kind": "join", "fighters": _FIGHTERS}], "seed": "example"},
        ),
    },
)
