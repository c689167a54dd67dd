"""A fighter's last attack, offered once more."""

from collections.abc import Iterator, Sequence

from msgspec import convert, to_builtins

from knockdown.engine.errors import KnockdownError
from knockdown.engine.tactics import Json, Move, Scene
from knockdown.rules.gurps.combat import declaring, gear, maneuvers
from knockdown.rules.gurps.combat.acts import GurpsAct
from knockdown.rules.gurps.combat.controls import LABELS
from knockdown.rules.gurps.combat.declaring import Declared
from knockdown.rules.gurps.combat.movement import in_yards
from knockdown.rules.gurps.combat.planning import Turn
from knockdown.rules.gurps.combat.weapons import Mode

# True of that moment only. The distance is remembered for the pair.
_PASSING = frozenset(("distance", "moved", "foe_moved", "unaware", "from", "ground", "caught"))
_IN_THE_LABEL = ("target", "weapon", "mode", "location")


def as_mark(turn: Turn, attacks: Sequence[Declared]) -> Json | None:
    entries = [_entry(each.attack, each.means) for each in attacks if isinstance(each.means, Mode)]
    option = {"option": turn.option} if turn.option else {}
    is_whole = len(entries) == len(attacks)  # a grapple or a slam is not made over and over
    return {"maneuver": turn.maneuver, **option, "attacks": entries} if is_whole else None


def _entry(attack: object, mode: Mode) -> Json:
    kept = {name: value for name, value in to_builtins(attack).items() if name not in _PASSING}
    as_sent = {name: list(value) if type(value) is tuple else value for name, value in kept.items()}
    return as_sent | {"weapon": mode.weapon.name} | ({"mode": mode.weapon.mode} if mode.weapon.mode else {})


def offer(scene: Scene, who: str, foes: Sequence[str]) -> Iterator[Move]:
    """Only if it can be made just as it was."""
    last = scene.marks(who).get("again")
    if not isinstance(last, dict):
        return
    sent = {**last, "kind": "act"}
    try:
        command = convert(sent, GurpsAct)
        if not command.attacks or any(each.target not in foes for each in command.attacks):
            return
        turn = declaring.turn_of(scene, who, command)
        turn.forbid(maneuvers.why_not(scene.look(who), turn.maneuver, turn.option))
        first = declaring.declared(scene, turn, command.attacks)[0]
    except (KnockdownError, ValueError):
        return
    if first.planned and isinstance(first.means, Mode):
        target, plan = first.planned
        what = f"{maneuvers.label_of(turn.maneuver, turn.option)} on {target.name} with {gear.label_of(first.means)}"
        where = [] if target.place.id == "torso" else [target.place.label]
        where += [] if first.means.is_melee else [in_yards(target.distance or 0)]
        count = [f"{len(command.attacks)} attacks"] if len(command.attacks) > 1 else []
        label = ", ".join([f"Again: {what}", *where, *count, *_options(last["attacks"][0])])
        yield Move(label, sent, plan.trial.target, group="again")


def _options(entry: Json) -> Iterator[str]:
    for name, value in entry.items():
        if name in LABELS and name not in _IN_THE_LABEL:
            yield LABELS[name] + (f" {value}".replace("_", " ") if type(value) in (int, float, str) else "")
