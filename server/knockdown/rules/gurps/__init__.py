"""GURPS, fourth edition: the Basic Set's combat and injury."""

from knockdown.engine import wire as common
from knockdown.engine.describe import Entry, Toughness, describe, questions_among
from knockdown.engine.names import label_of
from knockdown.engine.ruleset import Ruleset
from knockdown.rules.gurps import wire
from knockdown.rules.gurps.body import PLANS, all_parts, parts_of
from knockdown.rules.gurps.cards import GurpsCards
from knockdown.rules.gurps.combat import acts, controls, defending, fumbles
from knockdown.rules.gurps.combat.styles import GurpsStyles
from knockdown.rules.gurps.combat.tactics import GurpsTactics
from knockdown.rules.gurps.damage import TYPE_NAMES
from knockdown.rules.gurps.injury import blow, consciousness, layers, stun
from knockdown.rules.gurps.lasting import berserk, fatigue, fire, fright, hazards, healing, turns, waiting
from knockdown.rules.gurps.standing import GurpsFighter
from knockdown.rules.gurps.trait_names import FAMILIES, LEVELLED, NAMES


def _location(name: str, anywhere: bool = False) -> Entry:
    return Entry(name, label_of(name), anywhere=anywhere)


RULESET = Ruleset(
    id="gurps",
    request=wire.Request,
    combatant=wire.Combatant,
    wound=wire.Wound,
    begin=GurpsFighter,
    tactics=GurpsTactics(),
    cards=GurpsCards(),
    styles=GurpsStyles,
    handlers={
        wire.Blow: blow.landing,
        wire.Attacked: defending.attacked,
        wire.CriticalMiss: fumbles.critical_miss,
        acts.Do: acts.do,
        wire.TurnStart: turns.turn_start,
        common.TurnEnd: turns.turn_end,
        common.RoundEnd: turns.round_end,
        wire.CombatEnd: turns.combat_end,
        common.Time: waiting.time,
        wire.Heal: healing.heal,
        wire.Treat: healing.treat,
        wire.FirstAid: healing.first_aid,
        wire.Poison: hazards.poison,
        wire.Fall: hazards.fall,
        wire.Flames: hazards.flames,
        wire.PutOut: fire.put_out,
        wire.Fright: fright.fright,
        wire.Repair: layers.repair,
        wire.Stun: stun.plain_stun,
        wire.Defend: consciousness.defend,
        wire.Fatigue: fatigue.fatigue,
        wire.BerserkStart: berserk.start,
        wire.BerserkEnd: berserk.end,
    },
    description=describe(
        wire.Request,
        GurpsFighter,
        id="gurps",
        label="GURPS",
        credit="An unofficial, free aid. GURPS is a trademark of Steve Jackson Games.",
        locations=[
            *map(_location, all_parts()),
            *(_location(name, anywhere=True) for name in ("large_area", "random")),
        ],
        damage_types=[Entry(kind, f"{name.capitalize()} ({kind})") for kind, name in TYPE_NAMES.items()],
        traits=[Entry(name, name, levelled=name in LEVELLED) for name in NAMES.names if name not in FAMILIES],
        gauges=[["HP", "hp", "hp_max"], ["FP", "fp", "fp_max"], ["HT", "ht"]],
        scores=[[name.capitalize(), name] for name in ("dodge", "parry", "block", "move")],
        toughness=Toughness("HT", ["ht"], [*range(8, 17)]),
        example={"hp_max": 10, "ht": 10},
        answers=[Entry("do_nothing", "Do Nothing")],
        questions=questions_among(GurpsFighter.PURPOSES, GurpsTactics.PURPOSES),
        moves=controls.MOVES,
        bodies=[Entry(name, label_of(name), parts=[*map(_location, parts_of(plan))]) for name, plan in PLANS.items()],
    ),
    example={
        "combatant": {"name": "Hjalmarr", "hp_max": 20, "ht": 13, "traits": [{"name": "High Pain Threshold"}]},
        "events": [
            {"kind": "blow", "injury": 2, "location": "face"},
            {"kind": "blow", "injury": 12, "location": "vitals"},
        ],
        "given": {"0.knockdown": 12, "1.knockdown": 15},
        "seed": "example",
    },
)
