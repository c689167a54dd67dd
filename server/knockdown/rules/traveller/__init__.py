"""Traveller, with Glenn Grant's hit location house rules."""

from knockdown.engine import wire as common
from knockdown.engine.describe import Entry, Toughness, describe, questions_among
from knockdown.engine.ruleset import Ruleset
from knockdown.rules.traveller import attack, blow, clock, consciousness, recovery, wire
from knockdown.rules.traveller.cards import TravellerCards
from knockdown.rules.traveller.stats import STATS
from knockdown.rules.traveller.styles import TravellerStyles
from knockdown.rules.traveller.table import read_table
from knockdown.rules.traveller.tactics import TravellerTactics
from knockdown.rules.traveller.victim import Victim

_AVERAGE = {"full": {"str": 7, "dex": 7, "end": 7}}

RULESET = Ruleset(
    id="traveller",
    request=wire.Request,
    combatant=wire.Combatant,
    wound=wire.Wound,
    begin=consciousness.begin,
    tactics=TravellerTactics(),
    cards=TravellerCards(),
    styles=TravellerStyles,
    handlers={
        wire.Blow: blow.blow,
        attack.GetUp: attack.get_up,
        common.RoundEnd: clock.round_end,
        common.CombatEnd: clock.combat_end,
        common.Time: clock.time,
        wire.Heal: recovery.heal,
        wire.Treat: recovery.treat,
    },
    description=describe(
        wire.Request,
        Victim,
        id="traveller",
        label="Traveller",
        credit="Hit locations after Glenn Grant's house rules (1996). An unofficial, free aid.",
        locations=[Entry(row, f"{row} {location.part}") for row, location in sorted(read_table(None).items())],
        damage_types=[],
        traits=[],
        answers=[
            Entry("undecided", "Decide later", defers=True),
            *(Entry(stat, stat.upper()) for stat in ("str", "dex", "end")),
        ],
        questions=questions_among(Victim.PURPOSES),
        moves=attack.MOVES,
        gauges=[[name.upper(), f"stats.{name}", f"full.{name}"] for name in STATS],
        toughness=Toughness("END", ["full.end", "stats.end"], [*range(4, 13)]),
        example=_AVERAGE,
    ),
    example={
        "combatant": {"name": "Jamison", **_AVERAGE},
        "events": [{"kind": "blow", "damage": "3D", "location": 35}],
        "given": {"0.damage": [4, 3, 2], "0.pick": 5, "0.pick.2": 2},
        "seed": "example",
    },
)
