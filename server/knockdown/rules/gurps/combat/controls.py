"""How a client lays out the legal moves, and what it may add to each."""

from knockdown.engine.describe import MoveForm, MoveGroup, Moves, fields_named
from knockdown.engine.tactics import Move
from knockdown.rules.gurps.combat.acts import Attack, GurpsAct
from knockdown.rules.gurps.combat.maneuvers import OPTIONS
from knockdown.rules.gurps.combat.players import PLAYERS

_SITUATION = "from unaware darkness modifiers"
_RIDERS = "off_hand weakness tags affliction follow_up skill damage"
_CLOSE = f"deceptive rapid_strike telegraphic mighty flurry {_SITUATION} distance moved foe_moved"
_COVER = "cover cover_dr uncovered half_covered"
_STEP = fields_named(GurpsAct, "posture drop")


def _attack(name: str, fields: str, main: str = "") -> MoveForm:
    return MoveForm(name, fields_named(Attack, fields, main), _STEP, "location", "rapid_strike")


MOVES = Moves(
    groups=[
        MoveGroup("again", "Again"),
        MoveGroup("ready", "Ready"),
        MoveGroup("attack", "Attack", "Attack"),
        *(MoveGroup(option, option.capitalize(), "All-Out") for option in OPTIONS["all_out_attack"]),
        MoveGroup("defense", "All-Out Defense", "Defend"),
        MoveGroup("move", "Move", "Move"),
        MoveGroup("move_and_attack", "Move and Attack", "Move"),
        MoveGroup("other", "Other", "Other"),
        MoveGroup("waited", "Wait set off", "Wait set off"),
    ],
    forms=[
        _attack("melee", f"{_CLOSE} {_RIDERS}"),
        _attack("ranged", f"braced pop_up {_SITUATION} speed {_COVER} ground caught {_RIDERS}", "distance shots"),
        _attack("close", f"{_CLOSE} hands skill"),
        _attack("unlisted", f"{_CLOSE} shots", "weapon skill damage"),
        MoveForm("spaced", fields_named(GurpsAct, "distance"), _STEP),
        MoveForm("approach", fields_named(GurpsAct, "", "distance"), _STEP),
        MoveForm("wait", fields_named(GurpsAct, "weapon")),
        MoveForm("step", [], _STEP),
    ],
    unlisted=Move("Unlisted attack", {"kind": "act", "maneuver": "attack", "attacks": [{}]}, form="unlisted"),
    for_players=sorted(PLAYERS.fields),
)
LABELS = {field.id: field.label for form in MOVES.forms if form.location for field in form.fields}
